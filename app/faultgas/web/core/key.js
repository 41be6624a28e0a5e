// The API key. It lasts as long as the tab, unless its owner asks for it to be remembered.

import { Store } from "./store.js";

/** Where the service is. A proxy may have put it under a path. */
export const ROOT = new URL("../../", import.meta.url);

// Two services under one host name share the browser's storage.
const NAME = `faultgas key ${ROOT.pathname}`;

/**
 * The question that the key dialog is asking, if any.
 * @type {Store<{ refused: boolean, answer: (given: boolean) => void } | null>}
 */
export const question = new Store(null);

/** @type {((given: boolean) => void)[]} */
const waiting = [];

export const currentKey = () => sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME);

export function forgetKey() {
  sessionStorage.removeItem(NAME);
  localStorage.removeItem(NAME);
}

/** @param {string} key @param {boolean} remember */
export function keepKey(key, remember) {
  forgetKey();
  (remember ? localStorage : sessionStorage).setItem(NAME, key);
}

/** @param {boolean} given */
function answer(given) {
  question.set(null);
  for (const resolve of waiting.splice(0)) resolve(given);
}

/** Whether a key was given. Requests that are refused together share one question.
 * @returns {Promise<boolean>} */
export const askForKey = (refused = false) =>
  new Promise((resolve) => {
    waiting.push(resolve);
    if (!question.value) question.set({ refused, answer });
  });
