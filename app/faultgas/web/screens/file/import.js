// An import: what will go where, then the storing, then a way back.

import { useState } from "preact/hooks";
import { json, withProgress, withQuery } from "../../core/api.js";
import { useAction, useLoad, useSettled, useStore } from "../../core/data.js";
import { amount, count, day } from "../../core/format.js";
import { html } from "../../core/html.js";
import { assetLink, route } from "../../core/route.js";
import { inWords } from "../../core/session.js";
import { tag } from "../../ui/badge.js";
import { Button, LinkButton } from "../../ui/button.js";
import { Dialog } from "../../ui/dialog.js";
import { Facts } from "../../ui/layout.js";
import { Notice, Waiting } from "../../ui/notice.js";
import { PAGE_SIZE, Pager, table, twoLines } from "../../ui/table.js";
import { undoButton } from "../records.js";
import { AssetField, optionsInUrl, Question } from "./options.js";
import { rowName } from "./rows.js";

/** @template Row @param {{ label: string, columns: Columns<Row>, rows: Row[] }} props */
function Paged({ label, columns, rows }) {
  const [page, setPage] = useState(1);
  const offset = (page - 1) * PAGE_SIZE;
  return html`
    ${table(label, columns, rows.slice(offset, offset + PAGE_SIZE))}
    <${Pager} total=${rows.length} offset=${offset} onPage=${setPage} />`;
}

/** @type {Columns<ImportReport["assets"][number]>} */
const DESTINATIONS = [
  {
    title: "Goes to",
    look: "lead",
    cell(asset) {
      const others = asset.matched.filter((spelling) => spelling !== asset.id);
      const name = html`<div class="row"><strong>${asset.id}</strong>${asset.new ? tag("new", "info") : tag("in the fleet")}</div>`;
      return twoLines(name, others.length > 0 && `In the file as ${others.join(", ")}`);
    },
  },
  { title: "New samples", look: "number", cell: ({ stored }) => amount(stored) },
  { title: "Stored already", look: "number", cell: ({ duplicates }) => amount(duplicates) },
  { title: "From", look: "tight", cell: ({ first }) => day(first) },
  { title: "To", look: "tight", cell: ({ last }) => day(last) },
];

/** @type {Columns<ImportReport["skipped"][number]>} */
const LEFT_OUT = [
  { title: "Row", look: "tight", cell: rowName },
  { title: "Why", cell: ({ reason }) => inWords(reason) },
];

/** @param {ImportReport} report */
const plan = ({ stored, events, duplicates, skipped, assets, messages }) => html`
  <${Facts} facts=${[
    ["New samples", amount(stored)],
    [
      "Transformers",
      `${amount(assets.length)}, of which ${amount(assets.filter((asset) => asset.new).length)} new`,
    ],
    ["New events", events > 0 && amount(events)],
    ["Stored already", amount(duplicates)],
    ["Rows left out", amount(skipped.length)],
  ]} />
  ${messages.filter(({ choices }) => choices.length > 0).map((message) => html`<${Question} message=${message} />`)}
  ${
    skipped.length > 0 &&
    html`
    <details>
      <summary>Why ${count(skipped.length, "row is", "rows are")} left out</summary>
      <div class="stack"><${Paged} label="Rows left out" columns=${LEFT_OUT} rows=${skipped} /></div>
    </details>`
  }
  ${assets.length > 0 && html`<${Paged} label="What goes where" columns=${DESTINATIONS} rows=${assets} />`}`;

/** @param {ImportReport} report */
const whatAndWhere = ({ stored, assets }) =>
  `${count(stored, "sample")} in ${assets.length === 1 ? assets[0].id : count(assets.filter((asset) => asset.stored > 0).length, "transformer")}`;

/** The bar moves by itself while the file is being read, and again while it is being written.
 * @param {number} share Of the rows, those that have been diagnosed. */
const progress = (share) =>
  share > 0 && share < 1
    ? html`Diagnosing<progress key="known" aria-label="Progress" value=${share} />`
    : html`${share > 0 ? "Saving" : "Reading"}<progress key="unknown" aria-label="Progress" />`;

/** @param {ImportReport} report @param {string} name */
function finished(report, name) {
  const only = report.assets.length === 1 && report.assets[0].id;
  const undo = report.id !== null && undoButton({ ...report, name });
  // Neither button is where Store was, so the second click of a double click meets nothing.
  return html`
    <div role="status"><${Notice} tone="done" action=${undo}>Stored ${whatAndWhere(report)}.<//></div>
    <p class="quiet">It can be undone later too, under Records.</p>
    <div><${LinkButton} class="primary" href=${only ? assetLink(only) : "#/"}>See ${only || "what needs attention"}<//></div>`;
}

/** `named` is whether the file has a column of transformers. @param {{ file: File, named: boolean, close: () => void }} props */
export function ImportDialog({ file, named, close }) {
  useStore(route);
  const path = withQuery("v1/import", { ...optionsInUrl(), name: file.name });
  const post = { method: "POST", body: file };
  const [done, setDone] = useState(/** @type {ImportReport | null} */ (null));
  const [share, setShare] = useState(0);
  const { run, busy, error } = useAction();
  // There is a button to store only while the preview is of the very request that it sends.
  /** @type {Loaded<ImportReport>} */
  const preview = useLoad(useSettled(path) === path ? path : null, (signal) =>
    json(`${path}&preview=true`, { ...post, signal }),
  );
  const [planned, failure] = [preview.data, error ?? preview.error];
  const store = () =>
    run(async () => {
      setShare(0);
      setDone(await withProgress(path, post, setShare));
    });
  const asking = () => html`
    ${!named && html`<fieldset class="fields" disabled=${busy}><${AssetField} /></fieldset>`}
    ${planned && html`<fieldset class="stack" disabled=${busy}>${plan(planned)}</fieldset>`}
    ${!planned && !failure && html`<${Waiting}>Working out what would go where…<//>`}
    ${
      failure &&
      (failure.problem.message
        ? html`<${Question} message=${failure.problem.message} tone="warning" />`
        : html`<${Notice} tone="error">${failure.message}<//>`)
    }
    ${
      failure?.problem.message &&
      html`
      <p class="hint">Each row needs a transformer and a date. If a column holds them, cancel and pick it under “Columns and options”.</p>`
    }
    <div class="dialog-foot">
      <div class="grows" role="status">${busy && progress(share)}</div>
      <${Button} disabled=${busy} onClick=${close}>Cancel<//>
      ${
        planned &&
        html`
        <${Button} class="primary" busy=${busy} disabled=${planned.stored + planned.events === 0} onClick=${store}>
          ${planned.stored + planned.events > 0 ? `Store ${whatAndWhere(planned)}` : "Nothing new to store"}
        <//>`
      }
    </div>`;
  return html`
    <${Dialog} title="Add to the fleet" about=${file.name} size="wide" locked=${busy} close=${close}>
      <div class="dialog-body">${done ? finished(done, file.name) : asking()}</div>
    <//>`;
}
