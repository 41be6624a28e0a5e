"""The published methods: their keys in a diagnosis, their titles, and what their answers mean."""

from typing_extensions import TypedDict

from faultgas.domain.faults import DESCRIPTIONS


class Methods(TypedDict):
    """Each standard's own answer: null if it does not apply, "none" if it gives no diagnosis."""

    duval_triangle_1: str | None
    duval_triangle_2: str | None
    duval_triangle_3: str | None
    duval_triangle_4: str | None
    duval_triangle_5: str | None
    duval_pentagon_1: str | None
    duval_pentagon_2: str | None
    iec_ratios: str | None
    rogers: str | None
    doernenburg: str | None
    key_gas: str | None
    dlt_722_code: str | None
    dlt_722: str | None
    co2_co: str | None
    c2h2_h2: str | None
    c2h4_c2h2: str | None
    bushing_ratios: str | None


METHOD_TITLES = {
    **{f"duval_triangle_{number}": f"Duval Triangle {number}" for number in range(1, 6)},
    **{f"duval_pentagon_{number}": f"Duval Pentagon {number}" for number in (1, 2)},
    "iec_ratios": "IEC 60599 ratios",
    "rogers": "Rogers ratios",
    "doernenburg": "Doernenburg ratios",
    "key_gas": "Key gas",
    "dlt_722_code": "DL/T 722 code",
    "dlt_722": "DL/T 722",
    "co2_co": "CO2/CO",
    "c2h2_h2": "C2H2/H2",
    "c2h4_c2h2": "C2H4/C2H2",
    "bushing_ratios": "IEC 60599 bushing ratios",
}

#: What an answer means, unless OWN_MEANINGS says otherwise for that method.
MEANINGS: dict[str, str] = {
    **{str(fault): description for fault, description in DESCRIPTIONS.items()},
    "none": "No diagnosis",
    "DT": "Mixed thermal and electrical fault",
    "D1/D2": "Discharge of low or high energy",
    "S": "Stray gassing",
    "O": "Overheating below 250 °C",
    "C": "Possible carbonised paper",
    "ND": "Not determined",
    "T3-H": "Thermal fault above 700 °C, in oil only",
    "thermal": "Thermal fault",
    "partial_discharge": "Partial discharge",
    "discharge": "Discharge",
    "arcing": "Arcing",
    "overheated_oil": "Overheated oil",
    "overheated_paper": "Overheated paper",
    "paper_involved": "Paper may be involved in a fault",
    "paper_overheating": "Mildly overheated paper, or oxidising oil",
    "tap_changer": "Tap-changer gas may be entering the main tank",
}
OWN_MEANINGS: dict[str, dict[str, str]] = {
    "duval_triangle_2": {
        "N": "Normal switching",
        "D1": "Abnormal arcing",
        "X1": "Mild overheating, or abnormal arcing",
        "X3": "Developing coking, or heavy arcing",
        "T2": "Coked contacts, above 300 °C",
        "T3": "Heavy coking, above 700 °C",
    },
    "c2h4_c2h2": {
        "none": "Normal switching",
        "alert": "More ethylene than switching usually makes",
        "warning": "Heating outweighs switching",
        "alarm": "Heating far outweighs switching",
    },
}


def meaning(method: str, answer: str) -> str:
    """An answer in words. A DL/T 722 code stands for itself."""
    return OWN_MEANINGS.get(method, {}).get(answer) or MEANINGS.get(answer, answer)
