import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultgas.domain.errors import InvalidInputError
from faultgas.links.mqtt_topics import Broker, from_levels, to_levels
from faultgas.settings import Settings


@given(st.text("%+#/2Bf é变", max_size=128))
def test_any_id_makes_a_valid_topic_and_comes_back(asset):
    levels = to_levels(asset)
    assert from_levels(levels) == asset
    assert not {"+", "#"} & set(levels)
    assert levels.count("/") <= 16


def test_an_ordinary_id_stands_as_it_is():
    assert to_levels("Nørd/T 1 (50% spare)") == "Nørd/T 1 (50% spare)"


@pytest.mark.parametrize(
    "url",
    ["localhost", "http://u:hunter2@localhost:80", "mqtt://u:hunter2@h:x", "mqtt://u:hunter2/@h"],
)
def test_a_wrong_url_is_refused_without_its_password(url):
    with pytest.raises(InvalidInputError, match="FAULTGAS_MQTT_URL must be") as raised:
        Broker.from_settings(Settings(mqtt_url=url))
    assert "hunter2" not in str(raised.value)


def test_a_certificate_is_never_silently_unused():
    with pytest.raises(InvalidInputError, match="mqtts://"):
        Broker.from_settings(Settings(mqtt_url="mqtt://localhost", mqtt_ca=__file__))
    with pytest.raises(InvalidInputError, match="cannot be used"):
        Broker.from_settings(Settings(mqtt_url="mqtts://localhost", mqtt_ca=__file__))
