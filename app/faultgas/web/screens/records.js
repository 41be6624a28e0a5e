// Who changed what, the imports, and the state of the service.

import { send } from "../core/api.js";
import { useStored } from "../core/data.js";
import { amount, count, moment } from "../core/format.js";
import { html } from "../core/html.js";
import { link, route } from "../core/route.js";
import { may } from "../core/session.js";
import { ConfirmDelete } from "../forms/confirm.js";
import { tag } from "../ui/badge.js";
import { DialogButton, WorkButton } from "../ui/button.js";
import { Card, Facts, Heading, Tabs } from "../ui/layout.js";
import { shown, toast } from "../ui/notice.js";
import { StoredList } from "../ui/stored-list.js";
import { table, twoLines } from "../ui/table.js";
import { Audit } from "./audit.js";

/** @param {{ id: string | number | null, name: string | null, stored: number }} done */
export const undoButton = ({ id, name, stored }) => html`
  <${DialogButton} class="small" icon="undo-2" dialog=${ConfirmDelete} props=${{
    title: "Undo the import",
    about: name,
    text: `Its ${count(stored, "sample")} will be deleted, apart from any that have also come another way. So will the transformers that it added, if they hold nothing else.`,
    verb: "Undo the import",
    path: `v1/imports/${id}`,
    done: "The import is undone.",
  }}>Undo<//>`;

function Imports() {
  /** @type {Columns<Import>} */
  const columns = [
    { title: "File", look: "lead", cell: ({ name }) => name ?? "Unnamed" },
    { title: "When", look: "labelled", cell: ({ at, actor }) => twoLines(moment(at), actor) },
    { title: "Samples", look: "number labelled", cell: ({ stored }) => amount(stored) },
    { title: "Transformers", look: "number labelled", cell: ({ assets }) => amount(assets) },
    may("engineer") && {
      title: html`<span class="unseen">Actions</span>`,
      look: "tight controls",
      cell: undoButton,
    },
  ];
  return html`<${Card}><${StoredList} label="Imports" path="v1/imports" columns=${columns} none="Nothing has been imported" /><//>`;
}

/** @param {Page<Destination>} found */
const destinations = ({ items }) =>
  items.length === 0
    ? html`<p class="quiet">No destination is set, so alarms show only here and in the API. Whoever runs the service can add email, chat or webhooks.</p>`
    : table(
        "Destinations",
        [
          { title: "Destination", look: "lead", cell: ({ name }) => name },
          {
            title: "State",
            look: "long",
            cell: (to) =>
              to.failing ? twoLines(tag("failing", "error"), to.error) : tag("no failure", "done"),
          },
          { title: "Waiting", look: "number labelled", cell: ({ pending }) => amount(pending) },
          {
            title: "Last delivered",
            look: "tight labelled",
            cell: (to) => moment(to.delivered_at) || "Never",
          },
        ],
        items,
        { stacks: true },
      );

function Service() {
  /** @type {Loaded<Page<Destination>>} */
  const deliveries = useStored("v1/destinations");
  /** @type {Loaded<{ version: string }>} */
  const model = useStored("v1/model");
  async function recompute() {
    const { recomputed } = await send("POST", "v1/recompute");
    toast(
      recomputed
        ? `${count(recomputed, "condition")} worked out again.`
        : "Every condition is up to date.",
    );
  }
  return html`
    <${Card} title="Delivery of alarms">${shown(deliveries, destinations)}<//>
    <${Card} title="Model" about="After a change of model or limits, the stored conditions are worked out again."
      actions=${may("engineer") && html`<${WorkButton} work=${recompute}>Work them out now<//>`}>
      ${shown(model, ({ version }) => html`<${Facts} facts=${[["Version", version]]} />`)}
    <//>`;
}

/** @type {Record<string, { title: string, view: Function }>} */
const TABS = {
  audit: { title: "Changes", view: Audit },
  imports: { title: "Imports", view: Imports },
  service: { title: "Service", view: Service },
};

export function RecordsScreen() {
  const asked = route.value.params.get("tab") ?? "";
  const current = asked in TABS ? asked : "audit";
  const tabs = Object.entries(TABS).map(([name, { title }]) => ({
    name,
    title,
    href: link("/records", { tab: name }),
  }));
  return html`
    <${Heading} title="Records" about="Who changed what, what was imported, and where alarms go" />
    <${Tabs} label="Records" tabs=${tabs} current=${current} />
    <${TABS[current].view} />`;
}
