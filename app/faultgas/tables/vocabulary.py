"""The words of column headers in English, Spanish, Portuguese, French, German, Italian, Turkish,
Russian and Chinese.
"""

import re
import unicodedata

from faultgas.domain.gases import ENGLISH_NAMES
from faultgas.domain.phrases import CAMEL_CASE


def plain(text: str) -> str:
    """Lower case without accents, subscripts, full-width forms or invisible characters."""
    if text.isascii():
        return text.lower().strip()
    decomposed = unicodedata.normalize("NFKD", text).casefold().replace("ı", "i")
    return "".join(c for c in decomposed if unicodedata.category(c) not in ("Mn", "Cf")).strip()


def word_set(text: str) -> frozenset[str]:
    return frozenset(plain(text).split())


_OTHER_NAMES = {
    "h2": "hidrogeno, hidrogenio, hydrogene, wasserstoff, idrogeno, hidrojen, водород, водорода, "
    "氢气, 氫氣, 氢",
    "ch4": "metano, methan, metan, метан, метана, 甲烷",
    "c2h6": "etano, ethan, athan, aethan, etan, этан, этана, 乙烷",
    "c2h4": "ethene, etileno, eteno, ethylen, ethen, athylen, aethylen, athen, etilene, etilen, "
    "этилен, этилена, 乙烯",
    "c2h2": "ethyne, acetileno, etino, acetylen, azetylen, ethin, athin, acetilene, asetilen, "
    "ацетилен, ацетилена, 乙炔",
    "co": "monoxido de carbono, monoxido carbono, monoxyde de carbone, kohlenmonoxid, "
    "kohlenmonoxyd, kohlenstoffmonoxid, carbonmonoxide, monossido di carbonio, ossido di carbonio, "
    "karbon monoksit, karbonmonoksit, оксид углерода, окись углерода, монооксид углерода, "
    "угарный газ, 一氧化碳",
    "co2": "dioxido de carbono, dioxido carbono, bioxido de carbono, anhidrido carbonico, "
    "gas carbonico, dioxyde de carbone, kohlendioxid, kohlendioxyd, kohlenstoffdioxid, "
    "carbondioxide, anidride carbonica, biossido di carbonio, diossido di carbonio, "
    "karbon dioksit, karbondioksit, диоксид углерода, двуокись углерода, углекислый газ, 二氧化碳",
    "o2": "oxigeno, oxigenio, oxygene, sauerstoff, ossigeno, oksijen, кислород, 氧气, 氧氣, 氧",
    "n2": "nitrogeno, nitrogenio, azote, azoto, stickstoff, azot, nitrojen, азот, 氮气, 氮氣, 氮",
}
#: Every name of a gas, to its formula.
GAS_NAMES = {
    plain(name): gas
    for gas, others in _OTHER_NAMES.items()
    for name in (gas, ENGLISH_NAMES[gas], *others.split(", "))
}

#: Titles give these in percent too.
OTHER_QUANTITIES = word_set(
    """
    total totale gesamt gesamtgasgehalt toplam tgc tcg tdg общее газосодержание 含气量
    load loading humidity saturation moisture water furan furans furanic furfural fal 2fal
    """
)
EARLIER = word_set(
    "previous prev prior anterior precedent vorher precedente onceki предыдущий 上次"
)
#: Beside a gas's name, these mean that the column is not its concentration in the main tank.
NOT_A_CONCENTRATION = EARLIER | word_set(
    """
    total totale totales sum suma soma somme summe gesamt tdcg tcg tdg thc toplam сумма 总 總 合计
    ratio ratios relacion relacao razon razao rapport verhaltnis quotient share fraction rapporto
    oran orani отношение 比 占比
    rate roc trend delta δ change increase rise growth tasa taxa taux variacion variacao
    variation incremento aumento evolution anstieg zunahme anderung gasungsrate tasso variazione
    artis hizi скорость прирост 速率 增量 增长 产气率
    per por par pro perday peryear
    limit limite grenzwert threshold umbral seuil alarm alarma alarme caution warning soglia limiti
    sinir предел норма граничное гр пдз 限值 注意值
    status flag quality estado etat uncertainty error lod loq mdl unit units 状态
    baseline setpoint
    oltc ltc tap diverter selector bushing buchholz relay headspace рпн 分接 套管 瓦斯
    sulfide sulphide sulfuro sulfure
    """
)
_MAY_HEAD_A_SAMPLE = word_set("oltc ltc tap diverter selector bushing unit")
#: On a certificate, a column under one of these holds numbers and is no sample.
NOT_A_SAMPLE = (NOT_A_CONCENTRATION - _MAY_HEAD_A_SAMPLE) | word_set(
    """
    limits limites typical reference ref norm norma standard spec specification guide guideline
    max maximum min minimum acceptable method metodo methode detection ieee iec astm dl rl
    riferimento referencia richtwert метод 标准 方法 percentile percentil percentili condition
    tipico tipici tipicos typique typiques typisch grenzwerte richtwerte action
    allowed permissible admisible range граничная допустимая incertezza lor
    """
)

_SERIAL = word_set(
    "serial serie seriennummer sn serialnum serialno matricola seri заводской 出厂编号"
)
#: The words that say what a column holds, by field, from the most telling to the least. A column
#: goes to the first field that takes it.
FIELD_WORDS = {
    "asset": (
        word_set("asset assetid activo ativo actif betriebsmittel equipnum 资产"),
        word_set(
            "transformer transformerid transformador transformateur transformator trafo xfmr tx "
            "trasformatore трансформатор трансформатора 变压器 變壓器 主变"
        ),
        word_set(
            "equipment equip equipmentid equipo equipamento equipement apparatus appareil gerat "
            "apparecchiatura ekipman оборудование оборудования объект 设备 設備"
        ),
        _SERIAL,
        word_set("unit unidad unidade unite unita tag device anlage macchina"),
    ),
    "site": (
        word_set(
            "substation subestacion subestacao station site poste umspannwerk sottostazione "
            "istasyon подстанция пс 变电站"
        ),
        word_set(
            "location sub plant ubicacion local localizacao emplacement standort cabina stazione "
            "impianto merkez merkezi tm"
        ),
    ),
    "sampled_at": (
        word_set(
            "sampled sampling collected collection drawn taken muestreo toma amostragem coleta "
            "colheita prelevement echantillonnage probenahme probenahmedatum probennahme "
            "probendatum entnahme entnahmedatum prelievo campionamento numune отбора 取样 采样 取樣"
        ),
        word_set(
            "date datetime sampledate timestamp stamp fecha data datum zeitstempel horodatage "
            "tarih tarihi tanggal дата 日期 时间戳"
        ),
        word_set("time hora heure zeit uhrzeit zeitpunkt ora saat saati время 时间 時間"),
    ),
    "id": (
        word_set(
            "id case caso cas sample muestra amostra echantillon probe campione numune проба пробы "
            "序号 组号 编号 样品"
        ),
    ),
    "label": (
        word_set("label etiqueta rotulo etiquette etichetta etiket 标签"),
        word_set(
            "fault falla fallo falha defeito defaut fehler fehlerart fehlertyp guasto ariza дефект "
            "дефекта 故障"
        ),
        word_set("class clase classe klasse 类别"),
    ),
    "age_years": (word_set("age edad idade alter eta yas возраст 运行年限"),),
    "fluid": (
        word_set(
            "fluid fluido fluide fluidtype oiltype liquid liquido sivi жидкость жидкости 油种"
        ),
        word_set("oil aceite oleo huile ol olsorte olio yag масло масла insulation 绝缘油"),
    ),
    "compartment": (
        word_set("compartment compartimento compartiment scomparto bolme отсек"),
        word_set("apprtype"),
        word_set("tank tanque cuve kessel бак component point punto ponto 部位"),
    ),
    "position": (word_set("position phase fase faz фаза 相别"),),
    "source": (word_set("source"),),
    "exclude": (
        word_set(
            "exclude excluded ignore ignored omit excluir excluido exclu exclure ausgeschlossen "
            "escluso escludi haric исключить исключена"
        ),
    ),
    "water": (
        word_set("water h2o moisture agua humedad umidade eau wasser acqua su вода 水分 微水"),
    ),
    "furfural": (
        word_set(
            "furfural fal 2fal furaldehyde 2furaldehyde furfuraldehyde furfurale фурфурол 糠醛"
        ),
    ),
    "tap_changer": (word_set("oltc ltc tap tapchanger ltctype"),),
    "shared_oil": (word_set("shared"),),
    "serial": (_SERIAL,),
    "manufacturer": (
        word_set(
            "manufacturer mfr mfg maker make fabricante fabricant hersteller costruttore uretici "
            "изготовитель 厂家"
        ),
    ),
    "year_built": (word_set("built mfrdate yearmfg baujahr manufacture manufactured"),),
    "rated_kv": (word_set("kv ratedkv"),),
    "rated_mva": (word_set("mva ratedmva"),),
    "oil_litres": (word_set("litres liters litros litri"),),
}

_NAMING = """id no nr n o num number numero nummer name nombre nome nom code codigo bezeichnung tag
    codice adi kodu numarasi номер наименование"""
_JOINING = "of the de del la du d l do da des der di"
_TYPE = "type tipo typ kind tipi turu тип вид марка 类型 類型"
_AMOUNT = """content contenido teor teneur gehalt contenuto содержание 含量 in oil en aceite
    ppm ppmw ppb ppbw mg ug μg ng kg g l ml w мг мкг кг г т"""
#: The other words that a field's header may hold. Any word beyond these makes it something else,
#: which is what keeps a date of manufacture from being read as the sample's.
FIELD_FILLERS = dict.fromkeys(FIELD_WORDS, word_set("")) | {
    "asset": word_set(f"{_NAMING} {_JOINING} identifier designation 名称 编号 名稱"),
    "site": word_set(f"{_NAMING} {_JOINING} 名称 trafo primaria"),
    "sampled_at": word_set(
        f"{_JOINING} at on and y e et und ve и sample oil muestra amostra echantillon probe "
        "campione alma alim пробы reading measurement lectura medicion mesure messung record dga "
        "utc gmt local iso dd mm yy yyyy aa aaaa jj tt jjjj hh ss gg"
    ),
    "id": word_set(f"{_NAMING} {_JOINING}"),
    "label": word_set(f"{_JOINING} {_TYPE} actual true"),
    "age_years": word_set("years year yr yrs anos ans jahre anni лет in transformer unit"),
    "fluid": word_set(f"{_JOINING} {_TYPE} insulating dielectric aislante isolante"),
    "compartment": word_set(f"{_JOINING} {_TYPE} sample sampling sampled oil muestreo 取样"),
    "source": word_set("data sample"),
    "exclude": word_set("is from in sample analysis diagnosis trend trending flag"),
    "water": word_set(f"{_JOINING} {_AMOUNT}"),
    "furfural": word_set(f"{_JOINING} {_AMOUNT} 2"),
    "tap_changer": word_set(f"{_JOINING} {_TYPE} changer"),
    "shared_oil": word_set("oil"),
    "serial": word_set(f"{_NAMING} {_JOINING}"),
    "year_built": word_set(f"{_JOINING} year"),
    "rated_kv": word_set("rated rating voltage primary hv"),
    "rated_mva": word_set("rated rating power"),
    "oil_litres": word_set("oil fluid volume"),
}
#: A date so described is the sample's only where the file has no better one.
LATER_DATES = word_set(
    "test tested analysis analyzed analysed report lab analisis analise analyse ensayo ensaio "
    "received reported essai prufung analisi prova analiz анализа испытания uji 试验 检测 分析 测试"
)
#: A date so described is never the sample's.
OTHER_DATES = word_set(
    """
    manufacture manufactured manufacturing mfr mfg mfrdate built made install installed installation
    commissioned commissioning energized energised service next due retest resample expiry previous
    last treated treatment repair created modified updated printed exported fabricacion fabricacao
    fabrication instalacion instalacao servicio proxima proximo baujahr inbetriebnahme costruzione
    installazione uretim imalat изготовления выпуска ввода 投运 出厂
    """
)
#: A column so described says what a transformer is like, or what was found, and not which it is.
PROPERTIES = FIELD_WORDS["label"][1] | word_set(
    f"""
    {_TYPE} rating rated kv kva mva voltage power model make maker manufacturer year age status
    class size load temp temperature cooling owner diagnosis diagnostic result condition code
    comment remark remarks note notes norm method lab laboratory operator location duval rogers iec
    """
)
#: Heads the numbers of a table that has one gas to a row.
VALUE_WORDS = word_set(
    "value result reading concentration amount ppm valor resultado valeur resultat wert ergebnis "
    "valore risultato deger sonuc значение результат концентрация 结果 数值 含量"
)
#: Heads a certificate's own sample, whose date stands elsewhere, beside the dated earlier ones.
CURRENT_WORDS = VALUE_WORDS - {"ppm"} | word_set(
    "results current this latest present actual atual actuel aktuell attuale guncel текущий 本次"
)
UNIT_WORDS = word_set("unit units unidad unidade unite unita einheit uom birim ед единица изм 单位")
#: A row that opens with one of these sums up the others.
SUMMARY_WORDS = word_set(
    "total totals totales sum subtotal average avg mean median min max minimum maximum limit "
    "limits promedio media suma soma moyenne somme summe gesamt mittelwert grenzwert totale "
    "toplam ortalama итого среднее 合计 总计 平均 平均值 注意值"
)

_KNOWN = {
    *GAS_NAMES,
    *NOT_A_SAMPLE,
    *LATER_DATES,
    *OTHER_DATES,
    *CURRENT_WORDS,
    *OTHER_QUANTITIES,
    *UNIT_WORDS,
    *SUMMARY_WORDS,
    *(word for tiers in FIELD_WORDS.values() for tier in tiers for word in tier),
    *(word for fillers in FIELD_FILLERS.values() for word in fillers),
}
# Chinese has no spaces, so it is split at the words known here, longest first.
_WHOLE = sorted((word for word in _KNOWN if " " in word or word >= "一"), key=len, reverse=True)
_WORD = re.compile("|".join([*_WHOLE, r"ppm\w?", r"[a-z0-9]+?(?=ppm)", r"[a-z0-9а-яμ]+", r"\w"]))
_SPACED_FORMULA = re.compile(r"\b(c ?2 ?h ?[246]|ch ?4|co ?2|[hon] 2)\b")
#: Formulas are often typed with the Cyrillic letters that look like C, H and O.
_CYRILLIC_FORMULA = re.compile(r"\b(?:[сcнhоo]+\d)+[оo]?\b|^[сc][оo]\b")
_TO_LATIN = str.maketrans("сно", "cho")


def words(header: str) -> list[str]:
    spaced = " ".join(re.split(r"[\W_]+", plain(CAMEL_CASE.sub(" ", header[:200]))))
    spaced = _CYRILLIC_FORMULA.sub(lambda found: found[0].translate(_TO_LATIN), spaced)
    return _WORD.findall(_SPACED_FORMULA.sub(lambda found: found[0].replace(" ", ""), spaced))
