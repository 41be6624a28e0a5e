// One compartment's own limits. Each field is named by its path, which is how an error names it.

import { assetPath, send } from "../core/api.js";
import { html } from "../core/html.js";
import { named, words } from "../core/session.js";
import { FormDialog } from "../ui/dialog.js";
import { Fields, useForm } from "../ui/form.js";
import { toast } from "../ui/notice.js";
import { numberSpec } from "./specs.js";

/** @typedef {Record<string, Record<string, number>>} Tables */

/** @param {Asset} asset @param {string} compartment @returns {Tables} */
export const ownLimits = (asset, compartment) =>
  /** @type {Record<string, Tables> | null} */ (asset.limits)?.[compartment] ?? {};

/** @param {{ asset: Asset, compartment: string, close: () => void }} props */
export function EditLimits({ asset, compartment, close }) {
  const own = ownLimits(asset, compartment);
  const fields = Object.entries(words.limits).flatMap(([table, { keys, unit }]) =>
    Object.entries(keys).map(([key, label]) => ({
      table,
      key,
      name: `limits/${compartment}/${table}/${key}`,
      spec: numberSpec(label, unit),
    })),
  );
  const form = useForm(
    Object.fromEntries(fields.map(({ name, spec }) => [name, spec])),
    Object.fromEntries(fields.map(({ name, table, key }) => [name, own[table]?.[key]])),
  );
  /** @param {Values} values */
  async function save(values) {
    /** @type {Record<string, Values>} */
    const tables = {};
    for (const { table, key, name } of fields) {
      if (values[name] !== null) tables[table] = { ...tables[table], [key]: values[name] };
    }
    await send("PATCH", assetPath(asset.id), {
      limits: { ...asset.limits, [compartment]: tables },
    });
    toast("The limits are saved.");
  }
  return html`
    <${FormDialog} title=${`Own limits of ${asset.id}: ${named(words.compartments, compartment)}`} size="wide" verb="Save"
      about="A blank keeps the usual limit. Saving works out the condition again." form=${form} save=${save} close=${close}>
      ${Object.entries(words.limits).map(
        ([table, { name }]) => html`
        <${Fields} form=${form} class="gases" legend=${name}
          names=${fields.filter((field) => field.table === table).map((field) => field.name)} />`,
      )}
    <//>`;
}
