// Starts the page, and draws the screen that the URL names.

import { render } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { keepFresh, useLoad, useStore } from "./core/data.js";
import { html } from "./core/html.js";
import { followHistory, route } from "./core/route.js";
import { startSession } from "./core/session.js";
import { KeyQuestion } from "./forms/key.js";
import { AlarmsScreen } from "./screens/alarms.js";
import { AssetScreen } from "./screens/asset/screen.js";
import { FileScreen } from "./screens/file/screen.js";
import { FleetScreen } from "./screens/fleet.js";
import { OverviewScreen } from "./screens/overview.js";
import { RecordsScreen } from "./screens/records.js";
import { SampleScreen } from "./screens/sample.js";
import { SamplingScreen } from "./screens/sampling.js";
import { OpenDialog } from "./ui/button.js";
import { Heading } from "./ui/layout.js";
import { Notice, shown, Toast } from "./ui/notice.js";
import { SideBar } from "./ui/side-bar.js";

/** @type {Record<string, () => Children>} */
const SCREENS = {
  "/": OverviewScreen,
  "/fleet": FleetScreen,
  "/alarms": AlarmsScreen,
  "/sampling": SamplingScreen,
  "/sample": SampleScreen,
  "/file": FileScreen,
  "/records": RecordsScreen,
};

/** It is made afresh for each path, so nothing of one transformer is left on another's screen.
 * @param {{ path: string }} props */
function Screen({ path }) {
  useStore(route);
  const [failure] = useErrorBoundary(reportError);
  if (failure)
    return html`<${Notice} tone="error">This screen could not be drawn: ${failure.message}<//>`;
  if (path.startsWith("/asset/"))
    return html`<${AssetScreen} encodedId=${path.slice("/asset/".length)} />`;
  return path in SCREENS
    ? html`<${SCREENS[path]} />`
    : html`<${Heading} title="No such page" /><p><a href="#/">Go to the overview</a></p>`;
}

function Shell() {
  const { path } = useStore(route);
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  const focusMain = () => main.current?.focus({ preventScroll: true });
  // A screen reader follows the focus to the new screen.
  useEffect(() => () => focusMain(), [path]);
  return html`
    <div class="shell">
      <${SideBar} path=${path} skip=${focusMain} />
      <div class="content">
        <main class="stack" ref=${main} tabindex="-1"><${Screen} key=${path} path=${path} /></main>
        <footer>A diagnosis supports an engineer's judgement and does not replace it. Times are in UTC.</footer>
      </div>
    </div>`;
}

function Page() {
  const session = useLoad("session", startSession);
  return html`
    ${session.data ? html`<${Shell} />` : html`<main class="start"><h1 class="unseen">faultgas</h1>${shown(session, () => null)}</main>`}
    <${OpenDialog} />
    <${KeyQuestion} />
    <${Toast} />`;
}

followHistory();
keepFresh();
render(html`<${Page} />`, /** @type {HTMLElement} */ (document.getElementById("page")));
