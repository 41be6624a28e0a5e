"""The reports as HTML. A page has no script, and refers to no other file."""

from functools import cache

import jinja2

from faultgas.domain import labels
from faultgas.domain.fluids import FLUID_NAMES
from faultgas.domain.gases import FAULT_GASES, GASES, KEY_GASES
from faultgas.domain.methods import METHOD_TITLES, meaning
from faultgas.reports import wording
from faultgas.reports.asset import AssetReport
from faultgas.reports.charts import count_chart
from faultgas.reports.fleet import FleetReport

#: A list of lesser things stops at this many rows, and says how many more there are.
MOST_ROWS = 60


def fleet_page(report: FleetReport) -> str:
    chart = count_chart(
        report.counts(), "Transformers at urgent or investigate, through the period"
    )
    return _templates().get_template("fleet.html").render(report=report, chart=chart)


def asset_page(report: AssetReport) -> str:
    return _templates().get_template("asset.html").render(report=report)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: "" if value is None else value,
    )
    templates.filters.update(
        day=wording.day,
        last_day=wording.last_day,
        moment=wording.moment,
        formula=wording.formula,
        amount=wording.amount,
        fault_name=wording.fault_name,
        sentence=wording.sentence,
        trouble=wording.trouble,
        css_string=wording.css_string,
        thousands="{:,}".format,
        place=lambda thing: wording.place_name(thing["compartment"], thing["position"]),
    )
    templates.globals.update(
        grade=wording.Grade.of,
        meaning=meaning,
        labels=labels,
        FLUID_NAMES=FLUID_NAMES,
        METHOD_TITLES=METHOD_TITLES,
        KEY_GASES=KEY_GASES,
        FAULT_GASES=FAULT_GASES,
        GASES=GASES,
        MOST_ROWS=MOST_ROWS,
    )
    return templates
