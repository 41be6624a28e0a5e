// How a file is read. The options are in the URL, so what is shown, downloaded and imported is
// always read in the same way.

import { capital } from "../../core/format.js";
import { html } from "../../core/html.js";
import { amend, route } from "../../core/route.js";
import { words } from "../../core/session.js";
import { Button } from "../../ui/button.js";
import { Field } from "../../ui/form.js";
import { UrlField } from "../../ui/layout.js";
import { Notice } from "../../ui/notice.js";

/** These take several values, each `WHAT=CHOICE`. */
const REPEATED = ["map", "fluid", "compartment"];
const OPTIONS = [
  ...REPEATED,
  "asset",
  "source",
  "dates",
  "decimal",
  "unit",
  "furfural_unit",
  "sheet",
  "encoding",
];

export const optionsInUrl = () =>
  Object.fromEntries(OPTIONS.map((name) => [name, route.value.params.getAll(name)]));

/** What a value of a repeated option is about, and what it chooses. @param {string} value */
const parts = (value) => [
  value.slice(0, Math.max(0, value.lastIndexOf("="))),
  value.slice(value.lastIndexOf("=") + 1),
];

/** @param {string} option @param {string} about */
const chosenFor = (option, about) =>
  route.value.params
    .getAll(option)
    .map(parts)
    .find(([what]) => what === about)?.[1];

/** Sets an option. Of a repeated one, it replaces only the value about the same thing.
 * @param {string} option @param {string} value */
function settle(option, value) {
  const others = route.value.params
    .getAll(option)
    .filter((given) => parts(given)[0] !== parts(value)[0]);
  amend({ [option]: REPEATED.includes(option) ? [...others, value] : value, page: null });
}

/** What the reader says, with a button for each way to settle it.
 * @param {{ message: FileMessage, tone?: string, showOptions?: () => void }} props */
export function Question({ message: { cause, option, choices }, tone, showOptions }) {
  const buttons = choices.map(
    ({ value, label }) =>
      html`<${Button} onClick=${() => settle(`${option}`, value)}>${capital(label)}<//>`,
  );
  const elsewhere =
    option &&
    option !== "asset" &&
    choices.length === 0 &&
    showOptions &&
    html`
    <${Button} onClick=${showOptions}>${option === "map" ? "Choose the columns" : "Show the options"}<//>`;
  return html`
    <${Notice} tone=${tone ?? (option ? "warning" : "info")} action=${elsewhere}>
      ${cause}${buttons.length > 0 && html`<div class="row">${buttons}</div>`}
    <//>`;
}

export const AssetField = () =>
  html`<${UrlField} name="asset" label="Transformer" hint="If no column names it" />`;

/** @param {FileColumn} column @param {boolean} sheets Whether to say which sheet it is on. */
const picker = ({ sheet, column, header, key, field, cells }, sheets) => html`
  <${Field} key=${`${sheet} ${column}`} label=${`${sheets ? `${sheet}: ` : ""}${header || `Column ${column}`}`}
    hint=${cells.join(" · ") || "empty"} choices=${words.file_fields} text=${chosenFor("map", key) ?? field ?? "ignore"}
    onText=${(/** @type {string} */ chosen) => settle("map", `${key}=${chosen}`)} />`;

/** @param {"fluid" | "compartment"} option @param {string} label @param {Record<string, string>} names */
function wordChoices(option, label, names) {
  const settled = route.value.params
    .getAll(option)
    .map(parts)
    .filter(([word]) => word);
  return html`
    <${Field} label=${label} hint="For rows that do not say" choices=${{ "": "As the file shows", ...names }}
      text=${chosenFor(option, "") ?? ""} onText=${(/** @type {string} */ chosen) => settle(option, chosen)} />
    ${settled.map(
      ([word, choice]) => html`
      <${Field} label=${`“${word}” means`} choices=${names} text=${choice}
        onText=${(/** @type {string} */ chosen) => settle(option, `${word}=${chosen}`)} />`,
    )}`;
}

/** @param {{ columns: FileColumn[], sheets: string[] }} props */
export function Options({ columns, sheets }) {
  const asShown = { "": "As the file shows" };
  const several = new Set(columns.map(({ sheet }) => sheet)).size > 1;
  const reset = () => amend(Object.fromEntries(OPTIONS.map((name) => [name, null])));
  return html`
    <div class="stack">
      ${
        columns.length > 0 &&
        html`
        <fieldset><legend>Each column is read as</legend><div class="pickers">${columns.map((column) => picker(column, several))}</div></fieldset>`
      }
      <fieldset>
        <legend>What the file does not say</legend>
        <div class="fields">
          ${
            sheets.length > 1 &&
            html`
            <${UrlField} name="sheet" label="Sheet" choices=${{ "": "Every visible sheet", ...Object.fromEntries(sheets.map((name) => [name, name])) }} />`
          }
          <${UrlField} name="source" label="Source" choices=${{ ...asShown, ...words.sources }} />
          <${UrlField} name="dates" label="Dates" choices=${{ ...asShown, dmy: "Day first", mdy: "Month first", ymd: "Year first" }} />
          <${UrlField} name="decimal" label="Decimal mark" choices=${{ ...asShown, point: "Point: 1,234.5", comma: "Comma: 1.234,5" }} />
          <${UrlField} name="unit" label="Gases are in" choices=${{ ...asShown, ppm: "ppm", percent: "Percent by volume" }} />
          <${UrlField} name="furfural_unit" label="Furfural is in" choices=${{ ...asShown, ppb: "ppb", ppm: "ppm" }} />
          ${wordChoices("fluid", "Fluid", words.fluids)}
          ${wordChoices("compartment", "Compartment", words.compartments)}
          <${UrlField} name="encoding" label="Text encoding" hint="If letters look wrong, such as cp1250" />
        </div>
      </fieldset>
      <div><${Button} class="small" icon="undo-2" onClick=${reset}>Undo my choices<//></div>
    </div>`;
}
