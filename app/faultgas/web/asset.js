// One transformer: its condition, its gases against their limits, and its latest samples.

import { assetPath, json, query } from "./api.js";
import { button, card, h, table } from "./dom.js";
import { verdict } from "./verdict.js";
import { FAULT_GASES, GASES, amount, badge, day, moment, tag } from "./words.js";

const STYLES = {
  lab: { label: "Laboratory", stroke: "#17507f", width: 1, points: { show: true, size: 6, fill: "#17507f" } },
  monitor: { label: "Monitor", stroke: "#17507f", width: 1.5, points: { show: false } },
};
const LIMITS = [
  { label: "Table 1", stroke: "#8a6100", dash: [2, 4] },
  { label: "Table 2", stroke: "#a3211a", dash: [10, 5] },
];

function chart(gas, series, limits) {
  const present = series.filter(({ gases }) => gases[gas].some((value) => value !== null));
  if (!present.length) return null;
  const data = uPlot.join(present.map(({ times, gases }) => [times, gases[gas]]));
  const [times] = data;
  const title = `${GASES[gas][1]}, ppm`;
  const holder = h("div", { class: "chart", role: "img", "aria-label": `${title}: highest ${amount(Math.max(...data.slice(1).flat().filter(Number.isFinite)))}` });
  const reading = h("small");
  const plot = new uPlot(
    {
      width: 300,
      height: 150,
      legend: { show: false },
      tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "UTC"),
      scales: { y: { range: (_, low, high) => [0, high * 1.1] } },
      axes: [{ size: 26, space: 72, values: (_, ticks) => ticks.map((tick) => day(new Date(tick * 1000).toISOString())) }, { size: 50 }],
      series: [{}, ...present.map(({ source }) => ({ ...STYLES[source], spanGaps: true })), ...LIMITS.map((style) => ({ ...style, width: 1.5, points: { show: times.length === 1 } }))],
      hooks: {
        setCursor: [({ cursor: { idx } }) => {
          const value = present.map((_, at) => data[at + 1][idx]).find(Number.isFinite);
          reading.textContent = value === undefined ? `limits ${limits.join(" and ")}` : `${amount(value)} on ${day(new Date(times[idx] * 1000).toISOString())}`;
        }],
      },
    },
    [...data, ...limits.map((limit) => times.map(() => limit))],
    holder,
  );
  reading.textContent = `limits ${limits.join(" and ")}`;
  new ResizeObserver(() => holder.clientWidth && plot.setSize({ width: holder.clientWidth, height: 150 })).observe(holder);
  return h("figure", {}, h("figcaption", {}, h("strong", {}, title), " ", reading), holder);
}

export async function assetPage(id) {
  const [asset, trend, samples] = await Promise.all([
    json(assetPath(id)),
    json(`v1/trend${query([["asset", id]])}`),
    json(`${assetPath(id)}/samples?order=newest&limit=10`),
  ]);
  const { condition } = asset;
  const facts = [asset.name, asset.location, asset.year_built && `built ${asset.year_built}`, asset.oil_treated_at && `oil treated ${day(asset.oil_treated_at)}`, asset.notes];
  const heading = [
    h("div", { class: "actions spread" }, h("h1", {}, asset.id, asset.demo && tag("made up")), button("Print", () => print())),
    h("p", {}, facts.filter(Boolean).join(" · ")),
  ];
  if (!condition) return [heading, h("p", { class: "card" }, "There are no samples yet.")];

  const path = trend.series.find(({ source }) => source === condition.source)?.path;
  const [summary, ...details] = await verdict(condition, condition.gases, path);
  const values = FAULT_GASES.filter((gas) => gas in condition.gases).map((gas) => `${GASES[gas][0]} ${amount(condition.gases[gas])}`);
  const origin = condition.source === "monitor" ? "the monitor's smoothed reading" : "the laboratory sample";
  summary.append(h("p", { class: "hint" }, `From ${origin} of ${moment(condition.as_of)}: ${values.join(", ")} ppm. Model ${condition.model_version}.`));
  return [
    heading,
    condition.stale && h("p", { class: "note" }, h("strong", {}, "Stale monitor: "), "it has sent nothing usable lately, so this may be out of date."),
    summary,
    trend.series.length > 0 && card(
      "Gas trends",
      h("p", { class: "hint" }, "Dotted and dashed lines are the limits of IEEE C57.104 Tables 1 and 2. Dots are laboratory samples. Drag to zoom."),
      h("div", { class: "charts" }, FAULT_GASES.map((gas) => chart(gas, trend.series, trend.limits[gas]))),
    ),
    details,
    card(
      `Latest samples, of ${samples.total}`,
      h("div", { class: "scrolls", tabindex: 0, role: "region", "aria-label": "Latest samples" }, table(
        ["Time", "Source", ...FAULT_GASES.map((gas) => GASES[gas][0]), "Priority then"],
        samples.items.map((item) => [moment(item.sampled_at), item.source, ...FAULT_GASES.map((gas) => amount(item[gas])), badge(item.diagnosis.priority)]),
      )),
    ),
  ];
}
