// The fleet, worst first.

import { call, json, query } from "./api.js";
import { button, download, h, show, table } from "./dom.js";
import { PRIORITIES, badge, day, mainReason, tag } from "./words.js";

function row({ id, name, location, demo, condition }) {
  return [
    badge(condition?.priority),
    h("span", {}, h("a", { href: `#/asset/${encodeURIComponent(id)}` }, id), demo && tag("made up"), h("small", {}, [name, location].filter(Boolean).join(" · "))),
    condition?.description ?? "No samples yet",
    condition && (mainReason(condition.status) || condition.warnings[0]?.message),
    h("span", {}, h("time", {}, day(condition?.last_sampled_at)), " ", condition?.stale && tag("stale monitor")),
  ];
}

export function fleetPage() {
  const [list, notice] = [h("div"), h("div", { role: "status" })];
  const demo = (method) => () => show(notice, () => call("v1/demo", { method }).then(load));

  async function rows(shown, path) {
    const filtered = query(new FormData(filters)) !== "?";
    const [page, madeUp] = await Promise.all([json(path), json("v1/assets?demo=true&limit=1")]);
    const items = [...shown, ...page.items];
    if (!items.length && filtered) return h("p", { class: "card" }, "No transformer matches.");
    if (!items.length) {
      return h(
        "div", { class: "card" },
        h("p", {}, "The fleet is empty. Post samples to the API, or ", h("a", { href: "#/" }, "drop a file"), " and add it."),
        button("Show a made-up demonstration fleet", demo("PUT"), "primary"),
      );
    }
    const more = async () => {
      await show(list, () => rows(items, page.next.slice(1)));
      list.querySelectorAll("tbody a")[items.length]?.focus();
    };
    return [
      madeUp.total > 0 && h("p", { class: "note actions" }, "Transformers marked “made up” are a demonstration.", button("Remove them", demo("DELETE"))),
      h(
        "div", { class: "card" },
        table(["Priority", "Transformer", "Verdict", "Why", "Last sample"], items.map(row), "stacks"),
        h("p", { class: "actions hint", role: "status" }, `${items.length} of ${page.total}`, page.next && button("Show more", more)),
      ),
    ];
  }

  function load(event) {
    event?.preventDefault?.();
    show(list, () => rows([], `v1/assets${query(new FormData(filters))}`));
  }

  const save = async () => download(new Blob(["\ufeff", await (await call("v1/export")).blob()]), "faultgas.csv");
  const filters = h(
    "form", { class: "actions filters", role: "search", oninput: load, onsubmit: load },
    h("label", {}, "Search", h("input", { name: "q", type: "search", placeholder: "Id, name or location" })),
    h("label", {}, "Priority", h("select", { name: "priority" }, h("option", { value: "" }, "Any"), Object.entries(PRIORITIES).map(([value, [, word]]) => h("option", { value }, word)))),
    button("Export all as CSV", () => show(notice, save)),
  );
  load();
  return [h("h1", {}, "Fleet"), filters, notice, list];
}
