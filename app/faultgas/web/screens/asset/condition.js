// A compartment's condition: its headline with the open findings, and what it rests on.

import { withQuery } from "../../core/api.js";
import { useCostly } from "../../core/data.js";
import { amount, day, fromNow, joined, moment, prose } from "../../core/format.js";
import { html } from "../../core/html.js";
import { named, words } from "../../core/session.js";
import { badge, tag } from "../../ui/badge.js";
import { Card } from "../../ui/layout.js";
import { Notice } from "../../ui/notice.js";
import { table, twoLines } from "../../ui/table.js";
import { Grounds } from "../../verdict/grounds.js";
import { Headline } from "../../verdict/headline.js";
import { dated, nextSample } from "../asset-columns.js";

/** @param {{ condition: Condition }} props */
export function ConditionHeadline({ condition }) {
  const { since, as_of, last_sampled_at, source, findings, stale, monitor_seen_at, reason } =
    condition;
  const others = findings.filter((finding) => !reason.includes(finding.reason));
  const facts = [
    ["At this priority since", dated(since)],
    [
      "Rests on",
      twoLines(
        moment(as_of),
        joined(named(words.sources, source), source === "monitor" && "smoothed", fromNow(as_of)),
      ),
    ],
    ["Last sample", day(last_sampled_at) !== day(as_of) && dated(last_sampled_at)],
  ];
  return html`
    ${
      stale &&
      html`
      <${Notice} tone="warning">
        <strong>The monitor has sent nothing usable since ${moment(monitor_seen_at)}.</strong> What follows is the last that is known.
      <//>`
    }
    <${Headline} diagnosis=${condition} facts=${facts} due=${nextSample(condition)}>
      ${
        others.length > 0 &&
        html`
        <div>
          <details open=${others.length < 3}>
            <summary>Other findings (${others.length})</summary>
            <ul class="lines">${others.map((finding) => html`<li>${badge(finding)}<p>${prose(finding.reason)}</p></li>`)}</ul>
          </details>
        </div>`
      }
    <//>`;
}

/** @param {number | null} value */
const rough = (value) => (value === null ? "–" : amount(Number(value.toPrecision(3))));

/** @param {{ condition: Condition }} props */
export function Channels({ condition }) {
  const rows = Object.entries(condition.channels).map(([gas, channel]) => ({ gas, ...channel }));
  if (rows.length === 0) return null;
  /** @type {Columns<typeof rows[number]>} */
  const columns = [
    { title: "Gas", cell: ({ gas }) => words.quantities[gas].name },
    {
      title: "Channel",
      cell: ({ state }) =>
        condition.stale
          ? tag(words.qualities.stale)
          : tag(named(words.channel_states, state), state === "good" ? "done" : "error"),
    },
    {
      title: "ppm",
      look: "number",
      cell: ({ value, error }) => value !== null && `${rough(value)} ± ${rough(error)}`,
    },
    ...Object.entries({ "1d": "1 day", "7d": "7 days", "30d": "30 days" }).map(([span, title]) => ({
      title: `Rate over ${title}`,
      look: "number",
      cell: (/** @type {typeof rows[number]} */ { rates }) => rough(rates[span]),
    })),
  ];
  return html`<${Card} title="The monitor's channels" about=${`Smoothed, as of ${moment(condition.monitor_seen_at)}. Rates are in ppm a day.`}>${table("Channels", columns, rows)}<//>`;
}

/** @param {{ asset: Asset, place: Place, condition: Condition }} props */
export function ConditionGrounds({ asset, place, condition }) {
  /** @type {Loaded<Trend>} */
  const { data } = useCostly(
    withQuery("v1/trend", { asset: asset.id, ...place }),
    condition.last_sampled_at,
  );
  const path = data?.series.find(({ source }) => source === condition.source)?.path;
  const { fluid, tap_changer } = asset;
  const sample = { fluid, tap_changer, ...place, ...condition.gases, sampled_at: condition.as_of };
  return html`<${Grounds} diagnosis=${condition} sample=${sample} path=${path} />`;
}
