// What is wrong, why the service says so, and what to do.

import { day, joined, percent, prose } from "../core/format.js";
import { html } from "../core/html.js";
import { words } from "../core/session.js";
import { badge, described, qualityTag, toneOf } from "../ui/badge.js";
import { Icon } from "../ui/icon.js";
import { Facts } from "../ui/layout.js";
import { twoLines } from "../ui/table.js";

/** The kind of fault comes first, since it is right more often than the exact class.
 * @param {Diagnosis} diagnosis */
function likelihood({ family, family_probabilities, probabilities, candidates, rests_on }) {
  if (!family) return null;
  const classes = candidates.map(
    (code) => `${code === "normal" ? "no fault" : code}\u00a0${percent(probabilities[code])}`,
  );
  return twoLines(
    `${words.families[family]}, ${percent(family_probabilities[family])}`,
    `${words.rests_on[rests_on]}${classes.length > 1 ? `: ${classes.join(", ")}` : ""}`,
  );
}

/** @param {Diagnosis["paper"]} paper */
function paperAge(paper) {
  if (!paper) return null;
  const { degree_of_polymerisation: degree, lowest, trend_per_year: trend, relation } = paper;
  const about = joined(
    lowest !== null && lowest !== degree && `lowest ${Math.round(lowest)}`,
    trend !== null && `${Math.round(trend)} a year`,
    relation,
  );
  return twoLines(
    degree === null
      ? "No furfural detected"
      : html`<abbr title="Degree of polymerisation">DP</abbr> ${Math.round(degree)}`,
    about,
  );
}

/** `facts` come first, and `children` are further sections.
 * @param {{ diagnosis: Diagnosis, facts?: [Children, Children][], due?: Children, children?: Children }} props */
export function Headline({ diagnosis, facts = [], due = day(diagnosis.resample_by), children }) {
  const { fault, reason, advice, warnings, paper } = diagnosis;
  return html`
    <section class=${`card verdict ${toneOf(diagnosis)}`} aria-label="Verdict">
      <div class="verdict-head">
        ${badge(diagnosis)}
        <h2>${described(diagnosis)}${fault && fault !== "normal" && html` <span class="quiet">${fault}</span>`}</h2>
        ${qualityTag(diagnosis)}
      </div>
      <div class="verdict-body">
        ${reason && html`<div><h3>Why</h3><p>${prose(reason)}</p></div>`}
        ${advice && html`<div><h3>What to do</h3><p>${prose(advice)}</p></div>`}
      </div>
      ${children}
      ${
        warnings.length > 0 &&
        html`
        <ul class="lines" aria-label="Notes">
          ${warnings.map(({ message }) => html`<li><${Icon} name="info" />${prose(message)}</li>`)}
        </ul>`
      }
      <${Facts} facts=${[...facts, ["Next sample by", due], ["Likelihood", likelihood(diagnosis)], ["Paper", paperAge(paper)]]} />
    </section>`;
}
