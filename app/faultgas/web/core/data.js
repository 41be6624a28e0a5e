// Hooks that read from the service and write to it.

import { useEffect, useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import { ApiError, json } from "./api.js";
import { Store } from "./store.js";

const REFRESH_MS = 15_000;

/** Goes up whenever what is stored may have changed, which makes each screen read it again. */
const revision = new Store(0);
const refresh = () => revision.set(revision.value + 1);
/** Goes up only when this user has done something. */
const actions = new Store(0);
actions.listen(refresh);

export function keepFresh() {
  const refreshIfSeen = () => document.hidden || refresh();
  setInterval(refreshIfSeen, REFRESH_MS);
  document.addEventListener("visibilitychange", refreshIfSeen);
}

/** @template T @param {Store<T>} store */
export function useStore(store) {
  const [, redraw] = useReducer((/** @type {number} */ count) => count + 1, 0);
  const seen = store.value;
  useLayoutEffect(() => {
    if (store.value !== seen) redraw(null);
    return store.listen(() => redraw(null));
  }, [store]);
  return seen;
}

/** @param {unknown} thrown */
export const asError = (thrown) =>
  thrown instanceof ApiError
    ? thrown
    : new ApiError(thrown instanceof Error ? thrown.message : `${thrown}`);

/**
 * `data` is only ever the answer to the present question. `earlier` is the answer to the one
 * before, for a list to show dimmed while it waits. With both `data` and `error`, a refresh failed.
 * @template T
 * @typedef {{ data?: T, earlier?: T, error?: ApiError, at?: Date, retry: () => void }} Loaded
 */

/**
 * Runs `load` whenever `question` changes, and drops an answer that comes too late.
 * @template T
 * @param {string | null} question Null asks nothing.
 * @param {(signal: AbortSignal) => Promise<T>} load
 * @param {Store<number>} [changes] Each change of this asks again.
 * @returns {Loaded<T>}
 */
export function useLoad(question, load, changes) {
  /** @type {{ question?: string, data?: T, error?: ApiError, at?: Date }} */
  const nothing = {};
  const [state, setState] = useState(nothing);
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (question === null) return;
    const controller = new AbortController();
    let [running, again] = [false, false];
    async function ask() {
      // A slow answer is waited for. Starting afresh at each refresh would never show one.
      again = running;
      if (running || question === null) return;
      running = true;
      try {
        const data = await load(controller.signal);
        if (!controller.signal.aborted) setState({ question, data, at: new Date() });
      } catch (thrown) {
        if (controller.signal.aborted) return;
        const error = asError(thrown);
        // What is gone, or no longer allowed, must not stay on the screen.
        const passing = (error.problem.status ?? 500) >= 500;
        setState((was) => ({ ...(passing && was.question === question && was), question, error }));
      }
      running = false;
      if (again && !controller.signal.aborted) ask();
    }
    ask();
    const stop = changes?.listen(ask);
    return () => {
      controller.abort();
      stop?.();
    };
  }, [question, attempt]);
  const retry = () => setAttempt((count) => count + 1);
  return state.question === question ? { ...state, retry } : { earlier: state.data, retry };
}

/**
 * Something stored, kept up to date while it is on the screen.
 * @template T
 * @param {string | null} path
 * @returns {Loaded<T>}
 */
export const useStored = (path) => useLoad(path, (signal) => json(`${path}`, { signal }), revision);

/**
 * Something stored that is too costly to read on a timer. It is read again when `version` changes.
 * @template T
 * @param {string} path
 * @param {unknown} version
 * @returns {Loaded<T>}
 */
export const useCostly = (path, version) =>
  useLoad(`${path} ${version}`, (signal) => json(path, { signal }), actions);

/** `value`, once it has stopped changing. @template T @param {T} value */
export function useSettled(value, milliseconds = 300) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/** One piece of work at a time, so that a double click does it once. The screens then refresh. */
export function useAction() {
  const running = useRef(false);
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState(/** @type {ApiError | null} */ (null));
  /** @param {() => unknown} work */
  async function run(work) {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    setError(null);
    try {
      await work();
    } catch (thrown) {
      setError(asError(thrown));
    }
    running.current = false;
    setBusy(false);
    actions.set(actions.value + 1);
  }
  return { run, busy, error };
}
