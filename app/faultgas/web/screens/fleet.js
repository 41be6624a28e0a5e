// Every transformer: searched, filtered, sorted and paged by the service.

import { download } from "../core/api.js";
import { useSettled, useStored } from "../core/data.js";
import { count, isoDay } from "../core/format.js";
import { html } from "../core/html.js";
import { route } from "../core/route.js";
import { may, words } from "../core/session.js";
import { AddAsset } from "../forms/asset.js";
import { FleetReport } from "../forms/report.js";
import { DialogButton, LinkButton, WorkButton } from "../ui/button.js";
import { Card, Heading, UrlField } from "../ui/layout.js";
import { Empty } from "../ui/notice.js";
import { StoredList } from "../ui/stored-list.js";
import { orderInUrl } from "../ui/table.js";
import { ASSET_COLUMNS } from "./asset-columns.js";
import { demonstrationNotice, EmptyFleet } from "./fleet-notices.js";

const FILTERS = ["priority", "fault", "quality", "in_service", "overdue"];

/**
 * A page of transformers, in the URL's order and with its search.
 * @param {{ label: string, filters: import("../core/api.js").Query, order: import("../ui/table.js").Order,
 *   columns: Columns<Asset>, none: Children, selection?: unknown }} props
 */
export function AssetList({ label, filters, order, columns, none, selection }) {
  const q = useSettled(route.value.params.get("q")?.trim());
  const query = { ...filters, q, sort: order.sort, order: order.falling ? "desc" : "asc" };
  const options = { order, key: (/** @type {Asset} */ asset) => asset.id };
  return html`<${StoredList} label=${label} path="v1/assets" query=${query} columns=${columns} options=${options} none=${none} selection=${selection} />`;
}

export const SearchField = () =>
  html`<${UrlField} name="q" label="Search" type="search" placeholder="Id, name or location" wide />`;

function Fleet() {
  const filters = Object.fromEntries(
    FILTERS.map((name) => [name, route.value.params.getAll(name)]),
  );
  const any = { "": "Any" };
  const none = html`
    <${Empty} icon="search" title="No transformer matches"><${LinkButton} href="#/fleet">Clear the filters<//><//>`;
  return html`
    <${Card}>
      <div class="filters" role="search">
        <${SearchField} />
        <${UrlField} name="priority" label="Priority" choices=${{ ...any, ...words.priorities }} />
        <${UrlField} name="fault" label="Fault" choices=${{ ...any, ...words.faults }} />
        <${UrlField} name="quality" label="Data" choices=${{ ...any, ...words.qualities }} />
        <${UrlField} name="in_service" label="Service" choices=${{ ...any, true: "In service", false: "Out of service" }} />
      </div>
      <${AssetList} label="Transformers" filters=${filters} order=${orderInUrl("priority", false)}
        columns=${Object.values(ASSET_COLUMNS)} none=${none} />
    <//>`;
}

export function FleetScreen() {
  /** @type {Loaded<Summary>} */
  const { data } = useStored("v1/summary");
  return html`
    <${Heading} title="Fleet" about=${data ? count(data.total, "transformer") : "\u00a0"}>
      <${WorkButton} icon="download" work=${() => download(`faultgas-${isoDay()}.csv`, "v1/export")}>Export<//>
      <${DialogButton} icon="file-text" dialog=${FleetReport}>Report<//>
      ${may("engineer") && html`<${DialogButton} class="primary" icon="plus" dialog=${AddAsset}><span>Add<span class="roomy"> a transformer</span></span><//>`}
    <//>
    ${data?.total === 0 ? html`<${EmptyFleet} />` : html`<${Fleet} />`}
    ${data && demonstrationNotice(data)}`;
}
