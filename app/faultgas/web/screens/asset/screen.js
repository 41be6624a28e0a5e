// One transformer: what is wrong, since when and what to do, and under that its records.

import { assetPath, withQuery } from "../../core/api.js";
import { useStored } from "../../core/data.js";
import { amount, joined, prose } from "../../core/format.js";
import { html } from "../../core/html.js";
import { assetLink, route } from "../../core/route.js";
import { may, named, placeName, unusualPlace, words } from "../../core/session.js";
import { alarmButtons } from "../../forms/alarm.js";
import { EditAsset } from "../../forms/asset.js";
import { AddEvent } from "../../forms/event.js";
import { reportLink } from "../../forms/report.js";
import { AddSample } from "../../forms/sample.js";
import { badge, tag } from "../../ui/badge.js";
import { DialogButton, LinkButton } from "../../ui/button.js";
import { Icon } from "../../ui/icon.js";
import { Card, Heading, Tabs } from "../../ui/layout.js";
import { Empty, shown } from "../../ui/notice.js";
import { twoLines } from "../../ui/table.js";
import { handling } from "../alarms.js";
import { assetTags } from "../asset-columns.js";
import { ConditionGrounds, ConditionHeadline } from "./condition.js";
import { Details } from "./details.js";
import { Samples } from "./samples.js";
import { Timeline } from "./timeline.js";
import { Trends } from "./trends.js";

/** @type {Record<string, { title: string, view: Function, needsCondition?: boolean }>} */
const TABS = {
  trends: { title: "Trends", view: Trends, needsCondition: true },
  diagnosis: { title: "Diagnosis", view: ConditionGrounds, needsCondition: true },
  samples: { title: "Samples", view: Samples },
  timeline: { title: "Timeline", view: Timeline },
  details: { title: "Details", view: Details },
};

/** @param {{ id: string }} props */
function Alarms({ id }) {
  /** @type {Loaded<Page<Alarm>>} */
  const { data } = useStored(
    withQuery("v1/alarms", { asset: id, state: ["open", "acknowledged", "shelved"] }),
  );
  if (!data?.items.length) return null;
  /** @param {Alarm} alarm */
  const line = (alarm) => html`
    <li key=${alarm.id}>
      <${Icon} name="bell" />
      <div class="grows">
        ${twoLines(
          html`<div class="row">
            <strong>${joined(`${named(words.alarm_kinds, alarm.kind)} alarm`, unusualPlace(alarm))}</strong>
            ${tag(named(words.alarm_states, alarm.state), alarm.state === "open" ? "error" : "unknown")}
          </div>`,
          // The verdict gives the reason for a gas alarm that is still going on.
          joined((alarm.kind !== "gas" || !alarm.active) && prose(alarm.reason), handling(alarm)),
        )}
      </div>
      ${alarmButtons(alarm)}
    </li>`;
  return html`<ul class="card alarm-strip" aria-label="Alarms">${data.items.map(line)}</ul>`;
}

/** @param {Place} place */
const keyOf = ({ compartment, position }) => `${compartment} ${position ?? ""}`;

/** @param {{ asset: Asset }} props */
function Transformer({ asset }) {
  const { params } = route.value;
  const asked = keyOf({ compartment: params.get("compartment"), position: params.get("position") });
  /** @type {Condition | undefined} */
  const condition =
    asset.compartments.find((part) => keyOf(part) === asked) ?? asset.compartments[0];
  const place = {
    compartment: condition?.compartment ?? "main_tank",
    position: condition?.position,
  };
  const offered = Object.keys(TABS).filter((name) => condition || !TABS[name].needsCondition);
  const tab = offered.find((name) => name === params.get("tab")) ?? offered[0];
  const tabs = offered.map((name) => ({
    name,
    title: TABS[name].title,
    href: assetLink(asset.id, { ...place, tab: name }),
  }));
  const parts = asset.compartments.map((part) => ({
    name: keyOf(part),
    title: html`${placeName(part)}${badge(part)}`,
    href: assetLink(asset.id, { compartment: part.compartment, position: part.position, tab }),
  }));
  const rating = [
    asset.rated_kv && `${amount(asset.rated_kv)} kV`,
    asset.rated_mva && `${amount(asset.rated_mva)} MVA`,
  ];
  const about = joined(
    asset.name,
    asset.location,
    ...rating,
    asset.year_built && `built ${asset.year_built}`,
    named(words.fluids, asset.fluid),
  );
  return html`
    <${Heading} title=${asset.id} tags=${assetTags(asset)} about=${about}>
      ${
        may("gateway") &&
        html`
        <${DialogButton} class="primary" icon="plus" dialog=${AddSample} props=${{ asset: asset.id, initial: place }}>Add a sample<//>`
      }
      ${
        may("engineer") &&
        html`
        <${DialogButton} icon="flag" dialog=${AddEvent} props=${{ asset: asset.id, place }}>Add an event<//>
        <${DialogButton} class="roomy" icon="pencil" dialog=${EditAsset} props=${{ asset }}>Edit<//>`
      }
      <${LinkButton} icon="file-text" href=${reportLink("asset", { asset: asset.id })}>Report<//>
    <//>
    ${parts.length > 1 && html`<${Tabs} label="Compartments" class="chips" tabs=${parts} current=${keyOf(place)} />`}
    ${
      condition
        ? html`<${ConditionHeadline} condition=${condition} />`
        : html`<${Card}><${Empty} icon="flask-conical" title="There are no samples to judge it by" /><//>`
    }
    <${Alarms} id=${asset.id} />
    <${Tabs} label="Records of this transformer" tabs=${tabs} current=${tab} />
    <div class="stack tab-view"><${TABS[tab].view} key=${keyOf(place)} asset=${asset} place=${place} condition=${condition} /></div>`;
}

/** @param {{ encodedId: string }} props */
export function AssetScreen({ encodedId }) {
  const id = decodeURIComponent(encodedId);
  /** @type {Loaded<Asset>} */
  const asset = useStored(assetPath(id));
  return html`
    ${asset.error && !asset.data && html`<${Heading} title=${id} />`}
    ${shown(asset, (found) => html`<${Transformer} asset=${found} />`)}`;
}
