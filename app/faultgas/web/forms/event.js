// The dialog that records a treatment, a repair, an inspection, a baseline or a note.

import { send } from "../core/api.js";
import { isoDay } from "../core/format.js";
import { html } from "../core/html.js";
import { words } from "../core/session.js";
import { FormDialog } from "../ui/dialog.js";
import { Fields, useForm } from "../ui/form.js";
import { Notice, toast } from "../ui/notice.js";
import { dateSpec, instant, placeSpecs, TIME_SPEC, withoutBlanks } from "./specs.js";

/** @param {{ asset: string, place: Place, close: () => void }} props */
export function AddEvent({ asset, place, close }) {
  const form = useForm(
    {
      kind: { label: "What happened", choices: words.events, required: true, wide: true },
      at: dateSpec("On"),
      time: TIME_SPEC,
      ...placeSpecs(),
      fault: {
        label: "Fault found",
        choices: { "": "Not established", ...words.faults },
        wide: true,
      },
      text: { label: "Details", type: "lines", wide: true },
    },
    { kind: "note", at: isoDay(), ...place },
  );
  const { kind } = form.texts;
  const findsFault = kind === "inspection" || kind === "repair";
  /** @param {Values} values */
  async function save({ at, time, fault, ...rest }) {
    // With no time, something recorded today comes after what was sampled earlier today.
    const when = time === null && at === isoDay() ? new Date().toISOString() : instant(at, time);
    await send(
      "POST",
      "v1/events",
      withoutBlanks({ ...rest, asset, at: when, fault: findsFault ? fault : null }),
    );
    toast("It is on the timeline.");
  }
  return html`
    <${FormDialog} title=${`Add an event to ${asset}`} verb="Add" form=${form} save=${save} close=${close}>
      <${Fields} form=${form} names=${["kind"]} />
      ${words.event_effects[kind] && html`<${Notice}>${words.event_effects[kind]}<//>`}
      <${Fields} form=${form} names=${["at", "time", "compartment", "position", findsFault && "fault", "text"]} />
    <//>`;
}
