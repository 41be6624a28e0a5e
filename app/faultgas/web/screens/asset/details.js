// A transformer's nameplate, its own limits, and who changed what.

import { amount, day } from "../../core/format.js";
import { html } from "../../core/html.js";
import { may, named, words } from "../../core/session.js";
import { DeleteAsset, detailSpecs, EditAsset } from "../../forms/asset.js";
import { EditLimits, ownLimits } from "../../forms/limits.js";
import { DialogButton } from "../../ui/button.js";
import { Card, Facts } from "../../ui/layout.js";
import { Audit } from "../audit.js";

/** @param {{ asset: Asset, place: Place }} props */
export function Details({ asset, place }) {
  const compartment = place.compartment ?? "main_tank";
  const facts = Object.entries(detailSpecs()).map(([name, { label, unit, choices }]) => {
    const value = /** @type {Values} */ (asset)[name];
    return [
      label,
      value != null && (choices?.[`${value}`] ?? [value, unit].filter(Boolean).join(" ")),
    ];
  });
  const limits = Object.entries(ownLimits(asset, compartment)).map(([table, values]) => {
    const { name, keys, unit } = words.limits[table];
    return [
      name,
      Object.entries(values)
        .map(([key, value]) => `${keys[key]}: ${amount(value)} ${unit}`)
        .join("\n"),
    ];
  });
  return html`
    <${Card} title="Details" actions=${html`
      ${may("engineer") && html`<${DialogButton} class="small" icon="pencil" dialog=${EditAsset} props=${{ asset }}>Edit the details<//>`}
      ${may("admin") && html`<${DialogButton} class="small" icon="trash" dialog=${DeleteAsset} props=${{ id: asset.id }}>Delete<//>`}`}>
      <${Facts} facts=${[...facts, ["Oil last treated", day(asset.oil_treated_at)]]} />
    <//>
    <${Card} title=${`Own limits: ${named(words.compartments, compartment)}`} about=${limits.length === 0 && "It has none, and is judged by the usual ones."}
      actions=${
        may("engineer") &&
        html`
        <${DialogButton} class="small" icon="pencil" dialog=${EditLimits} props=${{ asset, compartment }}>Edit the limits<//>`
      }>
      ${limits.length > 0 && html`<${Facts} facts=${limits} />`}
    <//>
    <${Audit} asset=${asset.id} />`;
}
