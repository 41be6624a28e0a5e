// The screen and its state are in the URL, so that Back, reload and a shared link all keep them.

import { withQuery } from "./api.js";
import { Store } from "./store.js";

/** @typedef {import("./api.js").Query} Query */
/** @typedef {{ path: string, params: URLSearchParams }} Route */

const RESTORE_SCROLL_MS = 15_000;

/** @returns {Route} */
function read() {
  const [path, ...query] = location.hash.slice(1).split("?");
  return { path: path || "/", params: new URLSearchParams(query.join("?")) };
}

export const route = new Store(read());

/** @param {string} path @param {Query} [query] */
export const link = (path, query = {}) => `#${withQuery(path, query)}`;

/** @param {string} id @param {Query} [query] */
export const assetLink = (id, query) => link(`/asset/${encodeURIComponent(id)}`, query);

/** A link to this screen with some of its state changed. @param {Query} changes */
export function linkWith(changes) {
  const { path, params } = route.value;
  const kept = Object.fromEntries([...params.keys()].map((name) => [name, params.getAll(name)]));
  return link(path, { ...kept, ...changes });
}

/** A step that Back undoes. @param {string} href */
export function go(href) {
  location.hash = href;
}

/** Changes this screen's state without making a step for Back. @param {Query} changes */
export function amend(changes) {
  history.replaceState(history.state, "", linkWith(changes));
  route.set(read());
}

/** Keeps something with this step of the browser's history. @param {object} state */
export function remember(state) {
  history.replaceState({ ...history.state, ...state }, "");
}

/** @type {(() => void) | null} Set while a place is being sought. */
let stopRestoring = null;

/** A screen grows as its data arrives, so the place is sought until it exists. @param {number} top */
function restoreScroll(top) {
  const growth = new ResizeObserver(() => {
    scrollTo({ top });
    if (Math.abs(scrollY - top) < 1) stopRestoring?.();
  });
  const timer = setTimeout(() => stopRestoring?.(), RESTORE_SCROLL_MS);
  stopRestoring = () => {
    growth.disconnect();
    clearTimeout(timer);
    stopRestoring = null;
  };
  growth.observe(document.body);
}

export function followHistory() {
  history.scrollRestoration = "manual";
  let timer = 0;
  const notePlace = () => stopRestoring || remember({ top: scrollY });
  addEventListener("scroll", () => {
    clearTimeout(timer);
    // Back changes the URL a moment before it says so, and the place would go to the wrong step.
    const { hash } = location;
    timer = setTimeout(() => hash === location.hash && notePlace(), 150);
  });
  addEventListener("click", notePlace, { capture: true });
  for (const event of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(event, () => stopRestoring?.(), { passive: true });
  }
  const arrive = () => {
    clearTimeout(timer);
    stopRestoring?.();
    const before = route.value.path;
    route.set(read());
    if (history.state?.top !== undefined) restoreScroll(history.state.top);
    else if (route.value.path !== before) scrollTo({ top: 0 });
  };
  addEventListener("hashchange", arrive);
  if (history.state?.top) restoreScroll(history.state.top);
}
