import { withQuery } from "../core/api.js";
import { useStored } from "../core/data.js";
import { html } from "../core/html.js";
import { Empty, shown } from "./notice.js";
import { Pager, pageInUrl, table } from "./table.js";

/**
 * One of the service's lists, a page at a time.
 * @template Row
 * @param {{ label: string, path: string, query?: import("../core/api.js").Query, none: Children,
 *   columns: Columns<Row> | ((rows: Row[]) => Columns<Row>),
 *   options?: import("./table.js").TableOptions<Row> }} props
 */
export function StoredList({ label, path, query, columns, none, options = { stacks: true } }) {
  const page = pageInUrl();
  /** @type {Loaded<Page<Row>>} */
  const list = useStored(withQuery(path, { ...query, ...page }));
  /** @param {Page<Row>} found */
  const draw = ({ items, total }) => html`
    ${
      total > 0
        ? table(label, Array.isArray(columns) ? columns : columns(items), items, options)
        : typeof none === "string"
          ? html`<${Empty} icon="search" title=${none} />`
          : none
    }
    <${Pager} total=${total} offset=${page.offset} />`;
  return shown(list, draw, { steady: true });
}
