// Shows the page that the address names.

import { assetPage } from "./asset.js";
import { diagnosePage } from "./diagnose.js";
import { show } from "./dom.js";
import { fleetPage } from "./fleet.js";

const main = document.querySelector("main");

async function route(event) {
  const [, page, id] = location.hash.split("/");
  const inFleet = page === "fleet" || page === "asset";
  document.querySelectorAll("nav a[href^='#']").forEach((link) => {
    link.ariaCurrent = (link.hash === "#/fleet") === inFleet ? "page" : null;
  });
  await show(main, () => (page === "asset" ? assetPage(decodeURIComponent(id)) : inFleet ? fleetPage() : diagnosePage()));
  const heading = main.querySelector("h1");
  document.title = heading ? `${heading.firstChild.textContent} · faultgas` : "faultgas";
  if (event && heading) {
    heading.tabIndex = -1;
    heading.focus();
  }
}

addEventListener("hashchange", route);
route();
