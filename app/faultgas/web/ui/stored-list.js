// One of the service's lists, a page at a time.

import { useState } from "preact/hooks";
import { withQuery } from "../core/api.js";
import { useStored } from "../core/data.js";
import { html } from "../core/html.js";
import { Empty, shown } from "./notice.js";
import { Pager, pageInUrl, table } from "./table.js";

/**
 * For acting on several rows at once. A row whose `key` changes is no longer selected.
 * @template Row
 * @typedef {{ key: (row: Row) => string, name: (row: Row) => string, action: (chosen: Row[]) => Children }} Selection
 */

/**
 * Only rows that are in sight can be selected, so nothing is done to one unseen.
 * @template Row
 * @param {{ rows: Row[], selection: Selection<Row>, draw: (boxes: Columns<Row>[number]) => Children }} props
 */
function Selectable({ rows, selection: { key, name, action }, draw }) {
  const [ticked, setTicked] = useState(/** @type {string[]} */ ([]));
  const chosen = rows.filter((row) => ticked.includes(key(row)));
  const all = chosen.length === rows.length;
  /** @param {Row} row */
  function box(row) {
    const toggle = () =>
      setTicked(rows.filter((other) => chosen.includes(other) !== (other === row)).map(key));
    return html`<input type="checkbox" aria-label=${`Select ${name(row)}`} checked=${chosen.includes(row)} onChange=${toggle} />`;
  }
  return html`
    <div class="row actions">
      <label class="row grows">
        <input type="checkbox" checked=${all} onChange=${() => setTicked(all ? [] : rows.map(key))} />Select these ${rows.length}
      </label>
      ${action(chosen)}
    </div>
    ${draw({ title: html`<span class="unseen">Select</span>`, look: "tight select controls", cell: box })}`;
}

/**
 * @template Row
 * @param {{ label: string, path: string, query?: import("../core/api.js").Query, none: Children,
 *   columns: Columns<Row> | ((rows: Row[]) => Columns<Row>), selection?: Selection<Row> | false,
 *   options?: import("./table.js").TableOptions<Row> }} props
 */
export function StoredList({ label, path, query, columns, none, selection, options }) {
  const page = pageInUrl();
  /** @type {Loaded<Page<Row>>} */
  const list = useStored(withQuery(path, { ...query, ...page }));
  /** @param {Row[]} rows */
  function listed(rows) {
    /** @param {Columns<Row>[number]} boxes */
    const draw = (boxes) =>
      table(label, [boxes, ...(Array.isArray(columns) ? columns : columns(rows))], rows, {
        stacks: true,
        ...options,
      });
    return selection && rows.length > 1
      ? html`<${Selectable} rows=${rows} selection=${selection} draw=${draw} />`
      : draw(false);
  }
  const nothing = typeof none === "string" ? html`<${Empty} icon="search" title=${none} />` : none;
  /** @param {Page<Row>} found */
  const draw = ({ items, total }) =>
    html`${total > 0 ? listed(items) : nothing}<${Pager} total=${total} offset=${page.offset} />`;
  return shown(list, draw, { steady: true });
}
