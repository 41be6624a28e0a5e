import { html } from "../core/html.js";

/** A decoration: the words beside it carry the meaning. @param {{ name: string }} props */
export const Icon = ({ name }) =>
  html`<svg class="icon" aria-hidden="true"><use href=${`static/vendor/lucide/icons.svg#${name}`} /></svg>`;
