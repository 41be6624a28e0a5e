"""The ratio and key-gas methods. A range includes its ends unless the source says otherwise."""

from fnmatch import fnmatch
from functools import cache
from itertools import product

from faultgas.domain.gases import C2H2, C2H4, C2H6, CH4, CO, CO2, H2
from faultgas.standards.limits import HEATING_RATIO
from faultgas.standards.rules import (
    Method,
    Region,
    Rule,
    all_of,
    level,
    measured,
    needs,
    percentages,
    ratio,
)
from faultgas.standards.triangles import TOO_LITTLE_SWITCHING_GAS

R1 = ratio(CH4, H2)
R2 = ratio(C2H2, C2H4)
R3 = ratio(C2H2, CH4)
R4 = ratio(C2H6, C2H2)
R5 = ratio(C2H4, C2H6)

_ALL_FIVE = needs(H2, CH4, C2H6, C2H4, C2H2)

_IEC_D1 = (R2 > 1) & R1.between(0.1, 0.5) & (R5 > 1)
_IEC_D2 = R2.between(0.6, 2.5) & R1.between(0.1, 1) & (R5 > 2)
iec_ratios = Method(
    "IEC 60599:2015, basic gas ratios",
    [
        *_ALL_FIVE,
        ("PD", (R1 < 0.1) & (R5 < 0.2)),
        ("D1/D2", _IEC_D1 & _IEC_D2),
        ("D1", _IEC_D1),
        ("D2", _IEC_D2),
        ("T1", (R1 > 1) & (R5 < 1)),
        ("T2", (R2 < 0.1) & (R1 > 1) & R5.between(1, 4)),
        ("T3", (R2 < 0.2) & (R1 > 1) & (R5 > 4)),
    ],
)

rogers = Method(
    "IEEE C57.104-2019, Rogers ratios, cases 0 to 5",
    [
        *_ALL_FIVE,
        ("normal", (R2 < 0.1) & R1.between(0.1, 1) & (R5 < 1)),
        ("PD", (R2 < 0.1) & (R1 < 0.1) & (R5 < 1)),
        ("D2", R2.between(0.1, 3) & R1.between(0.1, 1) & (R5 > 3)),
        ("T1", (R2 < 0.1) & R1.between(0.1, 1) & R5.between(1, 3)),
        ("T2", (R2 < 0.1) & (R1 > 1) & R5.between(1, 3)),
        ("T3", (R2 < 0.1) & (R1 > 1) & (R5 > 3)),
    ],
)

#: Doernenburg's L1 concentrations in ppm, equal to Condition 1 of IEEE C57.104-2008.
_L1 = {H2: 100, CH4: 120, CO: 350, C2H2: 1, C2H4: 50, C2H6: 65}


def _within_l1(*gases: int, times: int = 1) -> Region:
    return all_of(level(gas) <= times * _L1[gas] for gas in gases)


doernenburg = Method(
    "IEEE C57.104-2019, Doernenburg ratios",
    [
        *_ALL_FIVE,
        # The validity rule: enough gas overall, and in one gas of each ratio.
        ("none", _within_l1(H2, CH4, C2H2, C2H4, times=2)),
        # CO that was not measured may be high.
        ("none", _within_l1(C2H6, CO) & measured(CO)),
        *(("none", _within_l1(CH4, gas)) for gas in (H2, C2H2)),
        *(("none", _within_l1(C2H2, gas)) for gas in (C2H4, C2H6)),
        ("thermal", (R1 > 1) & (R2 < 0.75) & (R3 < 0.3) & (R4 > 0.4)),
        ("partial_discharge", (R1 < 0.1) & (R3 < 0.3) & (R4 > 0.4)),
        ("arcing", (R1 > 0.1) & (R1 < 1) & (R2 > 0.75) & (R3 > 0.3) & (R4 < 0.4)),
    ],
)

_COMBUSTIBLE = (C2H2, H2, CH4, C2H6, C2H4, CO)


def _leads(gas: int) -> Region:
    return all_of(ratio(gas, other) > 1 for other in _COMBUSTIBLE if other != gas)


key_gas = Method(
    "IEEE C57.104-2019, key gases; it gives no numbers, so the 10 % is this project's",
    [
        *_ALL_FIVE,
        ("overheated_oil", _leads(C2H4)),
        ("overheated_paper", _leads(CO)),
        ("arcing", _leads(C2H2)),
        ("arcing", _leads(H2) & (percentages(*_COMBUSTIBLE)[0] >= 10)),
        ("partial_discharge", _leads(H2)),
    ],
)


# Each digit's bands are tried in order, so all but the last need their upper limit only.
_DLT_DIGITS = (
    {"0": R2 < 0.1, "1": R2 < 3, "2": R2 >= 3},
    {"1": R1 < 0.1, "0": R1 < 1, "2": R1 >= 1},
    {"0": R5 < 1, "1": R5 < 3, "2": R5 >= 3},
)
_DLT_CODES: list[Rule] = [
    ("".join(digit for digit, _ in bands), all_of(region for _, region in bands))
    for bands in product(*(digit.items() for digit in _DLT_DIGITS))
]
_DLT_FAULTS = {
    "001": "T1",
    "020": "T1",
    "021": "T2",
    "0?2": "T3",
    "010": "PD",
    "2??": "D1",
    "1??": "D2",
}

dlt_722_code = Method("DL/T 722-2014, three-ratio code", _ALL_FIVE + _DLT_CODES)


@cache
def dlt_722_fault(code: str | None) -> str | None:
    """The IEC fault nearest to the meaning that DL/T 722-2014 gives a code."""
    if code is None:
        return None
    return next((fault for pattern, fault in _DLT_FAULTS.items() if fnmatch(code, pattern)), "none")


co2_co = Method(
    "IEC 60599:2015, CO2/CO ratio",
    [
        *needs(CO, CO2),
        ("paper_involved", ratio(CO2, CO) < 3),
        ("paper_overheating", (ratio(CO2, CO) > 10) & (level(CO2) > 10_000)),
    ],
)

c2h2_h2 = Method(
    "IEC 60599:2015, C2H2/H2 ratio; below 2 ppm of acetylene the ratio is noise",
    [*needs(C2H2, H2), ("tap_changer", (ratio(C2H2, H2) > 2) & (level(C2H2) > 2))],
)

bushing_ratios = Method(
    "IEC 60599, the ratios for bushings, as they are commonly quoted; the table was not seen",
    [*_ALL_FIVE, ("discharge", R2 > 1), ("partial_discharge", R1 < 0.07), ("thermal", R5 > 1)],
)

_HEATING = ratio(C2H4, C2H2)
c2h4_c2h2 = Method(
    "One utility's norms for tap changers; IEEE C57.139 publishes no limits",
    [
        *needs(C2H4, C2H2),
        (None, TOO_LITTLE_SWITCHING_GAS),
        ("alarm", HEATING_RATIO.urgent < _HEATING),
        ("warning", HEATING_RATIO.investigate < _HEATING),
        ("alert", HEATING_RATIO.watch < _HEATING),
    ],
)
