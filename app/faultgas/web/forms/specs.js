// The fields that several forms share.

import { html } from "../core/html.js";
import { FieldProblem, readConcentration, readNumber } from "../core/numbers.js";
import { words } from "../core/session.js";
import { formula } from "../ui/badge.js";
import { Fields } from "../ui/form.js";

/** @typedef {Record<string, import("../ui/form.js").FieldSpec>} Specs */

/** The gases, water and furfural. @returns {Specs} */
export function quantitySpecs() {
  const specs = Object.entries(words.quantities).map(([key, { name, symbol, unit }]) => [
    key,
    {
      label: symbol === name ? name : html`${formula(key)} <span class="quiet">${name}</span>`,
      unit,
      read: (/** @type {string} */ text) => readConcentration(text, words.max_ppm),
    },
  ]);
  return Object.fromEntries(specs);
}

/** Every field is in sight, so that no value is sent unseen. @param {{ form: import("../ui/form.js").FormState }} props */
export const QuantityFields = ({ form }) => html`
  <${Fields} form=${form} class="gases" legend="Key gases" names=${words.key_gases} />
  <${Fields} form=${form} class="gases" legend="Also measured"
    names=${Object.keys(words.quantities).filter((name) => !words.key_gases.includes(name))} />
  <p class="hint">${"Leave blank what was not measured. Below detection, type <0.5 or ND."}</p>`;

/** @param {string} label @param {string} [unit] @returns {Specs[string]} */
export const numberSpec = (label, unit) => ({ label, unit, read: (text) => readNumber(text) });

/** @param {string} label @returns {Specs[string]} */
export const yesNoSpec = (label) => ({
  label,
  choices: { true: "Yes", false: "No" },
  read: (text) => text === "true",
});

/** A date field lets through years of two digits, and of six. @param {string} label @returns {Specs[string]} */
export const dateSpec = (label) => ({
  label,
  type: "date",
  required: true,
  read(text) {
    if (!/^(19|20)\d\d-/.test(text)) throw new FieldProblem("Check the year.");
    return text;
  },
});

/** @type {Specs[string]} */
export const TIME_SPEC = { label: "Time in UTC, if known", type: "time" };

/** @param {unknown} date @param {unknown} time */
export const instant = (date, time) => `${date}T${time ?? "00:00"}Z`;

/** @returns {Specs} */
export const placeSpecs = () => ({
  compartment: { label: "Compartment", choices: words.compartments },
  position: { label: "Position", hint: "If there are several, such as H1" },
});

/** @param {Values} values */
export const withoutBlanks = (values) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value != null));
