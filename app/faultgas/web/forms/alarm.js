// Acknowledging and shelving alarms.

import { send } from "../core/api.js";
import { count, day, isoDay, prose } from "../core/format.js";
import { html } from "../core/html.js";
import { may } from "../core/session.js";
import { badge } from "../ui/badge.js";
import { DialogButton } from "../ui/button.js";
import { FormDialog } from "../ui/dialog.js";
import { Fields, useForm } from "../ui/form.js";
import { toast } from "../ui/notice.js";
import { dateSpec, instant } from "./specs.js";

const NOTE = { label: "Note", type: "lines", wide: true };

/** @param {Alarm[]} alarms */
const listed = (alarms) => html`
  <ul class="lines">
    ${alarms.map((alarm) => html`<li>${badge(alarm)}<p><strong>${alarm.asset}</strong> ${prose(alarm.reason)}</p></li>`)}
  </ul>`;

/** @param {{ alarms: Alarm[], close: () => void }} props */
export function Acknowledge({ alarms, close }) {
  const form = useForm({ note: { ...NOTE, hint: "What you have done, or will do" } });
  /** @param {Values} values */
  async function save({ note }) {
    // Told what was seen, the service refuses if an alarm has escalated since.
    const seen = alarms.map(({ id, escalations }) => ({ id, escalations }));
    await send("POST", "v1/alarms/acknowledge", { alarms: seen, note });
    toast(`${count(alarms.length, "alarm")} acknowledged.`);
  }
  return html`
    <${FormDialog} title=${alarms.length > 1 ? `Acknowledge ${alarms.length} alarms` : "Acknowledge the alarm"}
      verb="Acknowledge" form=${form} save=${save} close=${close}>
      <${Fields} form=${form} />
      ${listed(alarms)}
    <//>`;
}

/** @param {{ alarm: Alarm, close: () => void }} props */
function Shelve({ alarm, close }) {
  const form = useForm(
    { until: dateSpec("Until"), note: { ...NOTE, label: "Why", required: true } },
    { until: isoDay(7) },
  );
  /** @param {Values} values */
  async function save({ until, note }) {
    const shelving = { until: instant(until, null), note };
    const shelved = await send("POST", `v1/alarms/${alarm.id}/shelve`, shelving);
    toast(`The alarm is shelved until ${day(shelved.shelved_until)}.`);
  }
  return html`
    <${FormDialog} title="Shelve the alarm" about="It comes back on that day, or at once if it gets worse."
      verb="Shelve" form=${form} save=${save} close=${close}>
      ${listed([alarm])}
      <${Fields} form=${form} />
    <//>`;
}

/** @param {Alarm} alarm */
export const alarmButtons = (alarm) =>
  may("engineer") &&
  alarm.state !== "closed" &&
  html`
    <div class="row actions">
      ${
        alarm.state !== "acknowledged" &&
        html`
        <${DialogButton} class="small" icon="check" dialog=${Acknowledge} props=${{ alarms: [alarm] }}>Acknowledge<//>`
      }
      ${
        alarm.state !== "shelved" &&
        alarm.active &&
        html`
        <${DialogButton} class="small" icon="bell-off" dialog=${Shelve} props=${{ alarm }}>Shelve<//>`
      }
    </div>`;
