// Giving a key, changing it and forgetting it.

import { useState } from "preact/hooks";
import { useStore } from "../core/data.js";
import { forgetFiles } from "../core/files.js";
import { capital } from "../core/format.js";
import { html } from "../core/html.js";
import { askForKey, forgetKey, keepKey, question } from "../core/key.js";
import { FieldProblem } from "../core/numbers.js";
import { me } from "../core/session.js";
import { Button } from "../ui/button.js";
import { Dialog, FormDialog } from "../ui/dialog.js";
import { Fields, useForm } from "../ui/form.js";
import { Facts } from "../ui/layout.js";
import { Notice } from "../ui/notice.js";

/** @param {string} text */
function readKey(text) {
  // A header cannot carry anything else, and the browser's refusal would look like an outage.
  if (/[^ -~]/.test(text))
    throw new FieldProblem("A key has only plain letters, digits and signs.");
  return text;
}

/** @param {{ refused: boolean, answer: (given: boolean) => void }} props */
function AskForKey({ refused, answer }) {
  const form = useForm({
    key: { label: "API key", type: "password", wide: true, required: true, read: readKey },
  });
  const [remembered, setRemembered] = useState(false);
  let given = false;
  /** @param {Values} values */
  const save = ({ key }) => {
    keepKey(`${key}`, remembered);
    given = true;
  };
  return html`
    <${FormDialog} title="This service needs a key" about="Whoever runs the service can give you one."
      verb="Use this key" form=${form} save=${save} close=${() => answer(given)}>
      ${refused && html`<${Notice} tone="error">That key was not accepted. Try another.<//>`}
      <${Fields} form=${form} />
      <label class="row">
        <input type="checkbox" checked=${remembered} onChange=${() => setRemembered(!remembered)} />
        Remember it on this computer
      </label>
    <//>`;
}

export function KeyQuestion() {
  const asked = useStore(question);
  return asked && html`<${AskForKey} key=${asked} ...${asked} />`;
}

/** A reload drops all that the last key was allowed to see. @param {{ close: () => void }} props */
export function KeyDetails({ close }) {
  const change = async () => (await askForKey()) && location.reload();
  async function forget() {
    forgetKey();
    await forgetFiles();
    location.reload();
  }
  return html`
    <${Dialog} title="Your key" close=${close}>
      <div class="dialog-body">
        <${Facts} facts=${[["Name", me.name], ["Role", capital(me.role)]]} />
        <div class="dialog-foot">
          <${Button} onClick=${change}>Use another key<//>
          <${Button} class="primary" onClick=${forget}>Forget this key<//>
        </div>
      </div>
    <//>`;
}
