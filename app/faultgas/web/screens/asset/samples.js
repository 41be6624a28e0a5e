// Every sample of one transformer, as reported.

import { assetPath, download, withQuery } from "../../core/api.js";
import { amount, clock, day, joined } from "../../core/format.js";
import { html } from "../../core/html.js";
import { route } from "../../core/route.js";
import { may, named, unusualPlace, words } from "../../core/session.js";
import { CorrectSample, DeleteSample, ExcludeSample } from "../../forms/sample.js";
import { badge, formula, tag } from "../../ui/badge.js";
import { DialogButton, WorkButton } from "../../ui/button.js";
import { Card, UrlField } from "../../ui/layout.js";
import { StoredList } from "../../ui/stored-list.js";
import { orderInUrl, twoLines } from "../../ui/table.js";

/** For a sample that the first release stored, with no quality. @param {StoredSample} sample */
const qualityOf = (sample) =>
  words.key_gases.every((gas) => sample[gas] != null) ? "good" : "partial";

/** A corrected value shows what was first reported. @param {StoredSample} sample @param {string} key */
function value(sample, key) {
  const first = /** @type {SampleFields | null} */ (sample.first_reported);
  const corrected = first && (first[key] ?? null) !== (sample[key] ?? null);
  return twoLines(amount(sample[key]), corrected && `was ${amount(first[key]) || "blank"}`);
}

/** @param {string} asset @param {StoredSample} sample */
function buttons(asset, sample) {
  /** @param {string} verb @param {string} icon @param {Function} dialog */
  const button = (verb, icon, dialog) => html`
    <${DialogButton} class="bare" icon=${icon} title=${verb} dialog=${dialog} props=${{ asset, sample }}
      aria-label=${`${verb} the sample of ${day(sample.sampled_at)}`} />`;
  return html`
    <div class="row">
      ${button("Correct", "pencil", CorrectSample)}
      ${sample.excluded ? button("Restore", "undo-2", ExcludeSample) : button("Exclude", "ban", ExcludeSample)}
      ${button("Delete", "trash", DeleteSample)}
    </div>`;
}

/** @param {string} asset @param {StoredSample[]} samples @returns {Columns<StoredSample>} */
const columnsFor = (asset, samples) => [
  {
    title: "Sampled",
    sort: "time",
    falling: true,
    look: "lead",
    cell: (sample) =>
      twoLines(
        day(sample.sampled_at),
        joined(
          clock(sample.sampled_at) !== "00:00" && clock(sample.sampled_at),
          named(words.sources, sample.source),
          unusualPlace(sample),
        ),
      ),
  },
  {
    title: "Priority then",
    look: "mark",
    cell: (sample) =>
      twoLines(
        sample.excluded
          ? tag("Excluded")
          : badge({ quality: qualityOf(sample), ...sample.diagnosis }),
        sample.note,
      ),
  },
  ...Object.keys(words.quantities)
    .filter((key) => words.key_gases.includes(key) || samples.some((sample) => sample[key] != null))
    .map((key) => ({
      title: formula(key),
      name: words.quantities[key].symbol,
      look: "number value",
      cell: (/** @type {StoredSample} */ sample) => value(sample, key),
    })),
  may("engineer") && {
    title: html`<span class="unseen">Actions</span>`,
    look: "tight controls",
    cell: (sample) => buttons(asset, sample),
  },
];

/** @param {{ asset: Asset, place: Place }} props */
export function Samples({ asset, place }) {
  const { params } = route.value;
  const order = orderInUrl("time");
  // A compartment whose samples are all excluded has no condition, and is reached through "Every".
  const every = params.has("every") || asset.compartments.length < 2;
  const query = {
    ...(!every && place),
    source: params.get("source"),
    order: order.falling ? "newest" : "oldest",
  };
  const save = () => download(`${asset.id}.csv`, withQuery("v1/export", { asset: asset.id }));
  return html`
    <${Card}>
      <div class="filters">
        <${UrlField} name="source" label="Source" choices=${{ "": "Any", ...words.sources }} />
        ${asset.compartments.length > 1 && html`<${UrlField} name="every" label="Compartment" choices=${{ "": "This one", yes: "Every" }} />`}
        <p class="grows hint roomy">Gases and water are in ppm, and furfural in ppb.</p>
        <${WorkButton} icon="download" work=${save}>Export<//>
      </div>
      <${StoredList} label="Samples" path=${`${assetPath(asset.id)}/samples`} query=${query} none="No samples"
        columns=${(/** @type {StoredSample[]} */ samples) => columnsFor(asset.id, samples)}
        options=${{ order, look: (/** @type {StoredSample} */ sample) => sample.excluded && "excluded" }} />
    <//>`;
}
