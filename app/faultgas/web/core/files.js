// The file that is open, kept in the browser so that Back and reload can read it again.

import { ROOT } from "./key.js";

const NAME = `faultgas files ${ROOT.pathname}`;
const KEPT = 3;

/** @type {Map<string, File>} For a browser that refuses to store, as in some private windows. */
const inMemory = new Map();

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function files() {
  const opening = indexedDB.open(NAME);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  return (await outcome(opening)).transaction("files", "readwrite").objectStore("files");
}

/**
 * Keeps a copy, so that what is imported is what was shown even if the file on disk changes.
 * Returns its id, which is new each time that a file is chosen.
 * @param {File} chosen
 */
export async function keepFile(chosen) {
  const [id, file] = [Date.now().toString(36), new File([await chosen.arrayBuffer()], chosen.name)];
  inMemory.clear();
  inMemory.set(id, file);
  try {
    const store = await files();
    await outcome(store.put(file, id));
    for (const old of (await outcome(store.getAllKeys())).slice(0, -KEPT)) store.delete(old);
  } catch {
    // It can still be used until the page is reloaded.
  }
  return id;
}

/** @param {string} id @returns {Promise<File | undefined>} */
export async function keptFile(id) {
  return inMemory.get(id) ?? outcome((await files()).get(id));
}

export async function forgetFiles() {
  inMemory.clear();
  await files().then(
    (store) => outcome(store.clear()),
    () => {},
  );
}
