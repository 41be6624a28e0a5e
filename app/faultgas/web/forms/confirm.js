import { send } from "../core/api.js";
import { html } from "../core/html.js";
import { FormDialog } from "../ui/dialog.js";
import { useForm } from "../ui/form.js";
import { toast } from "../ui/notice.js";

/** Asks before it sends a DELETE to `path`.
 * @param {{ title: string, about?: string, text: Children, verb: string, path: string, done: string, close: () => void }} props */
export function ConfirmDelete({ text, path, done, ...dialog }) {
  const form = useForm({});
  async function save() {
    await send("DELETE", path);
    toast(done);
  }
  return html`<${FormDialog} danger form=${form} save=${save} ...${dialog}><div class="stack">${text}</div><//>`;
}
