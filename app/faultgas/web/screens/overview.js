// The first screen: what needs attention.

import { withQuery } from "../core/api.js";
import { useStored } from "../core/data.js";
import { amount, count, fromNow, isoDay, joined } from "../core/format.js";
import { html } from "../core/html.js";
import { assetLink, link } from "../core/route.js";
import { named, unusualPlace, words } from "../core/session.js";
import { FleetReport } from "../forms/report.js";
import { badge, PRIORITY_ICONS, tag } from "../ui/badge.js";
import { DialogButton, LinkButton } from "../ui/button.js";
import { Icon } from "../ui/icon.js";
import { Card, Heading } from "../ui/layout.js";
import { Empty, shown } from "../ui/notice.js";
import { table, twoLines } from "../ui/table.js";
import { subject } from "./alarms.js";
import { ASSET_COLUMNS, soonestDue } from "./asset-columns.js";
import { DeliveryNotice, demonstrationNotice, EmptyFleet } from "./fleet-notices.js";

const PRESSING = ["urgent", "investigate"];
const [LONG_LIST, SHORT_LIST] = [10, 4];

/** @param {{ counts: Summary["priority"] }} props */
function Tiles({ counts }) {
  const doubted = { priority: "none", quality: ["partial", "suspect", "stale"] };
  /** @type {Loaded<Page<Asset>>} */
  const { data } = useStored(withQuery("v1/assets", { ...doubted, limit: 1 }));
  const unproven = data?.total ?? 0;
  /** @param {string} tone @param {number} number @param {import("../core/api.js").Query} filters */
  const tile = (
    tone,
    number,
    filters,
    name = words.priorities[tone],
    about = words.priority_meanings[tone],
  ) => html`
    <a class=${`card tile ${tone}`} href=${link("/fleet", filters)}>
      <span class="row"><${Icon} name=${PRIORITY_ICONS[tone]} />${name}</span>
      <span class="figure">${amount(number)}</span>
      <small>${about}</small>
    </a>`;
  return html`
    <div class="tiles">
      ${[...PRESSING, "watch"].map((priority) => tile(priority, counts[priority], { priority }))}
      ${tile("none", Math.max(0, counts.none - unproven), { priority: "none", quality: "good" })}
      ${unproven > 0 && tile("unknown", unproven, doubted, "Unconfirmed", words.about.unproven)}
      ${counts.unknown > 0 && tile("unknown", counts.unknown, { priority: "unknown" })}
    </div>`;
}

/** @param {Loaded<Page<unknown>>} list @param {string} href @param {string} what */
const seeAll = ({ data }, href, what) =>
  Boolean(data?.total) &&
  html`<${LinkButton} class="small" href=${href}>All ${amount(data?.total)}<span class="unseen"> ${what}</span><//>`;

function Attention() {
  const wanted = { priority: PRESSING, in_service: true };
  /** @type {Loaded<Page<Asset>>} */
  const list = useStored(withQuery("v1/assets", { ...wanted, limit: LONG_LIST }));
  const { priority, finding, since } = ASSET_COLUMNS;
  /** @param {Asset} asset */
  const located = (asset) =>
    ASSET_COLUMNS.id.cell({ ...asset, name: joined(asset.name, asset.location) });
  const id = { ...ASSET_COLUMNS.id, cell: located };
  return html`
    <${Card} title="Needs attention" about="In service, worst first" actions=${seeAll(list, link("/fleet", wanted), "that need attention")}>
      ${shown(list, ({ items }) =>
        items.length > 0
          ? table("Needs attention", [priority, id, finding, since], items, {
              stacks: true,
              key: (asset) => asset.id,
            })
          : html`<${Empty} icon="check" title="No transformer in service is urgent or to be investigated" />`,
      )}
    <//>`;
}

/**
 * @template Item
 * @param {{ title: string, path: string, href: string, none: string, line: (item: Item) => Children }} props
 */
function Brief({ title, path, href, none, line }) {
  /** @type {Loaded<Page<Item>>} */
  const list = useStored(`${path}&limit=${SHORT_LIST}`);
  return html`
    <${Card} title=${title} actions=${seeAll(list, href, title.toLowerCase())}>
      ${shown(list, ({ items }) =>
        items.length > 0
          ? html`<ul class="brief">${items.map((item) => html`<li>${line(item)}</li>`)}</ul>`
          : html`<p class="quiet">${none}</p>`,
      )}
    <//>`;
}

/** @param {string} id @param {Children} about @param {Children} mark */
const line = (id, about, mark) =>
  html`<div class="grows">${twoLines(html`<a href=${assetLink(id)}>${id}</a>`, about)}</div>${mark}`;

/** @param {Alarm} alarm */
const alarmLine = (alarm) =>
  line(
    alarm.asset,
    joined(subject(alarm), fromNow(alarm.raised_at), !alarm.active && "ended"),
    badge(alarm),
  );

/** @param {Asset} asset */
function dueLine(asset) {
  const [due] = soonestDue(asset);
  return line(
    asset.id,
    joined(unusualPlace(due), `Due ${fromNow(due.resample_by)}`),
    due.overdue && tag("overdue", "error"),
  );
}

/** @param {Asset} asset */
const doubtLine = ({ id, condition }) =>
  line(
    id,
    `Last sample ${fromNow(condition?.last_sampled_at)}`,
    tag(named(words.qualities, condition?.quality), "warning"),
  );

function Lists() {
  const due = { in_service: true, due_before: isoDay(31), sort: "resample_by" };
  const doubted = { in_service: true, quality: ["stale", "suspect"] };
  return html`
    <div class="overview">
      <${Attention} />
      <div class="stack">
        <${Brief} title="Alarms to acknowledge" path="v1/alarms?state=open" href="#/alarms" none="None." line=${alarmLine} />
        <${Brief} title="Samples due" path=${withQuery("v1/assets", due)} href="#/sampling"
          none="None in the next 30 days." line=${dueLine} />
        <${Brief} title="Data in doubt" path=${withQuery("v1/assets", doubted)} href=${link("/fleet", doubted)}
          none="No monitor is silent, and no channel has failed." line=${doubtLine} />
      </div>
    </div>`;
}

export function OverviewScreen() {
  /** @type {Loaded<Summary>} */
  const summary = useStored("v1/summary");
  const total = summary.data?.total;
  return html`
    <${Heading} title="Overview" about=${total ? count(total, "transformer") : null}>
      ${Boolean(total) && html`<${DialogButton} icon="file-text" dialog=${FleetReport}>Fleet report<//>`}
    <//>
    <${DeliveryNotice} />
    ${shown(summary, (found) =>
      found.total > 0
        ? html`<${Tiles} counts=${found.priority} /><${Lists} />${demonstrationNotice(found)}`
        : html`<${EmptyFleet} />`,
    )}`;
}
