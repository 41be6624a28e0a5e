import math

import pytest

from faultgas.domain.errors import InvalidInputError
from faultgas.domain.samples import parse_sample
from faultgas.links.monitors import Register, load_monitors
from tests.links.peers import floats

GOOD = """
[models.five]
word_order = "low_first"
registers = {H2 = 0, ch4 = 2, c2h2 = {address = 10, type = "uint16", scale = 0.1, table = "input"}}

[[monitors]]
asset = "T1"
host = "127.0.0.1"
model = "five"
"""


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "monitors.toml").write_text(text, encoding)
    return load_monitors(tmp_path / "monitors.toml")


def acetylene(words, **register):
    value = Register(address=0, **register).concentration(words)
    return parse_sample({"h2": 10, "c2h2": value, "source": "monitor"})


def test_a_model_is_shared_and_a_register_overrides_it(tmp_path):
    second = '[[monitors]]\nasset = "T1"\nhost = "localhost"\nmodel = "five"\ncompartment = "LTC"'
    tank, tap_changer = load(tmp_path, (GOOD + second).replace("\n", "\r\n"), "utf-8-sig")
    assert tap_changer.place == ("tap_changer", "")
    assert tank.spans() == [("holding", range(4)), ("input", range(10, 11))]
    words = {("holding", n): word for n, word in enumerate(floats(12.3, 4))} | {("input", 10): 7}
    assert tank.decode(words) == {"h2": 12.3, "ch4": 4, "c2h2": 0.7}


@pytest.mark.parametrize(
    ("words", "register", "ppm"),
    [
        ([0x4148, 0], {"word_order": "high_first"}, 12.5),
        ([0, 0x4148], {"word_order": "low_first"}, 12.5),
        ([1, 2], {"type": "uint32", "word_order": "high_first", "scale": 0.01}, 655.38),
        ([1, 2], {"type": "int32", "word_order": "low_first", "scale": 0.001}, 131.073),
        ([40000], {"type": "uint16", "scale": 0.1}, 4000),
        ([0xFFFD], {"type": "int16", "scale": 0.1}, 0),
    ],
)
def test_each_type_is_decoded(words, register, ppm):
    assert acetylene(words, **register).ppm[4] == ppm


@pytest.mark.parametrize(
    ("words", "register"),
    [
        ([65535], {"type": "uint16", "scale": 0.1}),
        ([32767], {"type": "int16", "scale": 0.1}),
        ([0xFFFF], {"type": "int16", "scale": 0.1}),
        ([0x8000], {"type": "int16", "scale": 0.00001}),
        ([0xFFFF, 0xFFFF], {"type": "uint32", "word_order": "high_first", "scale": 0.0001}),
        (floats(math.inf), {"word_order": "low_first"}),
        (floats(-9999), {"word_order": "low_first"}),
        (floats(260), {"word_order": "high_first"}),
    ],
)
def test_a_failure_code_or_swapped_words_are_neither_an_arc_nor_zero(words, register):
    sample = acetylene(words, **register)
    assert sample.failed == ("c2h2",)
    assert math.isnan(sample.ppm[4])


def test_nan_and_the_monitors_own_code_are_missing():
    assert Register(address=0, word_order="low_first").concentration(floats(math.nan)) is None
    assert Register(address=0, type="int16", missing=[9999]).concentration([9999]) is None


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('word_order = "low_first"', "", "monitor 1: registers.h2: a float32 needs a word_order"),
        ("ch4 = 2", "ch4 = 1", "h2 and ch4 both use register 1"),
        ("ch4 = 2", "h2 = 2", "named twice"),
        ("ch4 = 2", "ch5 = 2", "'ch5' is not one of the registers h2, ch4"),
        ("ch4 = 2", "ch4 = 65535", "past the last register"),
        ("ch4 = 2", "ch4 = 400003", "registers.ch4.address"),
        ("scale = 0.1", "scale = 0", "registers.c2h2.scale"),
        ('model = "five"', 'model = "six"', "no [models.six]"),
        ('model = "five"', 'model = "five"\nprot = 502', "prot: Extra inputs"),
        ('model = "five"', 'model = "five"\ncompartment = "roof"', "must be one of main_tank"),
        ('model = "five"', 'type = "uint16"\nregisters = {water = 0}', "at least one of h2"),
        ("127.0.0.1", "127.0.0.1:502", "the port has its own key"),
        ("127.0.0.1", "127..0.1", "host must be"),
        ('"T1"', '""', "An asset's id"),
        ('"T1"', "T1", "line 7"),
        ("[[monitors]]", "[[monitor]]", "monitors: Field required"),
        ("asset", "asset='t 1'\nhost='localhost'\nmodel='five'\n[[monitors]]\nasset", "already"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, words):
    with pytest.raises(InvalidInputError) as raised:
        load(tmp_path, GOOD.replace(old, new))
    assert words in str(raised.value)


@pytest.mark.parametrize(("scale", "failed"), [(1, True), (0.1, False)])
def test_nines_in_every_register_are_judged_once_scaled(scale, failed):
    value = Register(address=0, type="uint16", scale=scale).concentration([9999])
    gases = ("h2", "c2h4", "c2h2")
    assert parse_sample(dict.fromkeys(gases, value)).failed == (gases if failed else ())
