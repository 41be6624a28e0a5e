// A chart for each gas. They share one span of time, which is in the URL, and each new span is
// fetched afresh, so zooming in shows the readings themselves.

import { withQuery } from "../../core/api.js";
import { useCostly, useStored } from "../../core/data.js";
import { count, DAY_MS, joined, moment } from "../../core/format.js";
import { html } from "../../core/html.js";
import { go, linkWith, route } from "../../core/route.js";
import { named, words } from "../../core/session.js";
import { Button } from "../../ui/button.js";
import { Chart, MARKS } from "../../ui/chart.js";
import { Card, Tabs } from "../../ui/layout.js";
import { Empty, shown } from "../../ui/notice.js";
import { Channels } from "./condition.js";

/** @type {Record<string, { title: string, days: number }>} */
const SPANS = {
  "5y": { title: "5 y", days: 1826 },
  "1y": { title: "1 y", days: 365 },
  "90d": { title: "90 d", days: 90 },
  "7d": { title: "7 d", days: 7 },
};
const [MINUTE_MS, HOUR_MS] = [60_000, 3_600_000];

/** @param {number} time */
const written = (time) =>
  new Date(Math.round(time / MINUTE_MS) * MINUTE_MS).toISOString().replace(":00.000", "");

/** @param {number} from @param {number} to In milliseconds. */
const zoom = (from, to) =>
  go(linkWith({ span: null, from: written(from), to: written(Math.max(to, from + HOUR_MS)) }));

/** A span ends at the last sample, which may be years ago. @param {Condition} condition */
function spanInUrl(condition) {
  const { params } = route.value;
  const [from, to] = ["from", "to"].map((name) => Date.parse(params.get(name) ?? ""));
  if (from < to) return [from, to];
  const days = SPANS[params.get("span") ?? ""]?.days;
  const last = Date.parse(condition.last_sampled_at ?? condition.as_of);
  return days ? [last - days * DAY_MS, last + (days * DAY_MS) / 50] : null;
}

/** From the first reading to the last, with a margin. @param {Trend | undefined} trend */
function wholeSpan(trend) {
  const ends =
    trend?.series.flatMap(({ times }) =>
      times.length > 0 ? [times[0], times[times.length - 1]] : [],
    ) ?? [];
  if (ends.length === 0) return null;
  const [first, last] = [Math.min(...ends) * 1000, Math.max(...ends) * 1000];
  const margin = (last - first) / 40 || 30 * DAY_MS;
  return [first - margin, last + margin];
}

/** @param {{ stroke: string, dash?: number[], dot?: boolean }} mark @param {Children} name */
const keyItem = ({ stroke, dash, dot }, name) => html`
  <li>
    <svg width="24" height="10" aria-hidden="true">
      <path d="M0 5h24" stroke=${stroke} stroke-width="1.5" stroke-dasharray=${dash?.join(" ")} />
      ${dot && html`<circle cx="12" cy="5" r="3.5" fill=${stroke} />`}
    </svg>${name}
  </li>`;

/** @param {Trend} trend @param {number[]} span @param {AssetEvent[]} events */
function charts(trend, span, events) {
  const measured = Object.keys(words.quantities).filter((key) =>
    trend.series.some(({ gases }) => gases[key]?.some((value) => value !== null)),
  );
  if (measured.length === 0)
    return html`<${Empty} icon="search" title="Nothing was measured in this span" />`;
  return html`
    <div class="charts">
      ${measured.map((key) => html`<${Chart} key=${key} quantity=${key} trend=${trend} span=${span} events=${events} zoom=${zoom} />`)}
    </div>
    <ul class="key" aria-label="Key">
      ${trend.series.map(({ source, count: readings, thinned }) =>
        keyItem(
          MARKS[source],
          `${named(words.sources, source)}: ${count(readings, "reading")}${thinned ? ", of which the peaks and troughs are drawn" : ""}`,
        ),
      )}
      ${trend.limit_names.map((name, index) => keyItem(MARKS.limits[index], name))}
      ${events.length > 0 && keyItem(MARKS.event, "Treatment, repair or baseline")}
    </ul>`;
}

/** @param {{ asset: Asset, place: Place, condition: Condition }} props */
export function Trends({ asset, place, condition }) {
  const { params } = route.value;
  const asked = spanInUrl(condition);
  const [start, end] = asked?.map(written) ?? [];
  /** @type {Loaded<Trend>} */
  const trend = useCostly(
    withQuery("v1/trend", { asset: asset.id, ...place, start, end }),
    condition.last_sampled_at,
  );
  /** @type {Loaded<Page<AssetEvent>>} */
  const recorded = useStored(withQuery("v1/events", { asset: asset.id }));
  const events = (recorded.data?.items ?? []).filter(
    ({ kind, compartment }) =>
      ["oil_treatment", "repair", "baseline"].includes(kind) &&
      (compartment ?? "main_tank") === place.compartment,
  );
  const span = asked ?? wholeSpan(trend.data ?? trend.earlier);
  /** @param {string} label @param {string} icon @param {number} before @param {number} after Shares of the span to move each end by. */
  const mover = (label, icon, before, after) => html`
    <${Button} icon=${icon} aria-label=${label} title=${label} disabled=${!span}
      onClick=${() => span && zoom(span[0] + before * (span[1] - span[0]), span[1] + after * (span[1] - span[0]))} />`;
  const tabs = Object.entries({ "": { title: "All" }, ...SPANS }).map(([name, { title }]) => ({
    name,
    title,
    href: linkWith({ span: name, from: null, to: null }),
  }));
  const actions = html`
    <${Tabs} label="Span" class="chips" tabs=${tabs} current=${params.has("from") ? "zoomed" : (params.get("span") ?? "")} />
    <div class="row movers">
      ${mover("Earlier", "chevron-left", -0.5, -0.5)}${mover("Zoom in", "zoom-in", 0.25, -0.25)}
      ${mover("Zoom out", "zoom-out", -0.5, 0.5)}${mover("Later", "chevron-right", 0.5, 0.5)}
    </div>`;
  return html`
    <${Card} title="Trends" about=${joined(asked && `${moment(asked[0])} to ${moment(asked[1])}`, "Drag across a chart to zoom them all")} actions=${actions}>
      ${shown(trend, (found) => charts(found, span ?? [], events), { steady: true })}
    <//>
    <${Channels} condition=${condition} />`;
}
