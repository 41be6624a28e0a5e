// The laboratory samples that are due, soonest first.

import { isoDay } from "../core/format.js";
import { html } from "../core/html.js";
import { linkWith, route } from "../core/route.js";
import { may, placeName } from "../core/session.js";
import { TakeOutOfService } from "../forms/asset.js";
import { AddSample } from "../forms/sample.js";
import { Button, DialogButton } from "../ui/button.js";
import { Card, Heading, Tabs } from "../ui/layout.js";
import { Empty } from "../ui/notice.js";
import { orderInUrl } from "../ui/table.js";
import { ASSET_COLUMNS, soonestDue } from "./asset-columns.js";
import { AssetList, SearchField } from "./fleet.js";

/** @type {Record<string, { title: string, days: number }>} */
const PERIODS = {
  overdue: { title: "Overdue", days: -1 },
  week: { title: "In 7 days", days: 7 },
  month: { title: "In 30 days", days: 30 },
  quarter: { title: "In 90 days", days: 90 },
  year: { title: "In a year", days: 366 },
};

/** An imported history holds units that were scrapped long ago, and they are all overdue.
 * @type {import("../ui/stored-list.js").Selection<Asset>} */
const TO_RETIRE = {
  key: ({ id }) => id,
  name: ({ id }) => id,
  action: (assets) => html`
    <${DialogButton} class="small" disabled=${assets.length === 0} dialog=${TakeOutOfService} props=${{ ids: assets.map(({ id }) => id) }}>
      Mark ${assets.length} as out of service
    <//>`,
};

export function SamplingScreen() {
  const asked = route.value.params.get("due") ?? "";
  const current = asked in PERIODS ? asked : "month";
  const before = isoDay(PERIODS[current].days + 1);
  /** @param {Asset} asset */
  const due = (asset) => soonestDue(asset).filter(({ resample_by }) => `${resample_by}` < before);
  /** @param {Asset} asset */
  function enter(asset) {
    const { compartment, position } = due(asset)[0] ?? { compartment: "main_tank" };
    const props = { asset: asset.id, initial: { compartment, position } };
    return html`<${DialogButton} class="small" icon="plus" dialog=${AddSample} props=${props}>Enter result<//>`;
  }
  const { next, id, location, priority, last } = ASSET_COLUMNS;
  const columns = [
    { ...next, title: "Due" },
    id,
    location,
    {
      title: "To sample",
      look: "labelled",
      cell: (/** @type {Asset} */ asset) => due(asset).map(placeName).join(", "),
    },
    priority,
    last,
    may("gateway") && {
      title: html`<span class="unseen">Actions</span>`,
      look: "tight controls",
      cell: enter,
    },
  ];
  const tabs = Object.entries(PERIODS).map(([name, { title }]) => ({
    name,
    title,
    href: linkWith({ due: name, page: null }),
  }));
  return html`
    <${Heading} title="Sampling" about="The laboratory samples that are due on transformers in service">
      <${Button} class="roomy" icon="printer" onClick=${() => print()}>Print this page<//>
    <//>
    <${Tabs} label="Due" tabs=${tabs} current=${current} />
    <${Card}>
      <div class="filters" role="search"><${SearchField} /></div>
      <${AssetList} label="Samples due" filters=${{ in_service: true, due_before: before }} order=${orderInUrl("resample_by", false)}
        selection=${may("engineer") && TO_RETIRE} columns=${columns} none=${html`<${Empty} icon="calendar-clock" title="No sample is due" />`} />
    <//>`;
}
