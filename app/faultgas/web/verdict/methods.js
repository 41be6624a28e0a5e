// Duval's diagrams, drawn from the zones that the service classifies with, and the other methods' answers.

import { json, withQuery } from "../core/api.js";
import { useLoad } from "../core/data.js";
import { html } from "../core/html.js";
import { named, words } from "../core/session.js";
import { Card } from "../ui/layout.js";
import { shown } from "../ui/notice.js";
import { table } from "../ui/table.js";
import { keyGases } from "./evidence.js";

/** @typedef {readonly number[]} Point */

/** @type {Record<string, string>} */
const FILLS = {
  PD: "#ddd3f2",
  D1: "#cfe6f8",
  D2: "#a5c8ec",
  DT: "#e6e8ec",
  S: "#d9efd6",
  N: "#d9efd6",
  T1: "#fdf2c8",
  T2: "#fcdcae",
  T3: "#f7bda4",
  X1: "#fdf2c8",
  X3: "#e6e8ec",
};
/** A zone smaller than this share of its diagram cannot hold its label. */
const SMALL_ZONE = 0.035;

/** @param {readonly Point[]} outline */
const points = (outline) => outline.map(([x, y]) => `${x},${-y}`).join(" ");

/** @param {readonly Point[]} outline */
function measure(outline) {
  let [area, x, y] = [0, 0, 0];
  outline.forEach(([ax, ay], index) => {
    const [bx, by] = outline[(index + 1) % outline.length];
    const cross = ax * by - bx * ay;
    [area, x, y] = [area + cross, x + (ax + bx) * cross, y + (ay + by) * cross];
  });
  return { area: Math.abs(area), x: x / (3 * area), y: y / (3 * area) };
}

/** @param {{ diagram: Diagram, zone: string | null, point?: Point | null, increase?: Point | null, path: Point[] }} props */
function Duval({ diagram: { title, corners, zones, legend }, zone, point, increase, path }) {
  const triangle = Object.keys(corners).length === 3;
  const unit = triangle ? 1 : 0.85;
  const whole = measure(Object.values(corners)).area;
  const labels = Object.entries(zones).map(([code, outlines]) => {
    const { area, x, y } = outlines.map(measure).reduce((a, b) => (b.area > a.area ? b : a));
    // A triangle's thin zones lie along its right edge, and a pentagon's beside its top axis.
    const aside = area < SMALL_ZONE * whole && code !== "DT" ? (triangle ? 7 : -4.5) : 0;
    return html`<text x=${x + (triangle && x < 49 ? 0 : aside)} y=${-y} class="zone">${code}</text>`;
  });
  const gases = Object.entries(corners).map(
    ([gas, [x, y]]) => html`
    <text x=${triangle ? x : x * 1.15} y=${triangle ? (y ? -y - 4 : 5) : -y * 1.1}>${words.quantities[gas].symbol}</text>`,
  );
  const trail = triangle && path.length > 1 && [...path, ...(point ? [point] : [])];
  const caption = `${title}: ${point && zone ? `zone ${zone}` : "does not apply"}`;
  return html`
    <figure class="diagram">
      <figcaption><h3>${caption}</h3></figcaption>
      <svg viewBox=${triangle ? "-9 -95 118 104" : "-52 -48 104 88"} font-size=${4.3 * unit} role="img" aria-label=${caption}>
        ${Object.entries(zones).map(([code, outlines]) => [
          // The fills go over the edges, so that the pieces of one zone show no seam.
          outlines.map((outline) => html`<polygon points=${points(outline)} class="edge" />`),
          outlines.map(
            (outline) =>
              html`<polygon points=${points(outline)} fill=${FILLS[code]} stroke=${FILLS[code]} stroke-width="0.22" />`,
          ),
        ])}
        ${labels}${gases}
        ${trail && html`<polyline points=${points(trail)} class="path" /><circle cx=${trail[0][0]} cy=${-trail[0][1]} r="1.3" class="start" />`}
        ${increase && html`<path d=${`M${points([increase])}m0-3.6 3.6 3.6-3.6 3.6-3.6-3.6z`} class="increase" />`}
        ${point && html`<circle cx=${point[0]} cy=${-point[1]} r=${1.8 * unit} class="point" />`}
      </svg>
      ${point && html`<p class="hint">● This sample${increase && "\u2003◆ Its new gas"}${trail && "\u2003○ Its history's start"}</p>`}
      <ul class="legend">
        ${Object.entries(legend)
          .sort()
          .map(
            ([code, meaning]) => html`
          <li class=${code === zone ? "here" : null}><b style=${{ background: FILLS[code] }}>${code}</b>${meaning}</li>`,
          )}
      </ul>
    </figure>`;
}

/** @param {{ diagnosis: Diagnosis, sample: SampleFields, path?: Point[] }} props */
export function Methods({ diagnosis, sample, path = [] }) {
  const methods = /** @type {Record<string, string | null>} */ (diagnosis.methods);
  const { fluid, compartment, tap_changer } = sample;
  const paths = [sample, diagnosis.increase?.gases].map(
    (gases) =>
      gases &&
      withQuery("v1/diagrams", {
        ...keyGases(gases),
        fluid,
        compartment,
        tap_changer,
        source: diagnosis.source,
      }),
  );
  const answered = Object.keys(words.methods).filter((method) => methods[method]);
  const drawn = answered.some((method) => method.startsWith("duval_"));
  /** @type {Loaded<(Diagrams | undefined)[]>} */
  const loaded = useLoad(drawn ? `${paths}` : null, (signal) =>
    Promise.all(paths.map((one) => one && json(one, { signal }))),
  );
  if (answered.length === 0) return null;
  /** @type {Columns<string>} */
  const columns = [
    { title: "Method", cell: (method) => words.methods[method] },
    {
      title: "Says",
      cell: (method) => named({ ...words.answers, ...words.own_answers[method] }, methods[method]),
    },
  ];
  /** @param {(Diagrams | undefined)[]} found */
  const draw = ([totals, increase]) => html`
    <div class="diagrams">
      ${totals?.diagrams.map(
        (diagram, index) => html`
        <${Duval} diagram=${diagram} zone=${methods[diagram.method]} point=${diagram.point} increase=${increase?.diagrams[index].point} path=${path} />`,
      )}
    </div>`;
  return html`
    <${Card} title="The standards' methods" about=${diagnosis.fault === "normal" && words.about.healthy}>
      <div class="methods">${drawn && shown(loaded, draw)}${table("The methods' answers", columns, answered)}</div>
    <//>`;
}
