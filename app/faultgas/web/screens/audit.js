// Who changed what, and what it was before.

import { capital, clock, day, moment } from "../core/format.js";
import { html } from "../core/html.js";
import { assetLink } from "../core/route.js";
import { named, words } from "../core/session.js";
import { detailSpecs } from "../forms/asset.js";
import { Card } from "../ui/layout.js";
import { StoredList } from "../ui/stored-list.js";
import { twoLines } from "../ui/table.js";

/** These are the service's bookkeeping, or are in another column. */
const UNSHOWN = ["id", "asset", "actor", "import", "diagnosis", "first_reported"];
/** These say which thing was changed. */
const IDENTIFYING = ["sampled_at", "compartment", "position", "kind"];

/** @param {string} key @param {unknown} value @returns {string} */
function written(key, value) {
  if (value == null || value === "") return "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return `${value.length}`;
  if (typeof value === "object") {
    return Object.entries(value)
      .map(([inner, part]) => `${named({}, inner).toLowerCase()} ${written(inner, part)}`)
      .join(", ");
  }
  /** @type {Record<string, Record<string, string>>} */
  const codes = {
    compartment: words.compartments,
    fluid: words.fluids,
    kind: { ...words.events, ...words.alarm_kinds },
    priority: words.priorities,
    source: words.sources,
    state: words.alarm_states,
  };
  const text = `${value}`;
  return /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(text) ? moment(text) : (codes[key]?.[text] ?? text);
}

/** @param {AuditEntry} entry */
function changes(entry) {
  const [before, after] = /** @type {(Values | null)[]} */ ([entry.before, entry.after]);
  const details = detailSpecs();
  const keys = Object.keys({ ...before, ...after }).filter((key) => !UNSHOWN.includes(key));
  const lines = keys.map((key) => {
    const [was, is] = [written(key, before?.[key]), written(key, after?.[key])];
    const label = words.quantities[key]?.name ?? details[key]?.label ?? named({}, key);
    if (was === is && !(is && IDENTIFYING.includes(key))) return null;
    return was && after && was !== is
      ? html`<li>${label}: <del>${was}</del> to <ins>${is || "blank"}</ins></li>`
      : html`<li>${label}: ${is || was}</li>`;
  });
  return html`<ul class="changes">${lines}</ul>`;
}

/** Of one transformer, or of all. @param {{ asset?: string }} props */
export function Audit({ asset }) {
  /** @type {Columns<AuditEntry>} */
  const columns = [
    { title: "When", look: "tight labelled", cell: ({ at }) => twoLines(day(at), clock(at)) },
    { title: "Who", look: "labelled", cell: ({ actor }) => actor },
    { title: "What", look: "lead", cell: ({ action }) => capital(action.replace(/[._]/g, " ")) },
    asset === undefined && {
      title: "Transformer",
      cell: (entry) => entry.asset && html`<a href=${assetLink(entry.asset)}>${entry.asset}</a>`,
    },
    { title: "Values", look: "long", cell: changes },
  ];
  return html`
    <${Card} title=${asset && "Changes"}>
      <${StoredList} label="Changes" path="v1/audit" query=${{ asset }} columns=${columns} none="Nothing has been changed" />
    <//>`;
}
