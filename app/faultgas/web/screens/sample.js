// One typed sample. Its values are in the URL, so a verdict has a link, and is only ever shown
// beside the values that gave it.

import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { send } from "../core/api.js";
import { useLoad } from "../core/data.js";
import { html } from "../core/html.js";
import { go, link, remember, route } from "../core/route.js";
import { may, words } from "../core/session.js";
import { AddSample } from "../forms/sample.js";
import { numberSpec, QuantityFields, quantitySpecs, withoutBlanks } from "../forms/specs.js";
import { Button, DialogButton } from "../ui/button.js";
import { asTexts, Fields, Form, readFields, useForm } from "../ui/form.js";
import { Card, Heading } from "../ui/layout.js";
import { Empty, shown } from "../ui/notice.js";
import { Grounds } from "../verdict/grounds.js";
import { Headline } from "../verdict/headline.js";

const EXAMPLE = { h2: 420, ch4: 95, c2h6: 18, c2h4: 140, c2h2: 260 };
const USUAL = { fluid: "mineral", compartment: "main_tank" };

/** @returns {import("../forms/specs.js").Specs} */
const sampleSpecs = () => ({
  ...quantitySpecs(),
  fluid: { label: "Fluid", choices: words.fluids },
  compartment: { label: "Compartment", choices: words.compartments },
  tap_changer: { label: "Tap changer", choices: { "": "Type not known", ...words.tap_changers } },
  age_years: numberSpec("Age of the unit", "years"),
});

/** @param {{ diagnosis: Diagnosis, sample: SampleFields, reveal: { current: boolean } }} props */
function Result({ diagnosis, sample, reveal }) {
  const top = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    if (!reveal.current) return;
    reveal.current = false;
    top.current?.focus({ preventScroll: true });
    top.current?.firstElementChild?.scrollIntoView({
      block: innerHeight < 800 ? "start" : "nearest",
    });
  }, [diagnosis]);
  return html`
    <div class="stack" ref=${top} tabindex="-1">
      <${Headline} diagnosis=${diagnosis} />
      <div class="row actions">
        ${
          may("gateway") &&
          html`
          <${DialogButton} icon="plus" dialog=${AddSample} props=${{ initial: sample }}>Save to a transformer<//>`
        }
        <${Button} icon="printer" onClick=${() => print()}>Print<//>
      </div>
      <${Grounds} diagnosis=${diagnosis} sample=${sample} />
    </div>`;
}

export function SampleScreen() {
  const { params } = route.value;
  const specs = sampleSpecs();
  const linked = asTexts(specs, { ...USUAL, ...Object.fromEntries(params) });
  // What is typed and not yet diagnosed is kept with this step of the history.
  const typed = () => (history.state?.over === `${params}` ? history.state.typed : linked);
  const form = useForm(specs, linked);
  useLayoutEffect(() => form.reset(typed()), [`${params}`]);
  useEffect(() => remember({ typed: form.texts, over: `${params}` }), [form.texts]);

  // A new verdict is scrolled to. Someone who comes back to one is returned to their own place.
  const reveal = useRef(!history.state?.top);
  const asked = readFields(specs, linked);
  const sample = withoutBlanks(asked.values);
  const readable = Object.keys(asked.problems).length === 0;
  const question = params.size > 0 && readable ? JSON.stringify(sample) : null;
  const answer = useLoad(question, () => send("POST", "v1/diagnose", sample));
  const edited = Object.keys(specs).some((name) => form.texts[name] !== linked[name]);

  /** @param {Values} values */
  function open(values) {
    const href = link("/sample", /** @type {SampleFields} */ (values));
    // This step of the history goes back to showing its own values, with their verdict.
    remember({ over: null });
    reveal.current = true;
    form.reset(asTexts(specs, { ...USUAL, ...values }));
    if (href === location.hash) answer.retry();
    else go(href);
  }

  /** A sample that the service refuses stays in the form, with its errors. @param {Values} values */
  async function diagnose(values) {
    await send("POST", "v1/diagnose", withoutBlanks(values));
    open(values);
  }

  const awaited = html`
    <${Card}>
      <${Empty} icon="flask-conical" title=${params.size > 0 ? "These values have not been diagnosed" : "The verdict will be here"}>
        <p>Type the gases, and press Diagnose.</p>
      <//>
    <//>`;
  /** @param {Diagnosis} diagnosis */
  const result = (diagnosis) =>
    html`<${Result} key=${question} diagnosis=${diagnosis} sample=${sample} reveal=${reveal} />`;
  const footer = html`
    <div class="row">
      <${Button} type="submit" class="primary" busy=${form.busy}>Diagnose<//>
      <${Button} onClick=${() => open({})}>Clear<//>
      <${Button} onClick=${() => open(EXAMPLE)}>Example<//>
    </div>`;
  return html`
    <${Heading} title="Diagnose a sample" about="One sample, with no history. Nothing is stored." />
    <div class="workbench">
      <${Card} class="unprinted">
        <${Form} form=${form} submit=${diagnose} class="stack" footer=${footer}>
          <${QuantityFields} form=${form} />
          <${Fields} form=${form} class="gases" names=${["fluid", "compartment", "tap_changer", "age_years"]} />
        <//>
      <//>
      ${question === null || edited ? awaited : shown(answer, result)}
    </div>`;
}
