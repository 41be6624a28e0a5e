// The values that a diagnosis rests on, and what the standard's tables say of them.

import { amount, joined, moment } from "../core/format.js";
import { html } from "../core/html.js";
import { named, placeName, words } from "../core/session.js";
import { formula } from "../ui/badge.js";
import { Card } from "../ui/layout.js";
import { table } from "../ui/table.js";

/** @param {{ sample: SampleFields }} props */
export function Readings({ sample }) {
  const listed = Object.entries(words.quantities).filter(
    ([key]) => sample[key] != null || words.key_gases.includes(key),
  );
  return html`
    <dl class="readings">
      ${listed.map(
        ([key, { name, unit }]) => html`
        <div>
          <dt title=${name}>${formula(key)}</dt>
          <dd>${sample[key] == null ? html`<small>not measured</small>` : html`${amount(sample[key])} <small>${unit}</small>`}</dd>
        </div>`,
      )}
    </dl>`;
}

/** A row for each gas that is over a table, and a column for each test. @param {Diagnosis["status"]["reasons"]} reasons */
function exceeded(reasons) {
  const tests = Object.entries(words.tests).filter(([test]) =>
    reasons.some((over) => over.test === test),
  );
  /** @type {Columns<string>} */
  const columns = tests.map(([test, title]) => ({
    title,
    look: "labelled",
    cell(gas) {
      const over = reasons.find((reason) => reason.gas === gas && reason.test === test);
      return (
        over &&
        html`<div>${amount(over.value)} <span class="quiet">is over ${amount(over.limit)} in Table ${over.table}</span></div>`
      );
    },
  }));
  columns.unshift({ title: "Gas", look: "lead", cell: (gas) => words.quantities[gas].name });
  return table("Over the standard's tables", columns, [...new Set(reasons.map(({ gas }) => gas))], {
    stacks: true,
  });
}

/** @param {{ diagnosis: Diagnosis, sample: SampleFields }} props */
export function SampleCard({ diagnosis: { status, source, increase }, sample }) {
  const about = joined(
    sample.id != null && `Sample ${sample.id}`,
    moment(sample.sampled_at),
    named(words.sources, source),
    placeName(sample),
    named(words.fluids, sample.fluid),
    sample.age_years != null && `${amount(sample.age_years)} years old`,
  );
  return html`
    <${Card} title="The sample" about=${about}>
      <${Readings} sample=${sample} />
      ${
        increase &&
        html`
        <h3>New gas since ${moment(increase.since)}</h3>
        <${Readings} sample=${increase.gases} />
        <p class="quiet">On the totals alone, the verdict would be: ${named(words.faults, increase.totals.fault) || "none"}.</p>`
      }
      ${
        status.level !== null &&
        html`
        <div>
          <h3>IEEE C57.104 status ${status.level} of 3</h3>
          <p class="quiet">${words.about.status}${status.column && ` Column: ${status.column}.`}</p>
        </div>`
      }
      ${status.reasons.length > 0 && exceeded(status.reasons)}
    <//>`;
}
