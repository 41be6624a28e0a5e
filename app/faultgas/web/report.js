// Shows a report that the service renders. A plain link to one could not carry the key.

import { call, save } from "./core/api.js";
import { question } from "./core/key.js";

/** @param {string} name */
const tool = (name) => /** @type {HTMLElement} */ (document.getElementById(`report-${name}`));

async function show() {
  const params = new URLSearchParams(location.search);
  const report = params.get("report") === "asset" ? "asset" : "fleet";
  params.delete("report");
  const content = await (await call(`v1/reports/${report}?${params}`)).blob();
  const parsed = new DOMParser().parseFromString(await content.text(), "text/html");
  document.title = parsed.title;
  document.head.append(...parsed.head.querySelectorAll("style"));
  document.body.append(...parsed.body.childNodes);
  tool("save").onclick = () => save(`${parsed.title}.html`, content);
  tool("print").onclick = () => print();
  tool("save").hidden = tool("print").hidden = false;
  return "";
}

// The page proper asks for keys. Here the lack of one is only reported.
question.listen(() => question.value?.answer(false));
tool("back").onclick = (event) => {
  if (!document.referrer.startsWith(location.origin) || history.length < 2) return;
  event.preventDefault();
  history.back();
};
tool("status").textContent = await show().catch((error) => error.message);
