// Everything under a headline. Each picture loads, and fails, by itself.

import { html } from "../core/html.js";
import { Probabilities, Votes } from "./evidence.js";
import { Methods } from "./methods.js";
import { SampleCard } from "./sample.js";

/** `path` is earlier points on the triangle.
 * @param {{ diagnosis: Diagnosis, sample: SampleFields, path?: number[][] }} props */
export const Grounds = ({ diagnosis, sample, path }) => html`
  <${SampleCard} diagnosis=${diagnosis} sample=${sample} />
  <${Methods} diagnosis=${diagnosis} sample=${sample} path=${path} />
  ${
    diagnosis.fault &&
    html`
    <div class="columns">
      <${Probabilities} diagnosis=${diagnosis} />
      ${
        Object.keys(diagnosis.branches).length > 1 &&
        html`
        <${Votes} diagnosis=${diagnosis} gases=${diagnosis.increase?.gases ?? sample} />`
      }
    </div>`
  }`;
