"""Short ways to call the fleet, over HTTP and directly."""

from urllib.parse import quote

from faultgas.domain.samples import parse_sample
from faultgas.fleet import importing
from faultgas.fleet.intake import Post, add_samples, add_slowly
from faultgas.fleet.queries import Queries
from faultgas.tables.options import ReadOptions
from faultgas.tables.reader import read_file
from tests.support import on


def path(asset):
    return f"/v1/assets/{quote(asset, safe='')}"


def post(client, values, day=0, asset="T1", **more):
    return client.post(f"{path(asset)}/samples", json=values | {"sampled_at": on(day)} | more)


def correct(client, day, asset="T1", which=None, **changes):
    where = {"sampled_at": on(day)} | (which or {})
    return client.patch(f"{path(asset)}/samples", params=where, json=changes)


def event(client, kind, day, asset="T1", **more):
    return client.post("/v1/events", json={"asset": asset, "kind": kind, "at": on(day)} | more)


def condition(client, asset="T1"):
    return client.get(path(asset)).json()["condition"]


def listed(client, url):
    """The items of every page."""
    items = []
    while url:
        page = client.get(url).json()
        items += page["items"]
        url = page["next"]
    return items


def samples(client, asset="T1", query=""):
    return listed(client, f"{path(asset)}/samples?{query}")


def ids(client, query=""):
    return [asset["id"] for asset in listed(client, f"/v1/assets?{query}")]


def store_samples(store, *given):
    """Each is an asset's id and a sample's fields."""
    posts = [Post.of(asset, parse_sample(fields)) for asset, fields in given]
    outcomes = add_samples(store, posts)
    return [done or add_slowly(store, post) for post, done in zip(posts, outcomes, strict=True)]


def as_csv(given):
    rows = [{"asset": asset} | fields for asset, fields in given]
    header = list({key: None for row in rows for key in row})
    lines = [header, *([row.get(key, "") for key in header] for row in rows)]
    return "\n".join(",".join(map(str, line)) for line in lines).encode()


def import_samples(store, given, **options):
    file = read_file(as_csv(given), ReadOptions(decimal="point"))
    return importing.import_file(store, file, "tester", **options)


def conditions(store, asset):
    return Queries(store).asset(asset)["compartments"]
