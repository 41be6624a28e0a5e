// How sure the model is, and what each of its branches says.

import { useEffect } from "preact/hooks";
import { call, withQuery } from "../core/api.js";
import { useLoad } from "../core/data.js";
import { percent } from "../core/format.js";
import { html } from "../core/html.js";
import { named, words } from "../core/session.js";
import { Card } from "../ui/layout.js";
import { table } from "../ui/table.js";

/** @param {SampleFields} sample */
export const keyGases = (sample) =>
  Object.fromEntries(words.key_gases.map((gas) => [gas, sample[gas]]));

/** @param {{ diagnosis: Diagnosis }} props */
export function Probabilities({ diagnosis: { fault, probabilities, uncertainty } }) {
  return html`
    <${Card} title="Likelihood of each fault">
      <ul class="bars">
        ${Object.entries(probabilities).map(
          ([code, share]) => html`
          <li class=${code === fault ? "top" : null}>
            <span>${code !== "normal" && `${code} · `}${named(words.faults, code)}</span>
            <span class="track"><span style=${{ width: `${share * 100}%` }} /></span>
            <span class="number">${percent(share)}</span>
          </li>`,
        )}
      </ul>
      <p class="hint">Uncertainty ${percent(uncertainty)}: ${words.about.uncertainty}</p>
    <//>`;
}

/** @param {{ gases: SampleFields }} props */
function GasImage({ gases }) {
  const path = withQuery("v1/image", keyGases(gases));
  const { data, error } = useLoad(path, async (signal) =>
    URL.createObjectURL(await (await call(path, { signal })).blob()),
  );
  useEffect(() => () => data && URL.revokeObjectURL(data), [data]);
  return html`
    <figure class="gas-image">
      ${data && html`<img src=${data} width="56" height="56" alt="Five bars, one for each key gas" />`}
      <figcaption>${error ? "The picture could not be loaded." : words.about.image}</figcaption>
    </figure>`;
}

/** @param {{ diagnosis: Diagnosis, gases: SampleFields }} props */
export function Votes({ diagnosis: { branches, fault }, gases }) {
  const votes = Object.entries(branches).map(([name, { probabilities, weight }]) => {
    const [top, share] = Object.entries(probabilities).reduce((a, b) => (b[1] > a[1] ? b : a));
    // The amount of gas says only whether there is a fault, and never which.
    const anyFault = name === "gas_level" && top !== "normal";
    return {
      name,
      weight,
      says: anyFault ? "Some fault" : `${top === "normal" ? "No fault" : top}, ${percent(share)}`,
      agrees: anyFault ? fault !== "normal" : top === fault,
    };
  });
  const agreeing = votes.filter(({ agrees }) => agrees).length;
  const about =
    agreeing === votes.length
      ? "Every source agrees with the verdict."
      : `${agreeing} of ${votes.length} sources agree with the verdict.`;
  return html`
    <${Card} title="Sources of evidence" about=${about}>
      ${table(
        "Sources of evidence",
        [
          {
            title: "Source",
            cell: ({ name }) => named({ ...words.methods, ...words.branches }, name),
          },
          { title: "Says", cell: ({ says }) => says },
          { title: "Weight", look: "number", cell: ({ weight }) => weight.toFixed(2) },
        ],
        votes,
      )}
      ${"cnn" in branches && html`<${GasImage} gases=${gases} />`}
    <//>`;
}
