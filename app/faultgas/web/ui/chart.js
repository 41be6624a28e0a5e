// One quantity over time, drawn by uPlot.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { amount, clock, day, moment } from "../core/format.js";
import { html } from "../core/html.js";
import { words } from "../core/session.js";

/** @typedef {import("uplot")} Plot */

export const MARKS = {
  lab: { stroke: "#1758a7", dot: true },
  monitor: { stroke: "#0e8a8a" },
  limits: [
    { stroke: "#b58900", dash: [3, 3] },
    { stroke: "#d92d20", dash: [8, 4] },
  ],
  event: { stroke: "#7a5af8", dash: [2, 2] },
};
const HEIGHT = 170;
const AXIS = {
  stroke: "#566374",
  font: "11px Inter, system-ui, sans-serif",
  ticks: { show: false },
  grid: { stroke: "#edf0f4", width: 1 },
};
const DAY = 86_400;
/** A shorter drag is a tap. */
const LEAST_DRAG_PX = 12;

/** A monitor's line breaks where it was silent, or a jump after a silence would look like a slow climb.
 * @param {Trend["series"][number]} series @param {string} quantity @returns {[number[], (number | null)[]]} */
function readings({ source, times, gases, thinned }, quantity) {
  const values = gases[quantity];
  if (source !== "monitor" || times.length < 3) return [times, values];
  const steps = times.slice(1).map((time, index) => time - times[index]);
  const usual = [...steps].sort((a, b) => a - b)[steps.length >> 1];
  const silence = Math.max(4 * usual, thinned ? (times[times.length - 1] - times[0]) / 40 : 0);
  const points = times.flatMap((time, index) =>
    steps[index] > silence
      ? [
          [time, values[index]],
          [time + 1, null],
        ]
      : [[time, values[index]]],
  );
  return [points.map(([time]) => Number(time)), points.map(([, value]) => value)];
}

/** @param {number[]} ticks @param {number} step In seconds. */
function timeLabels(ticks, step) {
  return ticks.map((tick) => {
    const [date, month, year] = day(tick * 1000).split("\u00a0");
    if (step >= 360 * DAY) return year;
    if (step >= 28 * DAY) return `${month} ${year}`;
    return step < DAY ? `${clock(tick * 1000)}\n${date} ${month}` : `${date} ${month}\n${year}`;
  });
}

/** @param {Plot} plot @param {{ stroke: string, dash: number[] }} mark @param {number[]} ends */
function rule({ ctx, bbox }, { stroke, dash }, [x1, y1, x2, y2]) {
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  Object.assign(ctx, { strokeStyle: stroke, lineWidth: 1.25 * devicePixelRatio });
  ctx.setLineDash(dash.map((length) => length * devicePixelRatio));
  ctx.stroke(new Path2D(`M${x1} ${y1}L${x2} ${y2}`));
  ctx.restore();
}

/** uPlot follows only a mouse. This follows a finger and a pen too. @param {Plot} plot @param {(from: number, to: number) => void} zoom */
function followDrags(plot, zoom) {
  const { over } = plot;
  let start = Number.NaN;
  /** @param {PointerEvent} event */
  const x = (event) =>
    Math.min(over.clientWidth, Math.max(0, event.clientX - over.getBoundingClientRect().left));
  /** @param {number} left @param {number} width */
  const select = (left, width) =>
    plot.setSelect({ left, width, top: 0, height: over.clientHeight }, false);
  over.onpointerdown = (event) => {
    if (event.button !== 0) return;
    start = x(event);
    over.setPointerCapture(event.pointerId);
  };
  over.onpointermove = (event) =>
    Number.isNaN(start) || select(Math.min(start, x(event)), Math.abs(x(event) - start));
  over.onpointerup = (event) => {
    const [from, to] = [start, x(event)].sort((a, b) => a - b);
    if (to - from >= LEAST_DRAG_PX)
      zoom(plot.posToVal(from, "x") * 1000, plot.posToVal(to, "x") * 1000);
  };
  over.onlostpointercapture = () => {
    start = Number.NaN;
    select(0, 0);
  };
}

/** @param {{ quantity: string, trend: Trend, span: number[], events: AssetEvent[], zoom: (from: number, to: number) => void }} props */
export function Chart({ quantity, trend, span, events, zoom }) {
  const holder = useRef(/** @type {HTMLElement | null} */ (null));
  const [pointed, setPointed] = useState(/** @type {number | null | undefined} */ (null));
  const series = trend.series.filter(({ gases }) =>
    gases[quantity]?.some((value) => value !== null),
  );
  const limits = trend.limits[quantity] ?? [];
  // A refresh that brings nothing new must not redraw the chart under the user's hand.
  const content = useMemo(
    () => JSON.stringify(series.map(({ times, gases }) => [times, gases[quantity]])),
    [trend],
  );
  const data = useMemo(() => uPlot.join(series.map((one) => readings(one, quantity))), [content]);
  const values = series.flatMap(({ gases }) => gases[quantity].filter((value) => value !== null));
  const highest = Math.max(...values);

  useLayoutEffect(() => {
    const element = /** @type {HTMLElement} */ (holder.current);
    // The next limit above the readings is shown, for scale. One far above it would flatten them.
    const top =
      Math.max(highest, limits.find((limit) => limit !== null && limit > highest) ?? 0) * 1.08 || 1;
    /** @param {Plot} plot */
    function drawRules(plot) {
      const { left, top, width, height } = plot.bbox;
      limits.forEach((limit, index) => {
        const y = plot.valToPos(limit ?? -1, "y", true);
        rule(plot, MARKS.limits[index], [left, y, left + width, y]);
      });
      for (const { at } of events) {
        const x = plot.valToPos(Date.parse(at) / 1000, "x", true);
        rule(plot, MARKS.event, [x, top, x, top + height]);
      }
    }
    const inYears = (span[1] - span[0]) / 1000 > 4 * 365 * DAY;
    const plot = new uPlot(
      {
        width: element.clientWidth,
        height: HEIGHT,
        padding: [8, 14, 0, 0],
        legend: { show: false },
        cursor: {
          y: false,
          sync: { key: "trends" },
          drag: { x: false, y: false, setScale: false },
          bind: { mousedown: () => null, dblclick: () => null },
        },
        tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "UTC"),
        scales: { x: { range: [span[0] / 1000, span[1] / 1000] }, y: { range: [0, top] } },
        axes: [
          {
            ...AXIS,
            size: 36,
            space: inYears ? 44 : 64,
            values: (_, ticks, _axis, _space, step) => timeLabels(ticks, step),
            lineGap: 1.2,
          },
          // Wide enough for six digits, and the same on every chart so that their times line up.
          { ...AXIS, size: 56, space: 28, values: (_, ticks) => ticks.map(amount) },
        ],
        series: [
          {},
          ...series.map(({ source }) => {
            const { stroke } = MARKS[source];
            const size = source === "lab" ? 6 : data[0].length < 200 ? 3.5 : 1.5;
            return {
              stroke,
              width: 1.25,
              spanGaps: source === "lab",
              points: { show: true, size, width: 0, fill: stroke },
            };
          }),
        ],
        hooks: { draw: [drawRules], setCursor: [({ cursor }) => setPointed(cursor.idx)] },
      },
      data,
      element,
    );
    followDrags(plot, zoom);
    const resizing = new ResizeObserver(
      () =>
        element.clientWidth !== plot.width &&
        plot.setSize({ width: element.clientWidth, height: HEIGHT }),
    );
    resizing.observe(element);
    return () => {
      resizing.disconnect();
      plot.destroy();
    };
  }, [data, `${span} ${limits} ${events.map(({ at }) => at)}`]);

  /** @param {number} index */
  const valueAt = (index) =>
    data
      .slice(1)
      .map((column) => column[index])
      .find((value) => value != null);
  const index = pointed ?? [...data[0].keys()].findLast((at) => valueAt(at) !== undefined) ?? 0;
  const { name, unit } = words.quantities[quantity];
  const reading =
    valueAt(index) === undefined ? "not measured" : `${amount(valueAt(index))} ${unit}`;
  return html`
    <figure class="chart">
      <figcaption><span><strong>${name}</strong> ${reading}</span><span class="quiet">${data[0][index] && moment(data[0][index] * 1000).replace("\u00a0UTC", "")}</span></figcaption>
      <div class="plot" ref=${holder} role="img" aria-label=${`${name}: from ${amount(Math.min(...values))} to ${amount(highest)} ${unit}`} />
    </figure>`;
}
