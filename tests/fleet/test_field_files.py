"""Real laboratory and monitor files. They are not distributed, so these skip without them."""

from tests.fleet.calls import listed
from tests.support import client_for, shared


def test_a_utilitys_export_is_stored_as_the_file_is_diagnosed_and_moves_whole(lite, tmp_path):
    file = shared("field/toa-fleet.csv").read_bytes()
    report = lite.post("/v1/import", content=file).json()
    rows = lite.post("/v1/diagnose/file", content=file).json()["results"]
    assert report["stored"] + report["duplicates"] + len(report["skipped"]) == len(rows)

    # A second bottle of one date is history in the file, and is not stored.
    clashing = {row["row"] for row in report["skipped"] if "other values" in row["reason"]}
    assert len(clashing) < 10
    unlike = {row["asset"] for row in rows if row["row"] in clashing}
    stored = {
        (asset["id"], found["sampled_at"], found["compartment"], found.get("position")): found
        for asset in report["assets"]
        for found in listed(lite, f"/v1/assets/{asset['id']}/samples")
    }
    for row in rows:
        if (sample := row.get("sample")) and row["asset"] not in unlike:
            place = sample.get("compartment", "main_tank"), sample.get("position")
            outline = stored[row["asset"], sample["sampled_at"], *place]["diagnosis"]
            assert (outline["priority"], outline["fault"]) == (row["priority"], row["fault"]), row

    exported = lite.get("/v1/export").content
    with client_for(data_dir=tmp_path / "other") as other:
        assert other.post("/v1/import", content=exported).json()["skipped"] == []
        assert other.get("/v1/export").content == exported


def test_a_real_monitors_arc_is_among_its_few_changes(lite):
    file = shared("field/monitor-uk.csv").read_bytes()
    assert lite.post("/v1/import?asset=A", content=file).json()["stored"] == 9075
    changes = listed(lite, "/v1/changes")
    assert len(changes) < 9075 / 100
    assert ("2013-04-16", "urgent") in [(found["at"][:10], found["after"]) for found in changes]
