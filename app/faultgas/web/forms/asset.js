// The dialogs that add a transformer, edit it and delete it.

import { assetPath, send } from "../core/api.js";
import { count } from "../core/format.js";
import { html } from "../core/html.js";
import { FieldProblem } from "../core/numbers.js";
import { assetLink, go } from "../core/route.js";
import { words } from "../core/session.js";
import { FormDialog } from "../ui/dialog.js";
import { Fields, useForm } from "../ui/form.js";
import { toast } from "../ui/notice.js";
import { numberSpec, withoutBlanks, yesNoSpec } from "./specs.js";

/** @returns {import("./specs.js").Specs} */
export const detailSpecs = () => ({
  name: { label: "Name" },
  location: { label: "Location" },
  in_service: yesNoSpec("In service"),
  manufacturer: { label: "Manufacturer" },
  serial: { label: "Serial number" },
  year_built: numberSpec("Year built"),
  rated_kv: numberSpec("Rated voltage", "kV"),
  rated_mva: numberSpec("Rated power", "MVA"),
  oil_litres: numberSpec("Oil volume", "litres"),
  fluid: { label: "Fluid", choices: words.fluids },
  tap_changer: {
    label: "Tap changer",
    choices: { "": "None or unknown", ...words.tap_changers },
  },
  shared_oil: yesNoSpec("Tap changer shares the oil"),
  notes: { label: "Notes", type: "lines", wide: true },
});

/** @param {{ close: () => void }} props */
export function AddAsset({ close }) {
  const form = useForm(
    {
      id: { label: "Id", required: true, hint: "As in your files. It cannot be changed." },
      ...detailSpecs(),
    },
    { fluid: "mineral", in_service: true, shared_oil: false },
  );
  /** @param {Values} values */
  async function save({ id, ...details }) {
    await send("PUT", assetPath(`${id}`), withoutBlanks(details), { "If-None-Match": "*" });
    go(assetLink(`${id}`));
  }
  return html`
    <${FormDialog} title="Add a transformer" size="wide" verb="Add" form=${form} save=${save} close=${close}>
      <${Fields} form=${form} />
    <//>`;
}

/** @param {{ asset: Asset, close: () => void }} props */
export function EditAsset({ asset, close }) {
  const form = useForm(detailSpecs(), asset);
  async function save() {
    await send("PATCH", assetPath(asset.id), form.edited());
    toast("The details are saved.");
  }
  return html`
    <${FormDialog} title=${`Edit ${asset.id}`} size="wide" verb="Save" form=${form} save=${save} close=${close}>
      <${Fields} form=${form} />
    <//>`;
}

/** @param {{ ids: string[], close: () => void }} props */
export function TakeOutOfService({ ids, close }) {
  const form = useForm({});
  async function save() {
    for (const id of ids) await send("PATCH", assetPath(id), { in_service: false });
    toast(`${count(ids.length, "transformer is", "transformers are")} out of service.`);
  }
  return html`
    <${FormDialog} title="Mark as out of service" verb="Mark as out of service" form=${form} save=${save} close=${close}>
      <p><strong>${ids.join(", ")}</strong></p>
      <p>They keep their history, but no sample is due on them and their alarms reach nobody. Edit one to bring it back.</p>
    <//>`;
}

/** @param {{ id: string, close: () => void }} props */
export function DeleteAsset({ id, close }) {
  /** @param {string} text */
  function read(text) {
    if (text !== id) throw new FieldProblem(`This is not ${id}.`);
  }
  const form = useForm({
    typed: { label: "Type its id to confirm", required: true, wide: true, read },
  });
  async function save() {
    await send("DELETE", assetPath(id));
    toast(`${id} is deleted.`);
    go("#/fleet");
  }
  return html`
    <${FormDialog} title=${`Delete ${id}`} verb="Delete for good" danger form=${form} save=${save} close=${close}>
      <p>All its samples and events go with it, and this cannot be undone. To keep its history, edit it and take it out of service instead.</p>
      <${Fields} form=${form} />
    <//>`;
}
