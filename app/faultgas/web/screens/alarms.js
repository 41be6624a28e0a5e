// The alarms, by state.

import { useState } from "preact/hooks";
import { withQuery } from "../core/api.js";
import { useStored } from "../core/data.js";
import { clock, day, joined, moment, prose } from "../core/format.js";
import { html } from "../core/html.js";
import { assetLink, linkWith, route } from "../core/route.js";
import { may, named, unusualPlace, words } from "../core/session.js";
import { Acknowledge, alarmButtons } from "../forms/alarm.js";
import { badge, tag } from "../ui/badge.js";
import { DialogButton } from "../ui/button.js";
import { Card, Heading, Tabs, UrlField } from "../ui/layout.js";
import { Empty, shown } from "../ui/notice.js";
import { Pager, pageInUrl, table, twoLines } from "../ui/table.js";
import { DeliveryNotice } from "./fleet-notices.js";

/** @param {Alarm} alarm */
export const subject = ({ kind, fault }) =>
  kind === "gas" && fault && fault !== "normal"
    ? named(words.faults, fault)
    : named(words.alarm_kinds, kind);

/** What has been done about an alarm. @param {Alarm} alarm */
export const handling = (alarm) =>
  joined(
    alarm.state === "open" && alarm.escalations > 0 && alarm.change,
    alarm.state === "shelved" && `Shelved by ${alarm.shelved_by} until ${day(alarm.shelved_until)}`,
    alarm.acknowledged_by &&
      `Acknowledged by ${alarm.acknowledged_by} on ${day(alarm.acknowledged_at)}`,
    alarm.note && `“${alarm.note}”`,
    !alarm.active && `Ended ${moment(alarm.ended_at)}`,
  );

/** @type {Columns<Alarm>} */
const COLUMNS = [
  { title: "Priority", look: "tight mark", cell: badge },
  {
    title: "Transformer",
    look: "lead",
    cell: (alarm) =>
      twoLines(
        html`<div class="row"><a href=${assetLink(alarm.asset)}>${alarm.asset}</a>${!alarm.active && tag("ended")}</div>`,
        joined(unusualPlace(alarm), subject(alarm)),
      ),
  },
  {
    title: "Why",
    look: "long",
    cell: (alarm) => twoLines(prose(alarm.reason), handling(alarm) || prose(alarm.advice)),
  },
  {
    title: "Raised",
    look: "tight labelled",
    cell: ({ raised_at }) => twoLines(day(raised_at), clock(raised_at)),
  },
  { title: html`<span class="unseen">Actions</span>`, look: "tight controls", cell: alarmButtons },
];

/** An alarm that escalates after it was ticked is not the one that was ticked. @param {Alarm} alarm */
const seenAs = ({ id, escalations }) => `${id} ${escalations}`;

/** @param {{ items: Alarm[], choosing: boolean }} props */
function AlarmTable({ items, choosing }) {
  const [ticked, setTicked] = useState(/** @type {string[]} */ ([]));
  const chosen = items.filter((alarm) => ticked.includes(seenAs(alarm)));
  const all = chosen.length === items.length;
  /** @param {Alarm} alarm */
  function box(alarm) {
    const toggle = () =>
      setTicked(items.filter((other) => chosen.includes(other) !== (other === alarm)).map(seenAs));
    return html`<input type="checkbox" aria-label=${`Select ${alarm.asset}`} checked=${chosen.includes(alarm)} onChange=${toggle} />`;
  }
  const select = {
    title: html`<span class="unseen">Select</span>`,
    look: "tight select controls",
    cell: box,
  };
  return html`
    ${
      choosing &&
      html`
      <div class="row actions">
        <label class="row grows">
          <input type="checkbox" checked=${all} onChange=${() => setTicked(all ? [] : items.map(seenAs))} />Select these ${items.length}
        </label>
        <${DialogButton} class="small" icon="check" disabled=${chosen.length === 0} dialog=${Acknowledge} props=${{ alarms: chosen }}>
          Acknowledge ${chosen.length} selected
        <//>
      </div>`
    }
    ${table("Alarms", [choosing && select, ...COLUMNS], items, { stacks: true, key: (alarm) => alarm.id })}`;
}

export function AlarmsScreen() {
  const { params } = route.value;
  const [state, page] = [params.get("state") ?? "open", pageInUrl()];
  /** @type {Loaded<Page<Alarm>>} */
  const list = useStored(withQuery("v1/alarms", { state, kind: params.get("kind"), ...page }));
  const tabs = Object.entries(words.alarm_states).map(([name, title]) => ({
    name,
    title,
    href: linkWith({ state: name, page: null }),
    count: name === state ? list.data?.total : undefined,
  }));
  /** @param {Page<Alarm>} found */
  const draw = ({ items, total }) => html`
    ${
      total > 0
        ? html`<${AlarmTable} items=${items} choosing=${state === "open" && items.length > 1 && may("engineer")} />`
        : html`<${Empty} icon="bell" title=${state === "open" ? "No alarm is waiting" : "No such alarms"} />`
    }
    <${Pager} total=${total} offset=${page.offset} />`;
  return html`
    <${Heading} title="Alarms" about="An alarm stays until it has both ended and been acknowledged.">
      <div class="filters"><${UrlField} name="kind" label="Kind" choices=${{ "": "Any", ...words.alarm_kinds }} /></div>
    <//>
    <${DeliveryNotice} />
    <${Tabs} label="State" tabs=${tabs} current=${state} />
    <${Card}>${shown(list, draw)}<//>`;
}
