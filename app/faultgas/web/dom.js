// Builds elements. Text only ever becomes text nodes, so nothing from a user is read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(3).filter((child) => child != null && child !== false));
  return element;
}

export const h = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const card = (title, ...children) =>
  h("section", { class: "card" }, h("h2", {}, title), children);

export const button = (text, onclick, kind) => h("button", { type: "button", class: kind, onclick }, text);

export function table(headers, rows, kind = "") {
  const cells = (row) => row.map((cell, at) => h("td", { "data-label": headers[at] }, cell));
  return h(
    "table", { class: kind },
    h("thead", {}, h("tr", {}, headers.map((header) => h("th", { scope: "col" }, header)))),
    h("tbody", {}, rows.map((row) => h("tr", {}, cells(row)))),
  );
}

const latest = new WeakMap();

/** Fill `target` with what `build` makes, or with its error. The last call to start wins. */
export async function show(target, build) {
  latest.set(target, build);
  target.setAttribute("aria-busy", "true");
  let content;
  try {
    content = await build();
  } catch (error) {
    content = h("p", { class: "error", role: "alert" }, "✕ ", error.message);
  }
  if (latest.get(target) !== build) return;
  fill(target, { "aria-busy": "false" }, []).replaceChildren();
  fill(target, {}, [content]);
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
