// A file's rows, a page at a time, and one row's whole diagnosis.

import { useMemo } from "preact/hooks";
import { json, withQuery } from "../../core/api.js";
import { useLoad, useSettled } from "../../core/data.js";
import { amount, joined, moment } from "../../core/format.js";
import { html } from "../../core/html.js";
import { amend, linkWith, route } from "../../core/route.js";
import { inWords, unusualPlace, words } from "../../core/session.js";
import { badge, concern, described, formula, tag } from "../../ui/badge.js";
import { Dialog } from "../../ui/dialog.js";
import { Card, Tabs, UrlField } from "../../ui/layout.js";
import { Empty, shown } from "../../ui/notice.js";
import { orderInUrl, Pager, pageInUrl, table, twoLines } from "../../ui/table.js";
import { Grounds } from "../../verdict/grounds.js";
import { Headline } from "../../verdict/headline.js";
import { Readings } from "../../verdict/sample.js";
import { optionsInUrl, Question } from "./options.js";
import { KINDS, kindOf, latestOf, sorted } from "./order.js";

/** @param {{ row: number, sheet?: string | null }} place */
export const rowName = ({ row, sheet }) => (sheet ? `${sheet}, row ${row}` : `Row ${row}`);

/** @param {FileRow} row */
function outcome(row) {
  const { error } = row;
  if (!error) return twoLines(described(row), concern(row));
  return error.message?.choices.length
    ? html`<${Question} message=${error.message} />`
    : inWords(error.message?.cause ?? error.detail);
}

/** @param {FileRow[]} results @returns {Columns<FileRow>} */
const columnsFor = (results) => [
  {
    title: "Priority",
    sort: "priority",
    falling: true,
    look: "tight mark",
    cell: (row) =>
      row.error
        ? tag(row.skipped ? "Skipped" : "Not read", row.skipped ? "unknown" : "error")
        : badge(row),
  },
  {
    title: "Row",
    sort: "row",
    look: "tight",
    cell: (row) =>
      row.error
        ? rowName(row)
        : html`<a href=${linkWith({ row: row.row, on: row.sheet })}>${rowName(row)}</a>`,
  },
  results.some(({ asset }) => asset) && {
    title: "Transformer",
    sort: "asset",
    look: "lead",
    cell: ({ asset, sample }) => twoLines(asset, sample && unusualPlace(sample)),
  },
  results.some(({ sample }) => sample?.sampled_at) && {
    title: "Sampled",
    sort: "sampled_at",
    falling: true,
    look: "tight",
    cell: ({ sample }) => moment(sample?.sampled_at),
  },
  { title: "Verdict", look: "long", cell: outcome },
  ...words.key_gases.map((gas) => ({
    title: formula(gas),
    name: words.quantities[gas].symbol,
    sort: gas,
    falling: true,
    look: "number value",
    cell: (/** @type {FileRow} */ row) => amount(row.sample?.[gas]),
  })),
];

/** @param {{ file: File, row: FileRow }} props */
function RowDialog({ file, row }) {
  const path = withQuery("v1/diagnose/file", {
    ...optionsInUrl(),
    row: row.row,
    row_sheet: row.sheet,
  });
  /** @type {Loaded<{ results: Diagnosis[] }>} */
  const answer = useLoad(path, (signal) => json(path, { method: "POST", body: file, signal }));
  const sample = row.sample ?? {};
  return html`
    <${Dialog} size="full" title=${joined(rowName(row), row.asset, unusualPlace(sample), moment(sample.sampled_at))}
      about=${file.name} close=${() => amend({ row: null, on: null })}>
      <div class="dialog-body">
        ${!answer.data && html`<${Card} title=${described(row)} about=${concern(row)} actions=${badge(row)}><${Readings} sample=${sample} /><//>`}
        ${shown(
          answer,
          ({ results: [diagnosis] }) => html`
          <${Headline} diagnosis=${diagnosis} /><${Grounds} diagnosis=${diagnosis} sample=${sample} />`,
        )}
      </div>
    <//>`;
}

/** @param {{ file: File, results: FileRow[] }} props */
export function Rows({ file, results }) {
  const { params } = route.value;
  const [show, only, order] = [
    params.get("show") ?? "",
    params.get("only"),
    orderInUrl("priority"),
  ];
  const search = useSettled((params.get("q") ?? "").trim().toLowerCase());
  const columns = useMemo(() => columnsFor(results), [results]);
  const found = useMemo(
    () =>
      (only ? latestOf(results) : results).filter(
        (row) => !search || `${row.row}` === search || row.asset?.toLowerCase().includes(search),
      ),
    [results, only, search],
  );
  const groups = useMemo(
    () =>
      Object.fromEntries(KINDS.map((kind) => [kind, found.filter((row) => kindOf(row) === kind)])),
    [found],
  );
  const rows = useMemo(
    () => sorted(groups[show] ?? found, order),
    [groups, show, order.sort, order.falling],
  );
  const { offset, limit } = pageInUrl();
  const opened =
    params.has("row") &&
    results.find(
      (row) => `${row.row}` === params.get("row") && (row.sheet ?? null) === params.get("on"),
    );
  const tabs = Object.entries({
    "": "All",
    error: html`${tag("Not read", "error")}`,
    ...words.priorities,
    skipped: "Skipped",
  })
    .map(([name, title]) => ({
      name,
      title,
      href: linkWith({ show: name, page: null }),
      count: (groups[name] ?? found).length,
    }))
    .filter(({ name, count }) => count > 0 || name === show || name === "");
  return html`
    <${Card}>
      <${Tabs} label="Rows" tabs=${tabs} current=${show} />
      <div class="filters" role="search">
        <${UrlField} name="q" label="Search" type="search" placeholder="Transformer or row number" wide />
        <${UrlField} name="only" label="Show" choices=${{ "": "Every sample", latest: "Each unit's latest" }} />
      </div>
      ${
        rows.length > 0
          ? table("Rows", columns, rows.slice(offset, offset + limit), {
              order,
              stacks: true,
              key: rowName,
            })
          : html`<${Empty} icon="search" title="No row matches" />`
      }
      <${Pager} total=${rows.length} offset=${offset} />
    <//>
    ${opened && !opened.error && html`<${RowDialog} file=${file} row=${opened} />`}`;
}
