// The dialog that asks for the fleet's report.

import { download, withQuery } from "../core/api.js";
import { isoDay } from "../core/format.js";
import { html } from "../core/html.js";
import { FormDialog } from "../ui/dialog.js";
import { Fields, useForm } from "../ui/form.js";
import { dateSpec } from "./specs.js";

/** The page that fetches a report with the key, and shows it.
 * @param {"fleet" | "asset"} report @param {import("../core/api.js").Query} query */
export const reportLink = (report, query) => withQuery("static/report.html", { report, ...query });

/** @param {{ close: () => void }} props */
export function FleetReport({ close }) {
  const form = useForm(
    {
      start: dateSpec("Changes from"),
      end: dateSpec("To"),
      format: { label: "As", choices: { html: "A page to print", xlsx: "A workbook (XLSX)" } },
    },
    { start: isoDay(-90), end: isoDay(), format: "html" },
  );
  async function save() {
    const { start, format } = form.texts;
    // The service's periods stop short of their end, and this one includes its last day.
    const end = isoDay(1, Date.parse(form.texts.end));
    if (format === "html") location.assign(reportLink("fleet", { start, end }));
    else
      await download(
        `fleet-${isoDay()}.xlsx`,
        withQuery("v1/reports/fleet", { start, end, format }),
      );
  }
  return html`
    <${FormDialog} title="Fleet report" about="Every transformer as it stands, with what changed in the period."
      verb="Make the report" form=${form} save=${save} close=${close}>
      <${Fields} form=${form} class="gases" />
    <//>`;
}
