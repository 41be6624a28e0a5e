from datetime import datetime

from tests.fleet.calls import correct, post
from tests.support import ARC, QUIET, on


def test_a_long_trend_keeps_each_peak_at_its_own_time_and_zooms_to_every_reading(fleet):
    rows = "".join(f"{on(hours=n)},{900 if n == 701 else 9},{5 + n % 3},5,0\n" for n in range(2100))
    fleet.post("/v1/import?asset=T1", content="Date,H2,CH4,C2H4,C2H2\n" + rows)
    trend = fleet.get("/v1/trend?asset=T1").json()
    (series,) = trend["series"]
    assert (series["count"], series["thinned"], series["gases"]["co"][0]) == (2100, True, None)
    assert len(series["times"]) < 1000
    peak = series["times"][series["gases"]["h2"].index(900)]
    assert peak == datetime.fromisoformat(on(hours=701)).timestamp()
    assert (trend["limits"]["h2"], trend["limit_names"][0]) == ([40, 90], "IEEE Table 1")
    span = {"asset": "T1", "start": on(hours=690), "end": on(hours=710)}
    (zoomed,) = fleet.get("/v1/trend", params=span).json()["series"]
    assert (len(zoomed["times"]), zoomed["thinned"]) == (20, False)


def test_a_trend_draws_one_compartment_and_only_what_was_measured(lite):
    post(lite, QUIET, 0, c2h2="<0.5", water=8, furfural=40)
    post(lite, QUIET, 100, c2h2=65535)
    post(lite, dict.fromkeys(QUIET, 0), 200)
    post(lite, {"furfural": 55}, 300)
    post(lite, ARC, 400)
    correct(lite, 400, excluded=True, note="Mislabelled.")
    post(lite, ARC, 0, compartment="bushing", position="H1")
    (series,) = lite.get("/v1/trend?asset=T1").json()["series"]
    assert series["gases"]["c2h2"] == [0, None, None]
    assert (series["gases"]["water"][0], series["gases"]["furfural"]) == (8, [40, None, 55])
    bushing = lite.get("/v1/trend?asset=T1&compartment=bushing&position=h1").json()
    assert (bushing["series"][0]["gases"]["h2"], bushing["methods"]) == ([420], "bushing")


def test_a_trend_draws_a_saturated_channel_and_no_failure_code(lite):
    post(lite, QUIET, 0, c2h2=9999)
    post(lite, dict.fromkeys(QUIET, 9999), 100)
    (series,) = lite.get("/v1/trend?asset=T1").json()["series"]
    assert series["gases"]["c2h2"] == [9999]
