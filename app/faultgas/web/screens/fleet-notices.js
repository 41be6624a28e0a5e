// What is said of the fleet as a whole: that it is empty, that part is made up, that alarms are not arriving.

import { send } from "../core/api.js";
import { useStored } from "../core/data.js";
import { count } from "../core/format.js";
import { html } from "../core/html.js";
import { may } from "../core/session.js";
import { AddAsset } from "../forms/asset.js";
import { DialogButton, LinkButton, WorkButton } from "../ui/button.js";
import { Card } from "../ui/layout.js";
import { Empty, Notice } from "../ui/notice.js";

export const EmptyFleet = () => html`
  <${Card}>
    <${Empty} icon="zap" title="The fleet is empty">
      <p>Bring in your history from a laboratory's file or another tool's export. Monitors and other systems post to the API.</p>
      ${
        may("engineer") &&
        html`
        <div class="row">
          <${LinkButton} class="primary" icon="file-up" href="#/file">Import a file<//>
          <${DialogButton} icon="plus" dialog=${AddAsset}>Add a transformer<//>
          <${WorkButton} work=${() => send("PUT", "v1/demo")}>Show a made-up fleet<//>
        </div>`
      }
    <//>
  <//>`;

/** @param {Summary} summary */
export const demonstrationNotice = ({ demo }) =>
  demo > 0 &&
  html`
    <${Notice} action=${may("engineer") && html`<${WorkButton} work=${() => send("DELETE", "v1/demo")}>Remove them<//>`}>
      ${count(demo, "transformer is", "transformers are")} made up, for demonstration.
    <//>`;

export function DeliveryNotice() {
  /** @type {Loaded<Page<Destination>>} */
  const { data } = useStored("v1/destinations");
  const failing = data?.items.filter((destination) => destination.failing) ?? [];
  return (
    failing.length > 0 &&
    html`
      <${Notice} tone="error" action=${html`<${LinkButton} href="#/records?tab=service">See why<//>`}>
        Alarms are not reaching ${failing.map(({ name }) => name).join(", ")}. They are kept, and tried again.
      <//>`
  );
}
