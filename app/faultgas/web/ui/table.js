// Tables that sort and page, with their order and their page in the URL.

import { amount } from "../core/format.js";
import { html } from "../core/html.js";
import { amend, route } from "../core/route.js";
import { Button } from "./button.js";
import { Icon } from "./icon.js";

export const PAGE_SIZE = 50;

/**
 * @template Row
 * @typedef {object} TableColumn
 * @property {Children} title
 * @property {string} [name] For a phone to label a cell with, where the title is not plain text.
 * @property {(row: Row) => Children} cell
 * @property {string} [sort] The name that it sorts by.
 * @property {boolean} [falling] Whether the first click puts the highest first.
 * @property {string} [look] Its classes in tables.css.
 */
/** @typedef {{ sort: string, falling: boolean }} Order */

/**
 * @template Row
 * @typedef {{ order?: Order, stacks?: boolean, key?: (row: Row) => unknown, look?: (row: Row) => unknown }} TableOptions
 */

/** The order that the URL asks for. @param {string} sort The default. @returns {Order} */
export function orderInUrl(sort, falling = true) {
  const { params } = route.value;
  const asked = params.get("sort");
  return asked ? { sort: asked, falling: params.get("order") === "desc" } : { sort, falling };
}

/** The rows that the URL's page asks for. */
export function pageInUrl() {
  const page = Math.max(1, Math.floor(Number(route.value.params.get("page"))) || 1);
  return { offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE };
}

/** @template Row @param {TableColumn<Row>} column @param {Order} [order] */
function heading({ title, sort, falling = false, look }, order) {
  if (!sort || !order) return html`<th scope="col" class=${look}>${title}</th>`;
  const current = order.sort === sort;
  const next = (current ? !order.falling : falling) ? "desc" : "asc";
  return html`
    <th scope="col" class=${`sorts ${look ?? ""}`} aria-sort=${current ? (order.falling ? "descending" : "ascending") : null}>
      <button type="button" onClick=${() => amend({ sort, order: next, page: null })}>
        ${title}<${Icon} name=${(current ? order.falling : falling) ? "arrow-down" : "arrow-up"} />
      </button>
    </th>`;
}

/**
 * With `stacks`, each row is a card on a narrow screen; otherwise a wide table scrolls sideways.
 * @template Row
 * @param {string} label
 * @param {(TableColumn<Row> | false)[]} wanted
 * @param {Row[]} rows
 * @param {TableOptions<Row>} [options]
 */
export function table(label, wanted, rows, { order, stacks, key, look } = {}) {
  const columns = wanted.filter((column) => column !== false);
  return html`
    <div class=${stacks ? "table stacks" : "table"} role="group" aria-label=${label} tabindex="0">
      <table>
        <thead><tr>${columns.map((column) => heading(column, order))}</tr></thead>
        <tbody>
          ${rows.map(
            (row, index) => html`
            <tr key=${key?.(row) ?? index} class=${look?.(row) || null}>
              ${columns.map(
                ({ title, name, cell, look }) => html`
                <td class=${look} data-title=${typeof title === "string" ? title : name}>${cell(row)}</td>`,
              )}
            </tr>`,
          )}
        </tbody>
      </table>
    </div>`;
}

/** `onPage` is for a list whose page is not in the URL.
 * @param {{ total: number, offset: number, onPage?: (page: number) => void }} props */
export function Pager({
  total,
  offset,
  onPage = (page) => amend({ page: page > 1 ? page : null }),
}) {
  const [page, pages] = [offset / PAGE_SIZE + 1, Math.max(1, Math.ceil(total / PAGE_SIZE))];
  if (pages === 1 && page === 1) return null;
  /** @param {Event} event @param {number} wanted */
  const turn = (event, wanted) => {
    const card = /** @type {Element} */ (event.currentTarget).closest(".card");
    if (card && card.getBoundingClientRect().top < 0) card.scrollIntoView();
    onPage(Math.min(pages, Math.max(1, Math.floor(wanted) || 1)));
  };
  /** @param {number} wanted */
  const to = (wanted) => (/** @type {Event} */ event) => turn(event, wanted);
  /** @param {Event & { currentTarget: HTMLInputElement }} event */
  const typed = (event) => turn(event, event.currentTarget.valueAsNumber);
  const last = Math.min(total, offset + PAGE_SIZE);
  return html`
    <div class="pager">
      <span class="grows" role="status">${offset < total ? `${amount(offset + 1)}–${amount(last)}` : "None"} of ${amount(total)}</span>
      <${Button} icon="chevron-left" aria-label="Previous page" disabled=${page === 1} onClick=${to(page - 1)} />
      <label>Page <input key=${page} type="number" min="1" max=${pages} defaultValue=${page} onChange=${typed} /> of ${pages}</label>
      <${Button} icon="chevron-right" aria-label="Next page" disabled=${page >= pages} onClick=${to(page + 1)} />
    </div>`;
}

/** A cell's text, with a quieter line under it. @param {Children} first @param {Children} second */
export const twoLines = (first, second) =>
  html`<div>${first}${second && html`<small>${second}</small>`}</div>`;
