import { useStored } from "../core/data.js";
import { amount } from "../core/format.js";
import { html } from "../core/html.js";
import { me } from "../core/session.js";
import { KeyDetails } from "../forms/key.js";
import { DialogButton } from "./button.js";
import { Icon } from "./icon.js";

const PLACES = [
  { path: "/", title: "Overview", icon: "layout-dashboard" },
  { path: "/fleet", title: "Fleet", icon: "zap" },
  { path: "/alarms", title: "Alarms", icon: "bell" },
  { path: "/sampling", title: "Sampling", icon: "calendar-clock" },
  { path: "/sample", title: "Diagnose", icon: "flask-conical", look: "parted" },
  { path: "/file", title: "File", icon: "file-up" },
];

/** @param {{ path: string, skip: () => void }} props */
export function SideBar({ path, skip }) {
  /** @type {Loaded<Page<Alarm>>} */
  const open = useStored("v1/alarms?state=open&limit=1");
  const waiting = open.data?.total ?? 0;
  const current = path.startsWith("/asset/") ? "/fleet" : path;
  return html`
    <header class="side">
      <div class="side-inner">
        <button class="skip" onClick=${skip}>Skip to the content</button>
        <a class="brand" href="#/"><img src="static/icon.svg" alt="" width="26" height="26" />faultgas</a>
        <nav aria-label="Main">
          ${PLACES.map(
            (place) => html`
            <a href=${`#${place.path}`} class=${place.look} aria-current=${place.path === current ? "page" : null}>
              <${Icon} name=${place.icon} />${place.title}
              ${
                place.path === "/alarms" &&
                waiting > 0 &&
                html`
                <span class="count">${amount(waiting)}<span class="unseen"> to acknowledge</span></span>`
              }
            </a>`,
          )}
        </nav>
        <div class="side-foot">
          <a href="#/records"><${Icon} name="server" /><span>Records</span></a>
          <a href="docs"><${Icon} name="book-open" /><span>API reference</span></a>
          ${
            me.keys_in_force &&
            html`
            <${DialogButton} icon="key-round" dialog=${KeyDetails}><span>Your key</span><//>`
          }
        </div>
      </div>
    </header>`;
}
