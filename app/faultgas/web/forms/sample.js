// The dialogs that add a stored sample, correct it, exclude it and delete it.

import { assetPath, send, withQuery } from "../core/api.js";
import { useSettled, useStored } from "../core/data.js";
import { joined, moment } from "../core/format.js";
import { html } from "../core/html.js";
import { asTyped } from "../core/numbers.js";
import { assetLink, go } from "../core/route.js";
import { named, placeName, words } from "../core/session.js";
import { FormDialog } from "../ui/dialog.js";
import { Fields, useForm } from "../ui/form.js";
import { Notice, toast } from "../ui/notice.js";
import { Readings } from "../verdict/sample.js";
import { ConfirmDelete } from "./confirm.js";
import {
  dateSpec,
  instant,
  placeSpecs,
  QuantityFields,
  quantitySpecs,
  TIME_SPEC,
  withoutBlanks,
} from "./specs.js";

/** Says which transformer a typed id is, and offers those that it might be.
 * @param {{ id: string, choose: (id: string) => void }} props */
function Match({ id, choose }) {
  const settled = useSettled(id);
  /** @type {Loaded<Page<Asset>>} */
  const { data } = useStored(
    id && id === settled ? withQuery("v1/assets", { q: id, sort: "id", limit: 5 }) : null,
  );
  if (!data) return null;
  const known = data.items.find((asset) => asset.id === id);
  if (known)
    return html`<${Notice}>This goes to ${joined(known.id, known.name, known.location)}.<//>`;
  return html`
    <${Notice} tone="warning">
      No transformer has exactly this id. A new one is added, unless only the case or spacing differs.
      ${
        data.items.length > 0 &&
        html`
        <div class="row">${data.items.map((asset) => html`<button type="button" onClick=${() => choose(asset.id)}>${asset.id}</button>`)}</div>`
      }
    <//>`;
}

/** Without `asset`, it asks which. @param {{ asset?: string, initial?: Values, close: () => void }} props */
export function AddSample({ asset, initial = {}, close }) {
  const form = useForm(
    {
      ...(asset === undefined && { asset: { label: "Transformer", required: true } }),
      sampled_at: dateSpec("Sampled on"),
      time: TIME_SPEC,
      source: { label: "Source", choices: words.sources },
      ...placeSpecs(),
      id: { label: "Laboratory's number" },
      ...quantitySpecs(),
    },
    { source: "lab", compartment: "main_tank", ...initial },
  );
  /** @param {Values} values */
  async function save({ asset: typed, time, ...values }) {
    const id = asset ?? `${typed}`;
    // What a what-if said of the unit goes with it, so that it is judged as it was shown.
    const { fluid, tap_changer, age_years } = initial;
    const unit = { fluid: fluid === "mineral" ? null : fluid, tap_changer, age_years };
    const sample = withoutBlanks({
      ...unit,
      ...values,
      sampled_at: instant(values.sampled_at, time),
    });
    /** @type {Diagnosis & { asset?: string }} */
    const diagnosis = await send("POST", `${assetPath(id)}/samples`, sample);
    const stored = diagnosis.asset ?? id;
    toast(
      `The sample is stored in ${stored}. Its priority: ${named(words.priorities, diagnosis.priority ?? "unknown")}.`,
    );
    if (asset === undefined) go(assetLink(stored));
  }
  return html`
    <${FormDialog} title=${asset === undefined ? "Save the sample" : `Add a sample to ${asset}`} size="wide"
      verb="Store the sample" form=${form} save=${save} close=${close}>
      <${Fields} form=${form} names=${["asset", "sampled_at", "time", "source", "compartment", "position", "id"]} />
      ${
        asset === undefined &&
        html`
        <${Match} id=${form.texts.asset.trim()} choose=${(/** @type {string} */ id) => form.type("asset", id)} />`
      }
      <${QuantityFields} form=${form} />
    <//>`;
}

/** @typedef {{ asset: string, sample: StoredSample, close: () => void }} Props */

/** @param {Props} props */
function pathOf({ asset, sample: { sampled_at, compartment, position, source } }) {
  // An empty position is sent too: it tells the sample with none from those that have one.
  const identity = new URLSearchParams({
    sampled_at,
    compartment,
    position: position ?? "",
    source,
  });
  return `${assetPath(asset)}/samples?${identity}`;
}

/** @param {Props} props */
const which = ({ asset, sample }) =>
  joined(asset, placeName(sample), named(words.sources, sample.source), moment(sample.sampled_at));

const WHY = { label: "Why", type: "lines", wide: true, required: true };

/** @param {Props} props */
export function CorrectSample(props) {
  const specs = quantitySpecs();
  for (const [name, spec] of Object.entries(specs)) {
    // A failed channel's "ERR" or -1 could not be typed, but it may stay as it was reported.
    const [reported, { read }] = [props.sample[name], spec];
    spec.read = (text) => (text === asTyped(reported) ? reported : read?.(text));
  }
  const form = useForm({ ...specs, note: WHY }, { ...props.sample, note: "" });
  async function save() {
    await send("PATCH", pathOf(props), form.edited());
    toast("The sample is corrected.");
  }
  return html`
    <${FormDialog} title="Correct the sample" about=${which(props)} size="wide" verb="Save the correction"
      form=${form} save=${save} close=${props.close}>
      <${QuantityFields} form=${form} />
      <${Fields} form=${form} names=${["note"]} />
      <p class="hint">What was first reported is kept.</p>
    <//>`;
}

/** Excludes a sample, or takes an excluded one back. @param {Props} props */
export function ExcludeSample(props) {
  const excluded = !props.sample.excluded;
  const verb = excluded ? "Exclude" : "Restore";
  const form = useForm({ note: WHY });
  /** @param {Values} values */
  async function save({ note }) {
    await send("PATCH", pathOf(props), { excluded, note });
    toast(excluded ? "The sample is excluded." : "The sample counts again.");
  }
  return html`
    <${FormDialog} title=${`${verb} the sample`} about=${which(props)} verb=${verb} form=${form} save=${save} close=${props.close}>
      <${Readings} sample=${props.sample} />
      <p>${excluded ? "It stays on record, and the condition is worked out again without it." : "The condition is worked out again with it."}</p>
      <${Fields} form=${form} />
    <//>`;
}

/** @param {Props} props */
export const DeleteSample = (props) => html`
  <${ConfirmDelete} title="Delete the sample" about=${which(props)} verb="Delete" path=${pathOf(props)}
    done="The sample is deleted." close=${props.close} text=${html`
      <${Readings} sample=${props.sample} />
      <p>This cannot be undone. To keep a doubtful sample on record, exclude it instead.</p>`} />`;
