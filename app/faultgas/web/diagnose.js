// The first page: type a sample, or drop a file.

import { json } from "./api.js";
import { button, h, show } from "./dom.js";
import { fileForm } from "./file.js";
import { verdict } from "./verdict.js";
import { GASES, KEY_GASES } from "./words.js";

const EXAMPLE = { h2: 420, ch4: 95, c2h6: 18, c2h4: 140, c2h2: 260 };

const field = (name, label, hint) =>
  h("label", {}, label, " ", h("small", {}, hint), h("input", { name, autocomplete: "off" }));

/** "3,5" can only be a decimal. "1,234" could be either, so it is left for the service to refuse. */
const typed = (text) => text.trim().replace(/^(<? ?(?:0(?=,)|\d+(?=,(?!\d{3}$)))),(\d+)$/, "$1.$2");

export function diagnosePage() {
  const result = h("div", { class: "result", tabindex: -1, "aria-label": "Result" });
  const present = (build) => show(result, build).then(() => result.focus());
  const gasFields = (names) => names.map((gas) => field(gas, ...GASES[gas]));
  const form = h(
    "form",
    {
      class: "card",
      onsubmit(event) {
        event.preventDefault();
        const sample = Object.fromEntries([...new FormData(form)].map(([name, text]) => [name, typed(text) || null]));
        present(async () => verdict(await json("v1/diagnose", { method: "POST", body: JSON.stringify(sample) }), sample));
      },
    },
    h("h2", {}, "Type the gases in ppm"),
    h("div", { class: "fields" }, gasFields(KEY_GASES)),
    h("details", {}, h("summary", {}, "More gases and age"), h("div", { class: "fields" }, gasFields(["co", "co2", "o2", "n2"]), field("age_years", "Age", "years"))),
    h(
      "p", { class: "actions" },
      h("button", { class: "primary" }, "Diagnose"),
      button("Try an example", () => {
        form.reset();
        for (const [gas, ppm] of Object.entries(EXAMPLE)) form[gas].value = ppm;
        form.requestSubmit();
      }),
      h("span", { class: "hint" }, "Write <0.5 or ND below detection. Leave blank if not measured."),
    ),
  );
  return [h("h1", { class: "unseen" }, "Diagnose"), h("div", { class: "columns entry" }, form, fileForm(present)), result];
}
