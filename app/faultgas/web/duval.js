// Draws Duval's triangle and pentagon from the zones that the service classifies with.

import { h, svg } from "./dom.js";
import { GASES } from "./words.js";

const FILLS = { PD: "#d9cdee", D1: "#c5e1f5", D2: "#9cc3e6", DT: "#e4e4e4", S: "#d7ecd2", T1: "#fdf0c4", T2: "#fbd9a8", T3: "#f5b99f" };
// Some zones are too narrow to hold their label, so it stands beside them.
const BESIDE = { triangle: { PD: [6, -1], T1: [7, 1], T2: [7, 1] }, pentagon: { PD: [-4.5, 0] } };

const points = (outline) => outline.map(([x, y]) => `${x},${-y}`).join(" ");

function areaAndCentre(outline) {
  let [area, x, y] = [0, 0, 0];
  outline.forEach(([ax, ay], at) => {
    const [bx, by] = outline[(at + 1) % outline.length];
    const cross = ax * by - bx * ay;
    [area, x, y] = [area + cross, x + (ax + bx) * cross, y + (ay + by) * cross];
  });
  return [Math.abs(area), x / (3 * area), y / (3 * area)];
}

/** `path` is earlier positions, oldest first. */
export function diagram(kind, { corners, zones }, point, zone, path = []) {
  const unit = kind === "triangle" ? 1 : 0.8;
  const text = (x, y, content, style) => svg("text", { x, y: -y, class: style, "font-size": 4.4 * unit }, content);
  const shapes = Object.entries(zones).map(([name, outlines]) => [
    // Outlines first and fills over them, so that the pieces of one zone show no seam.
    outlines.map((outline) => svg("polygon", { points: points(outline), class: "edge" })),
    outlines.map((outline) => svg("polygon", { points: points(outline), fill: FILLS[name], stroke: FILLS[name], "stroke-width": 0.22 })),
  ]);
  const labels = Object.entries(zones).map(([name, outlines]) => {
    const [, x, y] = outlines.map(areaAndCentre).reduce((a, b) => (b[0] > a[0] ? b : a));
    const [dx, dy] = BESIDE[kind][name] ?? [0, 0];
    return text(x + dx, y + dy, name, "zone");
  });
  const gases = Object.entries(corners).map(([gas, [x, y]]) =>
    kind === "triangle" ? text(x, y ? y + 4 : -5, GASES[gas][0]) : text(x * 1.14, y * 1.1, GASES[gas][0]));
  const title = kind === "triangle" ? "Duval Triangle 1" : "Duval Pentagon 1";
  const caption = `${title}: ${point && zone ? `zone ${zone}` : "does not apply"}`;
  return h(
    "figure", {},
    svg(
      "svg", { viewBox: kind === "triangle" ? "-9 -95 118 104" : "-51 -48 102 90", role: "img", "aria-label": caption, class: "duval" },
      shapes, labels, gases,
      path.length > 1 && svg("polyline", { points: points(point ? [...path, point] : path), class: "path" }),
      path.map(([x, y], at) => svg("circle", { cx: x, cy: -y, r: at ? 0.7 : 1.4, class: at ? "step" : "start" })),
      point && svg("circle", { cx: point[0], cy: -point[1], r: 2.1 * unit, class: "point" }),
    ),
    h("figcaption", {}, caption, path.length > 1 && ". The path runs from ○ to ●."),
  );
}
