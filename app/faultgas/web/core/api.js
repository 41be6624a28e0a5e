// Calls the service, and asks for a key when it wants one.

import { askForKey, currentKey, ROOT } from "./key.js";

/** @typedef {string | number | boolean | null | undefined} Value */
/** @typedef {Record<string, Value | Value[]>} Query */

/** A failure in words for the user. `problem` is the service's answer, where there was one. */
export class ApiError extends Error {
  /** @param {string} message @param {Partial<FileProblem>} [problem] */
  constructor(message, problem = {}) {
    super(message);
    this.problem = problem;
  }
}

/** A path with its query, less the empty values. @param {string} path @param {Query} query */
export function withQuery(path, query) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value === "" || value == null ? [] : [[name, `${value}`]])),
  );
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** @param {string} id */
export const assetPath = (id) => `v1/assets/${encodeURIComponent(id)}`;

/**
 * The response, if it is a success.
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
export async function call(path, options = {}) {
  const key = currentKey();
  const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
  const response = await fetch(new URL(path, ROOT), { ...options, headers }).catch(() => {
    throw new ApiError("The service did not answer.");
  });
  if (response.status === 401 && (currentKey() !== key || (await askForKey(key !== null)))) {
    return call(path, options);
  }
  if (response.status === 401) throw new ApiError("This service needs a key.", { status: 401 });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ status: response.status }));
  throw new ApiError(problem.detail ?? `The service answered ${response.status}.`, problem);
}

/** @param {string} path @param {RequestInit} [options] */
export async function json(path, options) {
  const response = await call(path, options);
  if (response.status === 204) return null;
  return response.json().catch(() => {
    throw new ApiError("The service's answer was cut short.");
  });
}

/** @param {string} method @param {string} path @param {object} [body] */
export const send = (method, path, body, headers = {}) =>
  json(path, {
    method,
    body: body && JSON.stringify(body),
    headers: { ...headers, ...(body && { "Content-Type": "application/json" }) },
  });

/**
 * Long work, which the service answers with lines of progress and then a report or an error.
 * @param {string} path
 * @param {RequestInit} options
 * @param {(share: number) => void} advance
 */
export async function withProgress(path, options, advance) {
  const { body } = await call(path, { ...options, headers: { Accept: "application/x-ndjson" } });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const piece = (await reader?.read().catch(() => null))?.value;
    if (piece === undefined)
      throw new ApiError("The service's answer was cut short. Trying again stores nothing twice.");
    const lines = (unfinished + piece).split("\n");
    unfinished = lines.pop() ?? "";
    for (const { report, error, done, total } of lines.map((line) => JSON.parse(line))) {
      if (error) throw new ApiError(error.detail, error);
      if (report) return report;
      advance(done / total);
    }
  }
}

/** Hands a file to the browser to save. @param {string} name @param {Blob} content */
export function save(name, content) {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Saves an answer as a file. A plain link could not carry the key.
 * @param {string} name @param {string} path @param {RequestInit} [options] */
export async function download(name, path, options) {
  const content = await (await call(path, options)).blob();
  // Without a byte order mark, Excel reads UTF-8 as the computer's own code page.
  save(name, name.endsWith(".csv") ? new Blob(["\ufeff", await content.text()]) : content);
}
