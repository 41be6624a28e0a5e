import asyncio
from contextlib import closing

from faultgas.db.engine import Database
from faultgas.services.background import Background
from faultgas.settings import Settings


async def until(check):
    async with asyncio.timeout(30):
        while not check():
            await asyncio.sleep(0.02)


def worker(database, name, running, lease_seconds=60):
    async def task():
        running.append(name)
        try:
            await asyncio.Event().wait()
        finally:
            running.remove(name)

    background = Background(database, lease_seconds)
    background.register("task", task)
    return background


def test_one_runs_a_task_and_hands_it_over_as_it_stops(database_url):
    async def story(database, running):
        async with worker(database, "first", running).running():
            await until(lambda: running)
            async with worker(database, "second", running).running():
                await asyncio.sleep(0.3)
                assert running == ["first"]
        assert running == []
        async with worker(database, "third", running).running():
            await until(lambda: running == ["third"])

    with closing(Database(Settings(database_url=database_url))) as database:
        asyncio.run(story(database, []))


def test_a_holder_that_cannot_renew_stops_and_later_starts_again(postgres):
    async def story(database, running):
        async with worker(database, "only", running, lease_seconds=1).running():
            await until(lambda: running)
            with postgres.frozen():
                await until(lambda: not running)
            await until(lambda: running)

    with closing(Database(Settings(database_url=postgres.new_database()))) as database:
        asyncio.run(story(database, []))


def test_a_task_that_fails_is_started_again(tmp_path, caplog):
    starts = []

    async def task():
        starts.append(1)
        raise RuntimeError("made up")

    async def story(background):
        background.register("task", task)
        async with background.running():
            await until(lambda: len(starts) == 2)

    with closing(Database(Settings(data_dir=tmp_path))) as database:
        asyncio.run(story(Background(database)))
    assert "made up" in caplog.text
