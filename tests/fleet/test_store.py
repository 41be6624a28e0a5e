"""Transactions: what waits for what, what a failure leaves, and who is told of a change."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from faultgas.domain.errors import ConflictError
from faultgas.domain.samples import parse_sample
from faultgas.fleet import changes, following, saving
from faultgas.fleet.details import AssetDetails
from faultgas.fleet.filters import AssetFilter, Period, SampleFilter
from faultgas.fleet.queries import Queries
from faultgas.model.store import read_store, write_store
from faultgas.services.container import Services
from faultgas.settings import BUNDLED_MODELS, Settings
from faultgas.tables.options import ReadOptions
from tests.fleet import calls
from tests.fleet.calls import as_csv, import_samples, store_samples
from tests.fleet.test_following import assert_as_in_one_pass, steady_readings
from tests.support import ARC, QUIET, ROOT, client_for, on


def lab(values, day):
    return values | {"sampled_at": on(day), "source": "lab"}


def count(store, asset):
    return Queries(store).samples(asset, SampleFilter(limit=1))["total"]


def fleet_size(store):
    return Queries(store).assets(AssetFilter())["total"]


def once(action):
    """A progress callback that does something the first time, in the midst of an import."""
    waiting = [action]
    return lambda _: waiting and waiting.pop()()


def test_posts_go_on_during_an_import_even_to_its_assets_and_none_is_lost(store, replica):
    readings = steady_readings(1400)
    before, imported, posted = readings[:50], readings[60:1300], [readings[55], *readings[1300:]]
    store_samples(store, *(("T1", fields) for fields in before))

    def meanwhile():
        # Each would wait for ever, and fail, if the import held a lock.
        store_samples(replica, *(("T1", fields) for fields in posted), ("other", lab(QUIET, 0)))
        assert count(replica, "T1") == len(before) + len(posted)

    rows = [("T1", fields) for fields in imported]
    assert import_samples(store, rows, progress=once(meanwhile))["stored"] == len(imported)
    assert count(store, "T1") == len(before + imported + posted)
    assert_as_in_one_pass(store, "T1", before + imported + posted)
    assert store_samples(store, ("T1", posted[-1]))[0].stored is False


def test_an_arc_posted_during_an_import_stands(store, replica):
    store_samples(store, ("T1", lab(QUIET, 0)))
    arc = partial(store_samples, replica, ("T1", lab(ARC, 200)))
    import_samples(store, [("T1", lab(QUIET, 100))], progress=once(arc))
    assert Queries(store).assets(AssetFilter(priority=["urgent"]))["total"] == 1
    assert_as_in_one_pass(store, "T1", [lab(QUIET, 0), lab(QUIET, 100), lab(ARC, 200)])


def test_posts_that_relabel_a_history_during_an_import_leave_no_trace_of_it(
    store, replica, monkeypatch
):
    """Without the import's row they make the samples a monitor's, and with it they do not."""
    monkeypatch.setattr(following, "CHECKPOINT_INTERVAL", 1)
    before = [(ARC if day else QUIET) | {"sampled_at": on(day)} for day in (0, 100, 200)]
    posted = [ARC | {"sampled_at": on(200, hours)} for hours in (1, 2, 3)]
    row = ARC | {"sampled_at": on(300)}
    store_samples(store, *(("T1", fields) for fields in before))
    meanwhile = partial(store_samples, replica, *(("T1", fields) for fields in posted))
    import_samples(store, [("T1", row)], progress=once(meanwhile))
    assert_as_in_one_pass(store, "T1", [*before, *posted, row])


@pytest.mark.parametrize("asset", ["T1", "NEW", "new"])
def test_an_import_overtaken_by_its_own_row_is_drafted_again(store, replica, asset):
    store_samples(store, ("T1", lab(QUIET, 0)))
    same = partial(store_samples, replica, (asset, lab(ARC, 9)))
    report = import_samples(store, [("T1", lab(ARC, 9)), ("NEW", lab(ARC, 9))], progress=once(same))
    assert (report["stored"], report["duplicates"], fleet_size(store)) == (1, 1, 2)


def test_an_import_that_is_always_overtaken_takes_its_locks_in_the_end(store, replica):
    store_samples(store, ("T1", lab(QUIET, 0)))
    names = ["a", "b", "c"]

    def rename(_):
        if names:
            details = AssetDetails(name=names.pop())
            replica.change("", partial(changes.patch_asset, "T1", details))

    assert import_samples(store, [("T1", lab(ARC, 9))], progress=rename)["stored"] == 1
    asset = Queries(store).asset("T1")
    assert (asset["name"], asset["condition"]["priority"]) == ("a", "urgent")


def test_replicas_post_to_the_same_new_assets_at_once(store, replica):
    readings = steady_readings(24)
    fleet_size(store)

    def send(fleet, names, own):
        for fields in own:
            store_samples(fleet, *((name, fields) for name in names))

    with ThreadPoolExecutor() as threads:
        work = (store, replica), (("a", "B"), ("b", "A")), (readings[::2], readings[1::2])
        list(threads.map(send, *work))
    assert (fleet_size(store), count(store, "a"), count(store, "b")) == (2, 24, 24)
    assert_as_in_one_pass(store, "a", readings)


def test_an_import_that_fails_at_its_last_step_stores_nothing(store):
    rows = [("T1", fields) for fields in steady_readings(100)]
    store.watchers.append(lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        import_samples(store, rows)
    assert fleet_size(store) == 0
    store.watchers.clear()
    assert import_samples(store, rows)["stored"] == 100


KILLED = """
import os, sys
from faultgas.db import bulk
from faultgas.services.container import Services
from faultgas.settings import Settings
from tests.fleet.calls import import_samples
from tests.fleet.test_following import steady_readings
bulk.WORTH_STAGING = 10
store = Services(Settings(database_url=sys.argv[1])).fleet.store
store.watchers.append(lambda *_: os.kill(os.getpid(), 9))
import_samples(store, [(f"T{n % 3}", fields) for n, fields in enumerate(steady_readings(100))])
"""


def test_an_import_killed_in_its_transaction_stores_nothing(store, database_url):
    store_samples(store, ("T1", lab(ARC, -9)))
    assert subprocess.run([sys.executable, "-c", KILLED, database_url], cwd=ROOT).returncode == -9
    assert (fleet_size(store), count(store, "T1")) == (1, 1)
    assert store_samples(store, ("T1", lab(ARC, -8)))[0].stored


def serve(database_url, use):
    with closing(Services(Settings(database_url=database_url))) as services:
        return asyncio.run(asyncio.wait_for(use(services.fleet), 60))


def test_a_stalled_export_blocks_no_import(database_url):
    async def use(fleet):
        def load(name):
            rows = as_csv((name, fields) for fields in steady_readings(600))
            return fleet.import_file(rows, ReadOptions(), "tester", None, preview=False)

        await load("A")
        download = fleet.export(None, Period())
        first = await anext(download)
        assert (await load("B"))["stored"] == 600
        return first + b"".join([piece async for piece in download])

    assert serve(database_url, use).count(b"\nA,") == 600


def test_waiting_posts_share_a_transaction_and_a_bad_one_spoils_no_other(database_url, monkeypatch):
    add_rows = saving._asset_row
    monkeypatch.setattr(saving, "_asset_row", lambda d, now: add_rows(d, now // (d.id != "bad")))

    async def use(fleet):
        told = []
        fleet.store.watchers.append(lambda _, changes: told.append(len(changes)))

        def send(*given):
            posts = (fleet.post(name, parse_sample(lab(values, 0))) for name, values in given)
            return asyncio.gather(*posts, return_exceptions=True)

        first = await send(("A", ARC), ("a", ARC), ("A", QUIET), ("B", QUIET))
        return first, told.copy(), await send(("C", ARC), ("bad", ARC), ("D", ARC))

    (new, repeat, clash, other), told, (before, bad, after) = serve(database_url, use)
    assert (new.stored, repeat.stored, repeat.asset, other.stored) == (True, False, "A", True)
    assert (type(clash), told) == (ConflictError, [2])
    assert (before.stored, type(bad), after.stored) == (True, ZeroDivisionError, True)


def test_watchers_hear_of_what_matters_and_only_of_the_present(store):
    told = []
    store.watchers.append(lambda _, changes: told.extend(changes))
    healed = [lab(ARC, 0), lab(QUIET, 100), lab(QUIET, 200), lab(QUIET, 700)]
    import_samples(store, [("T1", fields) for fields in healed])
    assert [(c.before, c.conditions[0]["priority"]) for c in told] == [(None, "none")]
    store_samples(store, ("T1", lab(QUIET, 800)))
    assert len(told) == 1
    store_samples(store, ("T1", lab(ARC, 900)))
    assert (told[1].before.priority, told[1].after.priority) == ("none", "urgent")
    store_samples(store, ("T1", lab({gas: 5 * ppm for gas, ppm in ARC.items()}, 901)))
    assert told[2].after.severity > told[1].after.severity
    store.change("", partial(changes.delete_asset, "T1"))
    assert (len(told), told[3].after) == (4, None)


def test_conditions_are_recomputed_after_a_change_of_model(fleet, database_url, tmp_path):
    calls.post(fleet, ARC)
    old = calls.condition(fleet)
    manifest, graphs = read_store(BUNDLED_MODELS)
    write_store(tmp_path / "next", manifest.model_copy(update={"settings": {}}), graphs)
    with client_for(database_url=database_url, model_dir=tmp_path / "next") as client:
        assert calls.condition(client) == old
        assert [client.post("/v1/recompute").json()["recomputed"] for _ in range(2)] == [1, 0]
        version = client.get("/v1/model").json()["version"]
        assert calls.condition(client) == old | {"model_version": version} != old
        assert calls.samples(client)[0]["diagnosis"]["model_version"] == old["model_version"]


def test_new_limits_take_effect_with_no_request_for_it(tmp_path):
    with client_for(data_dir=tmp_path) as client:
        calls.post(client, QUIET | {"c2h4": 30})
        assert calls.condition(client)["priority"] == "none"
    (tmp_path / "limits.toml").write_text("[mineral.high]\nc2h4 = 20\n")
    with client_for(data_dir=tmp_path, limits=tmp_path / "limits.toml") as client:
        assert calls.ids(client, "priority=investigate") == ["T1"]
