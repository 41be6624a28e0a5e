// What was done to a transformer, and what happened to it, newest first.

import { withQuery } from "../../core/api.js";
import { useStored } from "../../core/data.js";
import { joined, moment, prose } from "../../core/format.js";
import { html } from "../../core/html.js";
import { amend, route } from "../../core/route.js";
import { may, named, unusualPlace, words } from "../../core/session.js";
import { ConfirmDelete } from "../../forms/confirm.js";
import { PRIORITY_ICONS } from "../../ui/badge.js";
import { Button, DialogButton } from "../../ui/button.js";
import { Icon } from "../../ui/icon.js";
import { Card, UrlField } from "../../ui/layout.js";
import { Empty, shown } from "../../ui/notice.js";
import { PAGE_SIZE } from "../../ui/table.js";
import { handling } from "../alarms.js";

/** @typedef {{ at: string, tone: string, icon: string, title: string, about?: string, text?: string | null, action?: Children }} Entry */

/** @type {Record<string, string>} */
const EVENT_ICONS = {
  oil_treatment: "droplets",
  repair: "wrench",
  inspection: "clipboard-check",
  baseline: "flag",
  note: "sticky-note",
  monitor_removed: "unplug",
};

/** @param {AssetEvent} event @returns {Entry} */
function fromEvent(event) {
  const name = named(words.events, event.kind);
  const asking = {
    title: "Delete the event",
    about: joined(event.asset, name, moment(event.at)),
    text: "The condition is worked out again without it.",
    verb: "Delete",
    path: `v1/events/${event.id}`,
    done: "The event is deleted.",
  };
  return {
    at: event.at,
    tone: "info",
    icon: EVENT_ICONS[event.kind],
    title: joined(name, event.fault && `Found: ${named(words.faults, event.fault)}`),
    about: joined(unusualPlace(event), event.actor),
    text: event.text,
    action:
      may("engineer") &&
      html`
      <${DialogButton} class="bare" icon="trash" aria-label=${`Delete: ${asking.about}`} dialog=${ConfirmDelete} props=${asking} />`,
  };
}

/** @param {PriorityChange} change @returns {Entry} */
function fromChange(change) {
  const [before, after] = [change.before, change.after ?? "unknown"];
  const title = `Priority: ${named(words.priorities, after)}`;
  const about = joined(unusualPlace(change), before && `was ${named(words.priorities, before)}`);
  return { at: change.at, tone: after, icon: PRIORITY_ICONS[after], title, about };
}

/** @param {Alarm} alarm @returns {Entry} */
const fromAlarm = (alarm) => ({
  at: alarm.raised_at,
  tone: alarm.priority ?? "unknown",
  icon: "bell",
  title: `${named(words.alarm_kinds, alarm.kind)} alarm raised`,
  about: handling(alarm),
  text: prose(alarm.reason),
});

/** @param {Entry} entry */
const line = ({ at, tone, icon, title, about, text, action }) => html`
  <li class=${tone}>
    <${Icon} name=${icon} />
    <div class="grows"><strong>${title}</strong><small>${joined(moment(at), about)}</small>${text && html`<p>${text}</p>`}</div>
    ${action}
  </li>`;

/** @param {{ asset: Asset }} props */
export function Timeline({ asset }) {
  const { params } = route.value;
  const limit = Number(params.get("entries")) || PAGE_SIZE;
  const only = params.get("only");
  /** The newest `limit` of each list hold the newest `limit` of them all. @param {string} list */
  const path = (list) =>
    !only || only === list ? withQuery(`v1/${list}`, { asset: asset.id, limit }) : null;
  /** @type {[Loaded<Page<AssetEvent>>, Loaded<Page<PriorityChange>>, Loaded<Page<Alarm>>]} */
  const [events, changes, alarms] = [
    useStored(path("events")),
    useStored(path("changes")),
    useStored(path("alarms")),
  ];
  const lists = Object.entries({ events, changes, alarms }).flatMap(([name, list]) =>
    path(name) ? [list] : [],
  );
  /** @template Item @param {Loaded<Page<Item>>} list */
  const items = (list) =>
    (lists.some((asked) => asked === list) && (list.data ?? list.earlier)?.items) || [];
  const entries = [
    ...items(events).map(fromEvent),
    ...items(changes).map(fromChange),
    ...items(alarms).map(fromAlarm),
  ]
    .sort((a, b) => Date.parse(b.at) - Date.parse(a.at))
    .slice(0, limit);
  const total = lists.reduce((sum, list) => sum + (list.data?.total ?? 0), 0);
  const slowest = lists.find((list) => list.error) ?? lists.find((list) => !list.data) ?? events;
  const draw = () => html`
    ${entries.length > 0 ? html`<ol class="timeline">${entries.map(line)}</ol>` : html`<${Empty} icon="flag" title="Nothing is recorded" />`}
    ${total > limit && html`<div><${Button} onClick=${() => amend({ entries: limit * 2 })}>Show earlier<//></div>`}`;
  return html`
    <${Card}>
      <div class="filters">
        <${UrlField} name="only" label="Show" choices=${{ "": "Everything", events: "Work and notes", changes: "Changes of priority", alarms: "Alarms" }} />
      </div>
      ${lists.every((list) => list.data && !list.error) ? html`<div class="loaded">${draw()}</div>` : shown(/** @type {Loaded<unknown>} */ (slowest), draw, { steady: true })}
    <//>`;
}
