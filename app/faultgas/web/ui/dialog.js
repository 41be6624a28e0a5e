import { createPortal } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { html } from "../core/html.js";
import { Button } from "./button.js";
import { Form } from "./form.js";

/**
 * A modal dialog, open for as long as it is drawn. While `locked` it cannot be closed.
 * @param {{ title: string, about?: Children, close: () => void, size?: "wide" | "full",
 *   locked?: boolean, children: Children }} props
 */
export function Dialog({ title, about, close, size, locked, children }) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    /** @type {HTMLElement | null | undefined} */ (
      dialog?.querySelector(".fields :is(input, select, textarea)")
    )?.focus();
    // Closing it, rather than only removing it, gives the focus back to what opened it.
    return () => dialog?.close();
  }, []);
  /** @param {Event} event */
  const cancel = (event) => {
    if (event.target !== element.current) return;
    event.preventDefault();
    if (!locked) close();
  };
  const dialog = html`
    <dialog ref=${element} class=${size} aria-labelledby=${id} closedby=${locked ? "none" : null} onCancel=${cancel}>
      <div class="dialog-head">
        <div class="grows"><h2 id=${id}>${title}</h2>${about && html`<p class="quiet">${about}</p>`}</div>
        <${Button} class="bare" icon="x" aria-label="Close" disabled=${locked} onClick=${close} />
      </div>
      ${children}
    </dialog>`;
  return createPortal(dialog, document.body);
}

/**
 * A dialog that is one form. It closes when `save` has worked, and otherwise keeps what was typed.
 * @param {{ title: string, about?: Children, close: () => void, size?: "wide", verb: string,
 *   danger?: boolean, form: import("./form.js").FormState, save: (values: Values) => unknown,
 *   children: Children }} props
 */
export function FormDialog({ verb, danger, form, save, children, ...dialog }) {
  /** @param {Values} values */
  const submit = async (values) => {
    await save(values);
    dialog.close();
  };
  return html`
    <${Dialog} locked=${form.busy} ...${dialog}>
      <${Form} form=${form} submit=${submit} class="dialog-body" footer=${html`
        <div class="dialog-foot">
          <${Button} disabled=${form.busy} onClick=${dialog.close}>Cancel<//>
          <${Button} type="submit" class=${danger ? "danger" : "primary"} busy=${form.busy}>${verb}<//>
        </div>`}>
        ${children}
      <//>
    <//>`;
}
