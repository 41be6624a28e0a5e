// A priority has a shape and a word as well as a colour.

import { prose } from "../core/format.js";
import { html } from "../core/html.js";
import { named, words } from "../core/session.js";
import { Icon } from "./icon.js";

/** @type {Record<string, string>} */
export const PRIORITY_ICONS = {
  urgent: "triangle-alert",
  investigate: "diamond",
  watch: "eye",
  none: "check",
  unknown: "circle-question-mark",
};

/** @typedef {{ priority?: string | null, quality?: string | null }} Judged */

/** Finding nothing in data that is partial, suspect or stale is not good news. @param {Judged} judged */
const unproven = ({ priority, quality }) => priority === "none" && (quality ?? "good") !== "good";

/** The class that gives something its priority's colours. @param {Judged} judged */
export const toneOf = (judged) => (unproven(judged) ? "unknown" : (judged.priority ?? "unknown"));

/** @param {Judged | null | undefined} judged */
export function badge(judged) {
  const tone = toneOf(judged ?? {});
  const word =
    judged && unproven(judged)
      ? named(words.qualities, judged.quality)
      : named(words.priorities, tone);
  return html`<span class=${`badge ${tone}`}><${Icon} name=${PRIORITY_ICONS[tone]} />${word}</span>`;
}

/** Beside a raised priority, "No fault indicated" would read as a contradiction.
 * @param {Judged & { fault?: string | null, description?: string }} judged */
export const described = ({ priority, fault, description }) =>
  fault === "normal" && priority !== "none" ? words.about.no_gas_fault : prose(description);

/** The reason, unless it only says that all is well. @param {Judged & { reason?: string }} judged */
export const concern = (judged) => toneOf(judged) !== "none" && prose(judged.reason);

/** @param {Children} text */
export const tag = (text, tone = "unknown") => html`<span class=${`tag ${tone}`}>${text}</span>`;

/** What is wrong with the data, where the badge does not already say it. @param {Judged} judged */
export const qualityTag = (judged) =>
  (judged.quality ?? "good") !== "good" &&
  !unproven(judged) &&
  tag(named(words.qualities, judged.quality), "warning");

/** A chemical formula with its digits lowered. @param {string} gas */
export const formula = (gas) =>
  html`<span>${words.quantities[gas].symbol.split(/(\d)/).map((part, at) => (at % 2 ? html`<sub>${part}</sub>` : part))}</span>`;
