"""The insulating fluids, and the ordinary words for them."""

from functools import lru_cache
from typing import Literal, get_args

from faultgas.domain.phrases import Vocabulary

Fluid = Literal["mineral", "natural_ester", "synthetic_ester", "silicone", "other"]
FLUIDS: tuple[Fluid, ...] = get_args(Fluid)

FLUID_NAMES: dict[Fluid, str] = {
    "mineral": "mineral oil",
    "natural_ester": "natural ester",
    "synthetic_ester": "synthetic ester",
    "silicone": "silicone",
    "other": "another fluid",
}

_TERMS: dict[str, str] = {
    "mineral": """
        mineral, minerale, mineralol, mineraloel, mineraloil, naphthenic, napthenic, paraffinic,
        isoparaffinic, naftenico, parafinico, naphtenique, paraffinique, naphthenisch, petroleum,
        gtl, gas to liquid, nynas, nytro, diala, hyvolt, univolt, voltesso, transol, caltran,
        luminol, lubrax, isovoltine, electra, iec 60296, astm d3487, bs 148, 矿物, 礦物, 环烷基,
        石蜡基, минеральное, нефтяное, гк, вг, ткп, т 1500, т 1500у, 1500у, madeni""",
    "natural_ester": """
        natural ester, natural esters, ester natural, ester naturel, estere naturale, ester vegetal,
        naturlicher ester, naturester, vegetable, vegetal, vegetale, pflanzenol, pflanzlich,
        soy, soya, soja, soybean, rapeseed, canola, colza, sunflower, girasol, seed oil, fr3,
        biotemp, biovolt, midel en, vg 100, envirotemp fr3, iec 62770, astm d6871, 天然酯, 植物,
        натуральный эфир, растительное, bitkisel, dogal ester""",
    "synthetic_ester": """
        synthetic ester, midel 7131, 7131, envirotemp 200, envirotemp 360, nycodiel,
        pentaerythritol, polyol ester, iec 61099, 合成酯, синтетический эфир""",
    "silicone": """
        silicone, silicon, silicona, silikon, silikonol, silikonoel, siliconol, sil, pdms,
        polydimethylsiloxane, siloxane, xiameter, dc 561, dow corning 561, pmx 561, baysilone,
        iec 60836, 硅, 矽, силиконовое, силиконовая, кремнийорганическая""",
    "other": """
        other, otro, otros, outro, autre, andere, sonstige, sonstiges, askarel, pyranol, inerteen,
        pyralene, clophen, aroclor, wecosol, perchloroethylene, perc, r temp, rtemp, beta fluid,
        alpha 1, hmwh, lfh, alkylbenzene, dodecylbenzene, ddb, polybutene, pao, jarylec, 其他, 其它,
        другое, совтол""",
    # These name a fluid only when nothing beside them says more.
    "oil": """
        oil, oils, mo, min, aceite, oleo, huile, olio, ol, oel, isolierol, isolieroel, trafool,
        trafooel, transformatorenol, transformatorol, inhibited, uninhibited, non inhibited,
        inhibido, inhibee, inhibiert, type i, type ii, 油, масло, yag, yagi, yağı""",
    "midel": "midel",
    "envirotemp": "envirotemp",
    "pcb": "pcb, pcbs",
    "ester": "ester, esters, estere, 酯, эфир",
    "synthetic": """
        synthetic, synth, syn, sintetico, synthetique, synthetisch, synthetischer, sentetik""",
    "not": "non, not, no, nicht, kein, sin, sem, sans, 非, не",
    "filler": """
        transformer, transformers, xfmr, trafo, transformador, transformateur, insulating,
        insulation, dielectric, electrical, fluid, liquid, type, grade, class, new, used, virgin,
        reclaimed, regenerated, recycled, trace, standard, regular, conventional, plain, based, de,
        do, para, pour, of, aislante, isolante, isolant, dielectrico, dielectrique, non pcb, no pcb,
        pcb free, non corrosive, 变压器, 變壓器, 绝缘, 絕緣, 号, трансформаторное, izolasyon""",
}
_VOCABULARY = Vocabulary(_TERMS)
_VAGUE: dict[str, Fluid] = {
    "midel": "synthetic_ester",
    "envirotemp": "natural_ester",
    "pcb": "other",
}


@lru_cache(maxsize=512)
def fluid_named(text: str) -> Fluid | None:
    """The fluid that a phrase names. None if it names none, or several, or denies one.

    "Oil" means mineral oil only among words that are all known, since castor oil is not.
    Likewise "ester" means natural ester: the commoner kind, and the one with the lower limits for
    ethylene and acetylene.
    """
    found, left = _VOCABULARY.read(text)
    if "not" in found:
        return None
    named = [fluid for fluid in FLUIDS if fluid in found]
    named = named or [fluid for word, fluid in _VAGUE.items() if word in found]
    if "ester" in found and "synthetic" in found and "synthetic_ester" not in named:
        named.append("synthetic_ester")
    if named:
        contradicted = "ester" in found and not named[0].endswith("_ester")
        return None if len(named) > 1 or contradicted else named[0]
    if "synthetic" in found or not all(map(str.isdigit, left)):
        return None
    if "ester" in found:
        return "natural_ester"
    return "mineral" if "oil" in found else None
