"""The parts of a transformer that hold oil, the types of tap changer, and the words for them."""

from functools import lru_cache
from typing import Literal, get_args

from faultgas.domain.phrases import Vocabulary

Compartment = Literal["main_tank", "tap_changer", "selector", "bushing", "other"]
COMPARTMENTS: tuple[Compartment, ...] = get_args(Compartment)

#: `arcing` breaks the current in oil with no separate diverter, as most reactor types do.
TapChanger = Literal["diverter", "resistive", "arcing", "vacuum"]
TAP_CHANGERS: tuple[TapChanger, ...] = get_args(TapChanger)

COMPARTMENT_NAMES: dict[Compartment, str] = {
    "main_tank": "main tank",
    "tap_changer": "tap changer",
    "selector": "selector",
    "bushing": "bushing",
    "other": "other compartment",
}

_TERMS: dict[str, str] = {
    # A tap changer that is moved only off load never arcs, and so is judged as a selector.
    "selector": """
        selector, selectors, sel, seletor, selecteur, selettore, wahler, waehler, stufenwahler,
        preselector, detc, nltc, octc, off load, off circuit, no load, de energized, de energised,
        umsteller, 选择, 選擇, 无励磁, 无载, избиратель, пбв""",
    # The tank of a tap changer's bridging reactor holds no contacts, and must not arc either.
    "reactor": "oltc reactor, ltc reactor, preventive auto, preventive autotransformer",
    "tap_changer": """
        oltc reactor type, ltc reactor type,
        tap, taps, tapchanger, ltc, oltc, ultc, lrt, tc, div, diverter, divertor, transfer switch,
        arcing switch, vacutap, oiltap, regulator, reg, cambiador, conmutador, cdbc, cbc, ruptor,
        regulador, comutador, cdc, changeur, regleur, commutateur, commutatore, stufenschalter,
        laststufenschalter, lastumschalter, 分接, 有载, 有載, 切换开关, рпн, контактор, kademe,
        kademe degistirici""",
    "bushing": """
        bushing, bushings, bush, bsh, bushg, oip, borna, boquilla, pasatapas, bucha, traversee,
        passante, durchfuhrung, durchfuehrung, 套管, ввод, busing""",
    "other": """
        other, otro, outro, autre, andere, sonstige, ocb, breaker, recloser, switchgear, cable,
        cablebox, conservator, conservador, conservateur, ausdehnungsgefass, buchholz, relay,
        headspace, gas space, ct, vt, cvt, current transformer, voltage transformer,
        potential transformer, instrument transformer, drum, tanker, storage, interruptor,
        disjuntor, disjoncteur, 其他, 其它, 瓦斯, 储油柜, 断路器, 互感器, расширитель,
        genlesme""",
    "main_tank": """
        main, maintank, mt, tank, body, xfmr, xfrm, xfr, trn, tx, trf, transformer, autotransformer,
        auto, gsu, reactor, shunt, rectifier, bottom, top, principal, principale, tanque, cuba,
        cuve, cassa, transformador, transformateur, transformator, trasformatore, trafo, kessel,
        hauptkessel, haupttank, 本体, 本體, 油箱, 主变, 变压器, 變壓器, бак, основной,
        трансформатор, трансформатора, ana, kazan, cassone""",
    "filler": """
        oil, sample, sampling, point, pt, port, valve, drain, upper, lower, middle, mid, side,
        power, filling, fill, cock, outlet, flange, lid, cover, level, left, right,
        distribution, compartment, unit, phase, ph, changer, load, on, switch, sw, of, the, from,
        at, no, de, del, do, da, du, la, fondo, fundo, inferior, superior, bas, haut, fond, unten,
        oben, mitte, valvula, vanne, aceite, oleo, huile, fase, 上部, 中部, 下部, 底部, 相, 油,
        主, низ, верх""",
    "vacuum": "vacuum",
    "beside": "with, without, below, under, near, con, sin, com, sem, avec, sans, mit, ohne",
}
_VOCABULARY = Vocabulary(_TERMS)
#: The first that a phrase names wins, so that "LTC main tank" is the tap changer's own tank.
_PRECEDENCE: tuple[Compartment, ...] = ("selector", "tap_changer", "bushing", "other")

_SIDES = ("hv", "lv", "mv", "tv", "neutral", "red", "yellow", "blue", "white")

_TYPES = Vocabulary[TapChanger](
    {
        "vacuum": "vacuum, vac, vacutap, vacio, vacuo, vide, vakuum, rmv, 真空, вакуумный",
        "arcing": """
            arcing, arc in oil, non vacuum, nondiverter, non diverter, reactive, reactor, reactance,
            selector switch, arcing tap switch""",
        "diverter": "diverter, divertor, div, oiltap, ruptor, lastumschalter",
        "resistive": "resistive, resistor, resistance, resistivo, widerstand, 电阻",
    }
)


@lru_cache(maxsize=512)
def compartment_named(text: str) -> Compartment | None:
    """The compartment that a phrase names, or None.

    The main tank needs every word to be known, since an unknown one may name a tap changer.
    "Transformer with OLTC" names two parts, and an arc would be normal in one of them.
    """
    found, left = _VOCABULARY.read(text)
    if "main_tank" in found and ("beside" in found or "w/" in text.lower()):
        return None
    if "reactor" in found:
        return "selector"
    for compartment in _PRECEDENCE:
        if compartment in found:
            return compartment
    known = "vacuum" not in found and all(map(_is_label, left))
    return "main_tank" if "main_tank" in found and known else None


@lru_cache(maxsize=512)
def position_named(text: str) -> str | None:
    """What tells a compartment from its like in a phrase: `H1` in "Bushing H1".

    Without it, the samples of three bushings would be taken for the history of one.
    """
    compartment = compartment_named(text)
    if compartment == "other":
        return None if text.strip().lower() == "other" else " ".join(text.split())
    found, left = _VOCABULARY.read(text)
    if "reactor" in found:
        return "reactor"
    return None if compartment == "main_tank" else "".join(filter(_is_label, left)).upper() or None


@lru_cache(maxsize=512)
def tap_changer_named(text: str) -> TapChanger | None:
    """The type of tap changer that a phrase names, or None. A vacuum diverter is `vacuum`."""
    found = _TYPES.read(text)[0]
    order: tuple[TapChanger, ...] = ("vacuum", "diverter", "resistive", "arcing")
    return next((kind for kind in order if kind in found), None)


def _is_label(word: str) -> bool:
    return word.isdigit() or (len(word) == 1 and word.isascii()) or word in _SIDES
