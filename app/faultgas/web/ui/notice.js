// What the page says about itself: waiting, failing, having nothing, having done something.

import { useStore } from "../core/data.js";
import { clock } from "../core/format.js";
import { html } from "../core/html.js";
import { Store } from "../core/store.js";
import { Icon } from "./icon.js";

const TOAST_MS = 6000;
const ICONS = { info: "info", warning: "triangle-alert", error: "triangle-alert", done: "check" };

/** @param {{ tone?: keyof ICONS, action?: Children, children: Children }} props */
export const Notice = ({ tone = "info", action, children }) => html`
  <div class=${`notice ${tone}`} role=${tone === "error" ? "alert" : null}>
    <${Icon} name=${ICONS[tone]} />
    <div class="grows">${children}</div>
    ${action}
  </div>`;

/** @param {{ icon: string, title: string, children?: Children }} props */
export const Empty = ({ icon, title, children }) => html`
  <div class="empty"><${Icon} name=${icon} /><p class="title">${title}</p>${children}</div>`;

/** @param {{ children?: Children }} props */
export const Waiting = ({ children = "Loading…" }) =>
  html`<p class="waiting" role="status"><span class="spinner" />${children}</p>`;

/**
 * Draws what was loaded, or says why it cannot. With `steady`, the last answer stays in its place,
 * dimmed, until the next has come.
 * @template T
 * @param {import("../core/data.js").Loaded<T>} loaded
 * @param {(data: T) => Children} draw
 */
export function shown({ data, earlier, error, at, retry }, draw, { steady = false } = {}) {
  const held = data ?? (steady && !error ? earlier : undefined);
  const again = html`<button type="button" onClick=${retry}>Try again</button>`;
  return html`
    <div class="loaded" aria-busy=${data === undefined && !error}>
      ${
        error &&
        html`
        <${Notice} tone="error" action=${again}>
          ${error.message} ${data !== undefined && `This is as it stood at ${clock(at)} UTC.`}
        <//>`
      }
      ${held === undefined ? !error && html`<${Waiting} />` : draw(held)}
    </div>`;
}

/** @type {Store<{ text: string, failed: boolean } | null>} */
const latest = new Store(null);

/** Says that something was done, or that it was not. A failure stays until it is dismissed.
 * @param {string} text */
export function toast(text, failed = false) {
  const said = { text, failed };
  latest.set(said);
  if (!failed) setTimeout(() => latest.value === said && latest.set(null), TOAST_MS);
}

export function Toast() {
  const said = useStore(latest);
  return html`
    <div class="toasts" role="status">
      ${
        said &&
        html`
        <div class=${said.failed ? "toast failed" : "toast"}>
          <${Icon} name=${said.failed ? "triangle-alert" : "check"} />
          <span class="grows">${said.text}</span>
          <button class="bare" aria-label="Dismiss" onClick=${() => latest.set(null)}><${Icon} name="x" /></button>
        </div>`
      }
    </div>`;
}
