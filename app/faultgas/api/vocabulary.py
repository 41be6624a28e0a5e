"""The words that the page shows for the API's codes, so that it holds none of its own."""

from collections.abc import Mapping
from functools import cache
from typing import TypeVar

from typing_extensions import TypedDict

from faultgas.domain import labels
from faultgas.domain.compartments import COMPARTMENT_NAMES
from faultgas.domain.faults import DESCRIPTIONS
from faultgas.domain.fluids import FLUID_NAMES
from faultgas.domain.gases import ENGLISH_NAMES, FAULT_GASES, KEY_GASES, MAX_PPM
from faultgas.domain.methods import MEANINGS, METHOD_TITLES, OWN_MEANINGS
from faultgas.tables.fields import FIELD_NAMES

Names = dict[str, str]
Code = TypeVar("Code", bound=str)


class Quantity(TypedDict):
    name: str
    symbol: str
    unit: str


class LimitTable(TypedDict):
    """One table of an asset's own limits."""

    name: str
    unit: str
    keys: Names


class Vocabulary(TypedDict):
    """Each table gives the name for people of each code, in the order to show them."""

    quantities: dict[str, Quantity]
    key_gases: list[str]
    max_ppm: int
    priorities: Names
    priority_meanings: Names
    qualities: Names
    faults: Names
    families: Names
    rests_on: Names
    tests: Names
    branches: Names
    methods: Names
    answers: Names
    #: By method, where an answer means something else than in `answers`.
    own_answers: dict[str, Names]
    sources: Names
    channel_states: Names
    fluids: Names
    compartments: Names
    tap_changers: Names
    limits: dict[str, LimitTable]
    events: Names
    event_effects: Names
    alarm_kinds: Names
    alarm_states: Names
    file_fields: Names
    #: Sentences that explain parts of a diagnosis.
    about: Names


_PRIORITY_MEANINGS = {
    "urgent": "Act now",
    "investigate": "Find the cause",
    "watch": "Sample more often",
    "none": "Routine sampling",
    "unknown": "Nothing to judge by",
}
_FAMILIES = {
    "normal": "No fault",
    "partial_discharge": "Partial discharge",
    "discharge": "Discharge",
    "thermal": "Thermal fault",
}
_RESTS_ON = {
    "totals": "From all the gas in the oil",
    "increase": "From the new gas",
    "earlier_sample": "From an earlier sample",
}
_TESTS = {
    "level": "Level, ppm",
    "change": "Last rise, ppm",
    "rate": "Rate, ppm a year",
}
_BRANCHES = {
    "lstm": "LSTM network",
    "cnn": "Image network",
    "dbn": "Belief network",
    "trees": "Decision trees",
    "gas_level": "Amount of gas",
    "standards": "The standards' methods",
}
_TREATED = "Findings step down to Watch once a later sample shows that their gas is low."
_EVENT_EFFECTS = {
    "oil_treatment": f"Degassing, reclaiming or new oil. {_TREATED}",
    "repair": _TREATED,
    "baseline": "The levels at this date are accepted, and their findings fall to Watch. "
    "New gas still opens a finding.",
    "monitor_removed": "The service stops waiting for the monitor's readings.",
}
_ABOUT = {
    "status": "The standard's own screening, which counts old gas too. Table 1 holds the 90th "
    "percentile of levels, Table 2 the 95th, Table 3 rises and Table 4 rates.",
    "uncertainty": "the share of the evidence that points to no one fault.",
    "unproven": "Nothing found, in poor data",
    "no_gas_fault": "The gases name no fault",
    "image": "The five key gases, as the image network is shown them.",
    "healthy": "Most of these name a fault even for healthy oil. Here that is not a finding.",
}


def _capitalised(names: Mapping[Code, str]) -> Names:
    return {code: name[0].upper() + name[1:] for code, name in names.items()}


def _quantities() -> dict[str, Quantity]:
    gases = {
        gas: Quantity(name=name, symbol=gas.upper(), unit="ppm")
        for gas, name in _capitalised(ENGLISH_NAMES).items()
    }
    return gases | {
        "water": Quantity(name="Water", symbol="Water", unit="ppm"),
        "furfural": Quantity(name="Furfural", symbol="Furfural", unit="ppb"),
    }


def _limits() -> dict[str, LimitTable]:
    gases = _capitalised({gas: ENGLISH_NAMES[gas] for gas in FAULT_GASES})
    steps = {step: labels.PRIORITY_NAMES[step] for step in ("watch", "investigate", "urgent")}
    intervals = {"none": labels.PRIORITY_NAMES["none"], **steps, "new_arc": "A new arc"}
    gas_tables = {
        "watch": "Watch: a level above",
        "typical": "Investigate: new gas that ends above",
        "high": "Investigate: a level with no history, above",
        "extreme": "Urgent: a level with no history, above",
        "urgent_rise": "Urgent: new gas of",
        "error_ppm": "Measurement error: a rise of up to",
    }
    return {
        "intervals": LimitTable(name="Time to the next sample", unit="days", keys=intervals),
        **{
            kind: LimitTable(name=name, unit="ppm", keys=gases) for kind, name in gas_tables.items()
        },
        "furfural": LimitTable(name="Furfural above", unit="ppb", keys=steps),
        "c2h4_c2h2": LimitTable(name="Ethylene to acetylene above", unit="", keys=steps),
    }


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(
        quantities=_quantities(),
        key_gases=list(KEY_GASES),
        max_ppm=MAX_PPM,
        priorities=labels.PRIORITY_NAMES,
        priority_meanings=_PRIORITY_MEANINGS,
        qualities=labels.QUALITY_NAMES,
        faults=_capitalised(DESCRIPTIONS),
        families=_FAMILIES,
        rests_on=_RESTS_ON,
        tests=_TESTS,
        branches=_BRANCHES,
        methods=METHOD_TITLES,
        answers=MEANINGS,
        own_answers=OWN_MEANINGS,
        sources=labels.SOURCE_NAMES,
        channel_states=labels.CHANNEL_STATE_NAMES,
        fluids=_capitalised(FLUID_NAMES),
        compartments=_capitalised(COMPARTMENT_NAMES),
        tap_changers=labels.TAP_CHANGER_NAMES,
        limits=_limits(),
        events=labels.EVENT_NAMES,
        event_effects=_EVENT_EFFECTS,
        alarm_kinds=labels.ALARM_KIND_NAMES,
        alarm_states=labels.ALARM_STATE_NAMES,
        file_fields=_capitalised(FIELD_NAMES),
        about=_ABOUT,
    )
