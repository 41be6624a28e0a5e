"""`history`, a file and the stored fleet give one priority, over HTTP and in any order."""

import random

import pytest

from faultgas.domain.gases import FAULT_GASES
from tests.diagnosis.lives import random_life
from tests.support import client_for


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with client_for(data_dir=tmp_path_factory.mktemp("data")) as client:
        yield client


def as_csv(life):
    rows = [
        [
            sample["sampled_at"],
            *("" if sample[gas] is None else str(sample[gas]) for gas in FAULT_GASES),
        ]
        for sample in life
    ]
    return "\n".join(",".join(row) for row in [["date", *FAULT_GASES], *rows])


@pytest.mark.parametrize("source", ["lab", "monitor"])
@pytest.mark.parametrize("seed", range(4))
def test_the_three_ways_in_agree(service, source, seed):
    rng, name = random.Random(seed), f"{source}-{seed}"
    life = [s | {"sampled_at": s["sampled_at"].isoformat()} for s in random_life(rng, source, 20)]
    shuffled, options = rng.sample(life, len(life)), f"source={source}&decimal=point"

    with_history = [
        service.post("/v1/diagnose", json=sample | {"history": life[:at]}).json()["priority"]
        for at, sample in enumerate(life)
    ]
    posted = [service.post(f"/v1/assets/{name}/samples", json=s).json()["priority"] for s in life]
    answer = service.post(f"/v1/diagnose/file?asset=T1&{options}", content=as_csv(life[::-1]))
    assert [row["priority"] for row in answer.json()["results"]][::-1] == with_history == posted

    for sample in shuffled:
        service.post(f"/v1/assets/{name}-late/samples", json=sample)
    service.post(f"/v1/import?asset={name}-file&{options}", content=as_csv(shuffled))
    in_order, *others = (
        service.get(f"/v1/assets/{name}{way}").json()["condition"] for way in ("", "-late", "-file")
    )
    for field in ("priority", "since", "reason", "findings", "fault", "status", "resample_by"):
        assert [other[field] for other in others] == [in_order[field]] * 2, field
