// How the service's codes are put to people.

import { h } from "./dom.js";

export const GASES = {
  h2: ["H₂", "Hydrogen"],
  ch4: ["CH₄", "Methane"],
  c2h6: ["C₂H₆", "Ethane"],
  c2h4: ["C₂H₄", "Ethylene"],
  c2h2: ["C₂H₂", "Acetylene"],
  co: ["CO", "Carbon monoxide"],
  co2: ["CO₂", "Carbon dioxide"],
  o2: ["O₂", "Oxygen"],
  n2: ["N₂", "Nitrogen"],
};
export const KEY_GASES = Object.keys(GASES).slice(0, 5);
export const FAULT_GASES = Object.keys(GASES).slice(0, 7);

// Each has a shape and a word as well as a colour.
export const PRIORITIES = {
  urgent: ["▲", "Urgent"],
  investigate: ["◆", "Investigate"],
  watch: ["●", "Watch"],
  none: ["✓", "No action"],
};

export const FAULTS = {
  normal: "Normal",
  PD: "PD partial discharge",
  D1: "D1 sparking",
  D2: "D2 arcing",
  T1: "T1 under 300 °C",
  T2: "T2 300–700 °C",
  T3: "T3 over 700 °C",
};

export function badge(priority) {
  const [shape, word] = PRIORITIES[priority] ?? ["?", "Unknown"];
  return h("span", { class: `badge ${priority ?? "unknown"}` }, h("span", { "aria-hidden": "true" }, shape), ` ${word}`);
}

export const tag = (text) => h("span", { class: "tag" }, text);
export const percent = (share) => (share > 0 && share < 0.005 ? "<1 %" : `${Math.round(share * 100)} %`).replace(" ", "\u00a0");
export const amount = (value) => value?.toLocaleString("en", { maximumFractionDigits: 2, useGrouping: false }) ?? "";
export const day = (time) => time?.slice(0, 10) ?? "";
export const moment = (time) => (time ? `${time.slice(0, 16).replace("T", " ")} UTC` : "");

export function reason({ gas, test, value, limit }) {
  const [verb, unit] = { level: ["is", "ppm"], change: ["rose by", "ppm"], rate: ["is rising", "ppm a year"] }[test];
  return `${GASES[gas][1]} ${verb} ${amount(value)} ${unit} (limit\u00a0${amount(limit)})`;
}

/** The reason that matters most: a fault gas before a carbon oxide, then the furthest over. */
export function mainReason({ reasons }) {
  const weight = (r) => (KEY_GASES.includes(r.gas) ? 1e9 : 0) + (r.test === "rate" ? 0 : r.value / r.limit);
  return reasons.length ? reason(reasons.reduce((a, b) => (weight(b) > weight(a) ? b : a))) : "";
}
