// The pieces that every screen is laid out with.

import { useEffect } from "preact/hooks";
import { amount } from "../core/format.js";
import { html } from "../core/html.js";
import { amend, route } from "../core/route.js";
import { Field } from "./form.js";

/** The top of a screen. `children` are its actions.
 * @param {{ title: string, tags?: Children, about?: Children, children?: Children }} props */
export function Heading({ title, tags, about, children }) {
  useEffect(() => {
    document.title = `${title} · faultgas`;
  }, [title]);
  return html`
    <div class="heading">
      <div class="grows">
        <div class="row"><h1>${title}</h1>${tags}</div>
        ${about && html`<p class="quiet">${about}</p>`}
      </div>
      ${children && html`<div class="row actions">${children}</div>`}
    </div>`;
}

/** @param {{ title?: Children, about?: Children, actions?: Children, class?: string, children: Children }} props */
export const Card = ({ title, about, actions, class: look = "", children }) => html`
  <section class=${`card ${look}`}>
    ${
      title &&
      html`
      <div class="card-head">
        <div class="grows"><h2>${title}</h2>${about && html`<p class="quiet">${about}</p>`}</div>
        ${actions && html`<div class="row actions">${actions}</div>`}
      </div>`
    }
    ${children}
  </section>`;

/** Links to views of one screen.
 * @param {{ label: string, class?: string, current: string,
 *   tabs: { name: string, title: Children, href: string, count?: number }[] }} props */
export const Tabs = ({ label, class: look = "tabs", current, tabs }) => html`
  <nav class=${look} aria-label=${label}>
    ${tabs.map(
      ({ name, title, href, count }) => html`
      <a key=${name} href=${href} aria-current=${name === current ? "true" : null}>
        ${title}${count !== undefined && html` <span class="count">${amount(count)}</span>`}
      </a>`,
    )}
  </nav>`;

/** Names and values, without those that have no value. @param {{ facts: [Children, Children][], class?: string }} props */
export const Facts = ({ facts, class: look = "" }) => html`
  <dl class=${`facts ${look}`}>
    ${facts.map(([name, value]) => (value || value === 0) && html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}
  </dl>`;

/** A field whose text is the URL's parameter `name`. Changing it goes back to the first page.
 * @param {import("./form.js").FieldSpec & { name: string }} props */
export function UrlField({ name, choices, ...spec }) {
  const values = route.value.params.getAll(name);
  // A link can ask for several values at once, and the list must say so.
  const text = values.join(",");
  const several = choices &&
    values.length > 1 && { [text]: values.map((value) => choices[value]).join(" or ") };
  /** @param {string} typed */
  const onText = (typed) => amend({ [name]: typed, page: null });
  return html`<${Field} ...${spec} choices=${choices && { ...choices, ...several }} text=${text} onText=${onText} />`;
}
