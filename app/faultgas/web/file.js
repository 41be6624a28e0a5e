// A dropped file: its rows worst first, a download with the results, and import into the fleet.

import { call, json, query } from "./api.js";
import { button, card, download, h, show, table } from "./dom.js";
import { verdict } from "./verdict.js";
import { PRIORITIES, badge, day, mainReason } from "./words.js";

const SHOWN = 100;
const ORDER = [...Object.keys(PRIORITIES), null];

const place = ({ sheet, row }) => (sheet ? `${sheet}, ${row}` : `${row}`);
const first = (rows) => rows.length > SHOWN && h("p", { class: "hint" }, `The first ${SHOWN} of ${rows.length}.`);

async function report(file, options) {
  const post = { method: "POST", body: file };
  const { results, columns, skipped_rows, notes } = await json(`v1/diagnose/file${options}`, post);
  const bad = results.filter((row) => row.error);
  const good = results.filter((row) => !row.error).sort((a, b) => ORDER.indexOf(a.priority) - ORDER.indexOf(b.priority));
  const [outcome, detail] = [h("div", { role: "status" }), h("div", { tabindex: -1 })];

  const save = async () => {
    const response = await call(`v1/diagnose/file${options}`, { ...post, headers: { Accept: "text/csv" } });
    download(new Blob(["\ufeff", await response.blob()]), `${file.name.replace(/\.\w+$/, "")}-diagnosed.csv`);
  };
  const store = async () => {
    const { stored, duplicates, skipped } = await json(`v1/import${options}`, post);
    return [
      h("p", {}, `${stored} stored, ${duplicates} there already, ${skipped.length} skipped. `, h("a", { href: "#/fleet" }, "See the fleet")),
      skipped.length > 0 && table(["Row", "Why it was skipped"], skipped.slice(0, SHOWN).map((row) => [place(row), row.reason])),
      first(skipped),
    ];
  };
  const open = (row) => show(detail, () => verdict(row, row.sample)).then(() => detail.focus());
  const counts = ORDER.map((priority) => [priority, good.filter((row) => row.priority === priority).length]);
  const read = new Set(columns.filter((column) => column.field).map(({ header, field }) => `“${header}” as ${field}`));
  return [
    card(
      file.name,
      h("p", {}, `${good.length} diagnosed, ${bad.length} with errors, ${skipped_rows} skipped.`),
      h("p", { class: "actions" }, counts.filter(([, count]) => count).map(([priority, count]) => h("span", {}, badge(priority), ` ${count}`))),
      [`Read ${[...read].join(", ")}.`, ...notes].map((note) => h("p", { class: "hint" }, note)),
      h("p", { class: "actions" }, button("Download results", () => show(outcome, save)), button("Add to the fleet", () => show(outcome, store))),
      outcome,
    ),
    detail,
    bad.length > 0 && card("Rows with errors", table(["Row", "Cause"], bad.slice(0, SHOWN).map((row) => [place(row), row.error.detail])), first(bad)),
    good.length > 0 && card(
      "Rows, worst first",
      table(
        ["Row", "Asset", "Sampled", "Priority", "Verdict", "Why"],
        good.slice(0, SHOWN).map((row) => [button(`Row ${place(row)}`, () => open(row), "link"), row.asset, day(row.sample.sampled_at), badge(row.priority), row.description, mainReason(row.status)]),
        "stacks",
      ),
      first(good),
    ),
  ];
}

export function fileForm(present) {
  const picker = h("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx" });
  const choice = (name, label, options) =>
    h("label", {}, label, h("select", { name }, Object.entries({ "": "As the file shows", ...options }).map(([value, text]) => h("option", { value }, text))));
  function read(event) {
    event.preventDefault();
    const [file] = picker.files;
    const options = [...new FormData(form)].flatMap(([name, value]) => value.split("\n").map((line) => [name, line.trim()]));
    if (file) present(() => report(file, query(options)));
  }
  const form = h(
    "form",
    {
      class: "card drop",
      onchange: read,
      onsubmit: read,
      ondragover: (event) => event.preventDefault(),
      ondrop(event) {
        picker.files = event.dataTransfer.files;
        read(event);
      },
    },
    h("h2", {}, "Or drop a file here"),
    h("label", {}, "CSV or XLSX, as it was saved", picker),
    h(
      "details", {}, h("summary", {}, "Reading options"),
      h("label", {}, "Transformer, if no column names it", h("input", { name: "asset" })),
      choice("source", "Source", { lab: "Laboratory", monitor: "Online monitor" }),
      choice("dates", "Dates", { dmy: "Day first", mdy: "Month first", ymd: "Year first" }),
      choice("decimal", "Decimal mark", { point: "Point: 1,234.5", comma: "Comma: 1.234,5" }),
      h("label", {}, "Columns, one a line, such as Hidrogen=h2", h("textarea", { name: "map", rows: 2 })),
    ),
  );
  return form;
}
