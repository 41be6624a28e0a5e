// The alarms, by state.

import { clock, day, joined, moment, prose } from "../core/format.js";
import { html } from "../core/html.js";
import { assetLink, linkWith, route } from "../core/route.js";
import { may, named, unusualPlace, words } from "../core/session.js";
import { Acknowledge, alarmButtons } from "../forms/alarm.js";
import { badge, tag } from "../ui/badge.js";
import { DialogButton } from "../ui/button.js";
import { Card, Heading, Tabs, UrlField } from "../ui/layout.js";
import { Empty } from "../ui/notice.js";
import { StoredList } from "../ui/stored-list.js";
import { twoLines } from "../ui/table.js";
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
    cell: ({ raised_at, sampled_at }) =>
      twoLines(
        day(raised_at),
        sampled_at && day(sampled_at) !== day(raised_at)
          ? `sample of ${day(sampled_at)}`
          : clock(raised_at),
      ),
  },
  { title: html`<span class="unseen">Actions</span>`, look: "tight controls", cell: alarmButtons },
];

/** @type {import("../ui/stored-list.js").Selection<Alarm>} */
const TO_ACKNOWLEDGE = {
  // An alarm that escalates after it was ticked is not the one that was ticked.
  key: ({ id, escalations }) => `${id} ${escalations}`,
  name: (alarm) => joined(alarm.asset, subject(alarm)),
  action: (alarms) => html`
    <${DialogButton} class="small" icon="check" disabled=${alarms.length === 0} dialog=${Acknowledge} props=${{ alarms }}>
      Acknowledge ${alarms.length} selected
    <//>`,
};

export function AlarmsScreen() {
  const { params } = route.value;
  const state = params.get("state") ?? "open";
  const tabs = Object.entries(words.alarm_states).map(([name, title]) => ({
    name,
    title,
    href: linkWith({ state: name, page: null }),
  }));
  const none = html`<${Empty} icon="bell" title=${state === "open" && !params.has("kind") ? "No alarm is waiting" : "No such alarms"} />`;
  return html`
    <${Heading} title="Alarms" about="An alarm stays until it has both ended and been acknowledged.">
      <div class="filters"><${UrlField} name="kind" label="Kind" choices=${{ "": "Any", ...words.alarm_kinds }} /></div>
    <//>
    <${DeliveryNotice} />
    <${Tabs} label="State" tabs=${tabs} current=${state} />
    <${Card}>
      <${StoredList} key=${state} label="Alarms" path="v1/alarms" query=${{ state, kind: params.get("kind") }} columns=${COLUMNS} none=${none}
        options=${{ key: (/** @type {Alarm} */ alarm) => alarm.id }} selection=${state === "open" && may("engineer") && TO_ACKNOWLEDGE} />
    <//>`;
}
