"""The words of column headers in English, Spanish, Portuguese, French, German and Chinese.

Words are written as `words` returns them: in lower case and without accents.
"""

import re
import unicodedata

from faultgas.domain.gases import ENGLISH_NAMES


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_OTHER_NAMES = {
    "h2": "hidrogeno, hidrogenio, hydrogene, wasserstoff, 氢气, 氫氣, 氢",
    "ch4": "metano, methan, 甲烷",
    "c2h6": "etano, ethan, athan, aethan, 乙烷",
    "c2h4": "ethene, etileno, eteno, ethylen, ethen, athylen, aethylen, athen, 乙烯",
    "c2h2": "ethyne, acetileno, etino, acetylen, azetylen, ethin, athin, 乙炔",
    "co": "monoxido de carbono, monoxido carbono, monoxyde de carbone, kohlenmonoxid, "
    "kohlenmonoxyd, kohlenstoffmonoxid, carbonmonoxide, 一氧化碳",
    "co2": "dioxido de carbono, dioxido carbono, bioxido de carbono, anhidrido carbonico, "
    "gas carbonico, dioxyde de carbone, kohlendioxid, kohlendioxyd, kohlenstoffdioxid, "
    "carbondioxide, 二氧化碳",
    "o2": "oxigeno, oxigenio, oxygene, sauerstoff, 氧气, 氧氣, 氧",
    "n2": "nitrogeno, nitrogenio, azote, azoto, stickstoff, 氮气, 氮氣, 氮",
}
#: Every name of a gas, to its formula.
GAS_NAMES = {
    name: gas
    for gas, others in _OTHER_NAMES.items()
    for name in (gas, ENGLISH_NAMES[gas], *others.split(", "))
}

#: Beside a gas's name, these mean that the column is not its concentration in the main tank.
NOT_A_CONCENTRATION = _set(
    """
    total totale totales sum suma soma somme summe gesamt tdcg tcg tdg thc 总 總 合计
    ratio ratios relacion relacao razon razao rapport verhaltnis quotient share fraction 比 占比
    rate roc trend delta δ change increase rise growth tasa taxa taux variacion variacao
    variation incremento aumento evolution anstieg zunahme anderung gasungsrate
    速率 增量 增长 产气率
    per por par pro perday peryear
    limit limite grenzwert threshold umbral seuil alarm alarma alarme caution warning 限值 注意值
    status flag quality estado etat uncertainty error lod loq mdl unit units 状态
    previous prev prior baseline anterior precedent vorher 上次
    oltc ltc tap diverter selector bushing buchholz relay headspace 分接 套管 瓦斯
    sulfide sulphide sulfuro sulfure
    """
)

#: The words that say what a column holds, by field, from the most telling to the least.
FIELD_WORDS = {
    "asset": (
        _set("asset activo ativo actif betriebsmittel 资产"),
        _set(
            "transformer transformador transformateur transformator trafo xfmr tx "
            "变压器 變壓器 主变"
        ),
        _set("equipment equip equipo equipamento equipement apparatus appareil gerat 设备 設備"),
        _set("serial serie seriennummer sn 出厂编号"),
        _set("unit unidad unidade unite tag device anlage"),
    ),
    "site": (_set("substation subestacion subestacao station site poste umspannwerk 变电站"),),
    "sampled_at": (
        _set(
            "sampled sampling collected collection drawn taken muestreo toma amostragem coleta "
            "colheita prelevement echantillonnage probenahme probenahmedatum probennahme "
            "probendatum entnahme entnahmedatum 取样 采样 取樣"
        ),
        _set(
            "date datetime sampledate timestamp stamp fecha data datum zeitstempel horodatage "
            "日期 时间戳"
        ),
        _set("time hora heure zeit uhrzeit zeitpunkt 时间 時間"),
    ),
    "id": (_set("id case caso cas sample muestra amostra echantillon probe 序号 组号 编号 样品"),),
    "label": (
        _set("label etiqueta rotulo etiquette 标签"),
        _set("fault falla fallo falha defeito defaut fehler fehlerart fehlertyp 故障"),
        _set("class clase classe klasse 类别"),
    ),
    "age_years": (_set("age edad idade alter 运行年限"),),
    "fluid": (_set("fluid fluido fluide"),),
    "compartment": (_set("compartment compartimento compartiment"),),
    "source": (_set("source"),),
}

_NAMING = "id no nr n o num number numero nummer name nombre nome nom code codigo bezeichnung tag"
_JOINING = "of the de del la du d l do da des der"
#: The other words that a field's header may hold. Any word beyond these makes it something else,
#: which is what keeps a date of manufacture from being read as the sample's.
FIELD_FILLERS = {
    "asset": _set(f"{_NAMING} {_JOINING} identifier designation 名称 编号 名稱"),
    "site": _set(f"{_NAMING} {_JOINING} 名称"),
    "sampled_at": _set(
        f"{_JOINING} at on and y e et und sample oil muestra amostra echantillon probe reading "
        "measurement lectura medicion mesure messung record dga utc gmt local iso "
        "dd mm yy yyyy aa aaaa jj tt jjjj hh ss"
    ),
    "id": _set(f"{_NAMING} {_JOINING}"),
    "label": _set(f"{_JOINING} type tipo actual true 类型 類型"),
    "age_years": _set("years year yr yrs anos ans jahre in transformer unit"),
    "fluid": _set(f"{_JOINING} type tipo insulating"),
    "compartment": _set(""),
    "source": _set(""),
}
#: A date so described is the sample's only where the file has no better one.
LATER_DATES = _set(
    "test tested analysis analyzed analysed report lab analisis analise analyse ensayo ensaio "
    "essai prufung 试验 检测 分析 测试"
)
#: A row that opens with one of these sums up the others.
SUMMARY_WORDS = _set(
    "total totals totales sum subtotal average avg mean median min max minimum maximum limit "
    "limits promedio media suma soma moyenne somme summe gesamt mittelwert grenzwert "
    "合计 总计 平均 平均值 注意值"
)

_KNOWN = {
    *GAS_NAMES,
    *NOT_A_CONCENTRATION,
    *LATER_DATES,
    *SUMMARY_WORDS,
    *(word for tiers in FIELD_WORDS.values() for tier in tiers for word in tier),
    *(word for fillers in FIELD_FILLERS.values() for word in fillers),
}
# Chinese has no spaces, so it is split at the words known here, longest first.
_WHOLE = sorted((word for word in _KNOWN if " " in word or word >= "一"), key=len, reverse=True)
_WORD = re.compile("|".join([*_WHOLE, r"ppm\w?", r"[a-z0-9]+?(?=ppm)", r"[a-z0-9]+", r"\w"]))
_CAMEL = re.compile(r"(?<=[a-z]{3})(?=[A-Z])")
_SPACED_FORMULA = re.compile(r"\b(c ?2 ?h ?[246]|ch ?4|co ?2|[hon] 2)\b")


def plain(text: str) -> str:
    """Lower case without accents, subscripts, full-width forms or invisible characters."""
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return "".join(c for c in decomposed if unicodedata.category(c) not in ("Mn", "Cf")).strip()


def words(header: str) -> list[str]:
    spaced = " ".join(re.split(r"[\W_]+", plain(_CAMEL.sub(" ", header))))
    return _WORD.findall(_SPACED_FORMULA.sub(lambda found: found[0].replace(" ", ""), spaced))
