// One diagnosis, in words and pictures.

import { call, json, query } from "./api.js";
import { card, h, table } from "./dom.js";
import { diagram } from "./duval.js";
import { FAULTS, GASES, KEY_GASES, badge, percent, reason } from "./words.js";

const BRANCHES = { lstm: "LSTM", cnn: "MobileNet-V2", dbn: "Belief network", trees: "Trees", duval_triangle_1: "Duval Triangle 1", gas_level: "Gas level" };
const METHODS = {
  duval_triangle_4: "Duval Triangle 4", duval_triangle_5: "Duval Triangle 5", duval_pentagon_2: "Duval Pentagon 2",
  iec_ratios: "IEC 60599 ratios", rogers: "Rogers", doernenburg: "Doernenburg", key_gas: "Key gas", dlt_722: "DL/T 722",
};

function headline({ priority, fault, description, probabilities, candidates, status, warnings }) {
  const others = candidates.slice(1).map((name) => FAULTS[name]).join(" or ");
  return h(
    "section", { class: `card verdict ${priority ?? "unknown"}` },
    h("h2", {}, badge(priority), " ", description, fault && fault !== "normal" && ` (${fault})`),
    fault && h("p", {}, `This is ${percent(probabilities[fault])} likely.`, others && ` It could also be: ${others}.`),
    h("p", {}, priority === "urgent" && h("strong", {}, "Have an engineer look at this unit now. "), status.level && `IEEE status ${status.level}. `, status.action),
    status.reasons.length > 0 && h("ul", { class: "reasons" }, status.reasons.map((found) => h("li", {}, reason(found)))),
    warnings.map(({ message }) => h("p", { class: "note" }, h("strong", {}, "Note: "), message)),
  );
}

function bars({ fault, probabilities, uncertainty, conflict }) {
  const bar = (label, share, kind) =>
    h("li", { class: kind }, h("span", {}, label), h("span", { class: "track" }, h("span", { style: `width:${share * 100}%` })), h("span", {}, percent(share)));
  return card(
    "Probabilities",
    h("ul", { class: "bars" }, Object.entries(probabilities).map(([name, share]) => bar(FAULTS[name], share, name === fault ? "top" : null)), bar("Uncertainty", uncertainty, "doubt")),
    h("p", { class: "hint" }, `Uncertainty is evidence that points to no one class. The sources conflicted by ${percent(conflict)}.`),
  );
}

function votes({ branches }, image) {
  const rows = Object.entries(branches).map(([name, { probabilities, weight }]) => {
    const [top, share] = Object.entries(probabilities).reduce((a, b) => (b[1] > a[1] ? b : a));
    const vote = name === "gas_level" ? (top === "normal" ? "normal" : "some fault") : `${top}, ${percent(share)}`;
    return [BRANCHES[name] ?? name, vote, weight.toFixed(2)];
  });
  return card(
    "Each branch's vote",
    table(["Branch", "Vote", "Weight"], rows),
    image && h("figure", { class: "gas-image" }, h("img", { src: image, alt: "Five bars, one for each gas" }), h("figcaption", {}, `What MobileNet-V2 sees: ${KEY_GASES.map((gas) => GASES[gas][0]).join(", ")}`)),
  );
}

/** `gases` are the values that the diagnosis rests on, and `path` earlier points on the triangle. */
export async function verdict(diagnosis, gases, path = []) {
  const { methods, branches, fault } = diagnosis;
  const five = query(KEY_GASES.map((gas) => [gas, gases[gas]]));
  const [shapes, image] = await Promise.all([
    json(`v1/diagrams${five}`),
    branches.cnn && call(`v1/image${five}`).then((response) => response.blob()).then(URL.createObjectURL),
  ]);
  const answers = Object.entries(METHODS).filter(([name]) => methods[name]).map(([name, title]) => [title, methods[name] === "none" ? "no diagnosis" : methods[name].replace("_", " ")]);
  const healthy = fault === "normal" && h("p", { class: "hint" }, "These methods name a fault even for healthy oil. At this gas level their answer is not a finding.");
  return [
    headline(diagnosis),
    fault && h("div", { class: "columns" }, bars(diagnosis), votes(diagnosis, image)),
    (methods.duval_triangle_1 || methods.duval_pentagon_1) && card(
      "The standards' methods",
      healthy,
      h(
        "div", { class: "columns three" },
        diagram("triangle", shapes.triangle, shapes.position?.triangle, methods.duval_triangle_1, path),
        diagram("pentagon", shapes.pentagon, shapes.position?.pentagon, methods.duval_pentagon_1),
        answers.length > 0 && table(["Method", "Answer"], answers),
      ),
    ),
  ];
}
