import { useEffect } from "preact/hooks";
import { asError, useAction, useStore } from "../core/data.js";
import { html } from "../core/html.js";
import { Store } from "../core/store.js";
import { Icon } from "./icon.js";
import { toast } from "./notice.js";

/** @typedef {{ icon?: string, children?: Children, class?: string }} Look */

/** @type {Store<{ dialog: Function, props: object } | null>} */
const opened = new Store(null);

/** @param {Look & { busy?: boolean, type?: string, onClick?: () => void }} props */
export const Button = ({ icon, busy, children, type = "button", ...rest }) => html`
  <button type=${type} aria-disabled=${busy || null} ...${rest}>
    ${busy ? html`<span class="spinner" />` : icon && html`<${Icon} name=${icon} />`}${children}
  </button>`;

/** @param {Look & { href: string }} props */
export const LinkButton = ({ icon, children, class: look = "", ...rest }) => html`
  <a class=${`button ${look}`} ...${rest}>${icon && html`<${Icon} name=${icon} />`}${children}</a>`;

/** Does some work, once at a time, and reports a failure. @param {Look & { work: () => Promise<unknown> }} props */
export function WorkButton({ work, ...rest }) {
  const { run, busy } = useAction();
  const click = () => run(() => work().catch((thrown) => toast(asError(thrown).message, true)));
  return html`<${Button} busy=${busy} onClick=${click} ...${rest} />`;
}

/**
 * Opens a dialog, which is made afresh each time so that nothing typed carries over. It is given
 * `props` as they were at the click: a refresh behind it never changes what it is about.
 * @param {Look & { dialog: Function, props?: object }} props
 */
export function DialogButton({ dialog, props = {}, ...rest }) {
  return html`<${Button} aria-haspopup="dialog" onClick=${() => opened.set({ dialog, props })} ...${rest} />`;
}

/** Dialogs are drawn here, so that one outlives the row that opened it. */
export function OpenDialog() {
  const open = useStore(opened);
  const close = () => opened.value === open && opened.set(null);
  useEffect(() => {
    addEventListener("hashchange", close);
    return () => removeEventListener("hashchange", close);
  }, [open]);
  return open && html`<${open.dialog} key=${open} ...${open.props} close=${close} />`;
}
