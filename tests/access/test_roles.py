"""Walks every route, with a key of every role."""

import re
from contextlib import closing

import pytest
from fastapi.routing import iter_route_contexts

from faultgas.access.named_keys import NamedKeys
from faultgas.access.roles import Role
from faultgas.api.application import create_api
from faultgas.api.dependencies import Needs
from faultgas.api.middleware.authentication import PUBLIC
from faultgas.services.container import Services
from faultgas.settings import Settings
from tests.support import client_for

#: Any other route that reads needs a reader, and any other that does not, an engineer.
EXCEPTIONS = {
    "GET /metrics": Role.SCRAPER,
    "POST /v1/diagnose": Role.READER,
    "POST /v1/diagnose/batch": Role.READER,
    "POST /v1/diagnose/file": Role.READER,
    "POST /v1/assets/{id:path}/samples": Role.GATEWAY,
    "DELETE /v1/assets/{id:path}": Role.ADMIN,
}


def declared(dependant):
    own = [dependant.call.role] if isinstance(dependant.call, Needs) else []
    return own + [role for inner in dependant.dependencies for role in declared(inner)]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    settings = {"data_dir": folder, "metrics_key_file": folder / "metrics-key"}
    with closing(Services(Settings(**settings))) as services:
        named = NamedKeys(services.database)
        keys = {role: named.add(role.word, role, "test") for role in Role if role >= Role.READER}
        routes = {
            (method, route.path): declared(route.dependant)
            for route in iter_route_contexts(create_api(services).routes)
            for method in route.methods or ()
            if route.path not in PUBLIC
        }
    keys[Role.SCRAPER] = settings["metrics_key_file"].read_text().strip()
    with client_for(**settings) as client:
        yield client, keys, routes


def test_every_route_declares_the_role_that_it_should(site):
    _, _, routes = site
    usual = {"GET": Role.READER, "HEAD": Role.READER}
    assert routes == {
        (method, path): [EXCEPTIONS.get(f"{method} {path}", usual.get(method, Role.ENGINEER))]
        for method, path in routes
    }
    assert set(EXCEPTIONS) < {" ".join(route) for route in routes}


def test_every_route_lets_in_its_role_and_those_above_it_and_no_other(site):
    client, keys, routes = site
    for (method, path), (needed,) in routes.items():
        url, body = re.sub(r"\{.*?\}", "1", path), None if method == "GET" else {}
        assert client.request(method, url, json=body).status_code == 401, (method, path)
        for role, key in keys.items():
            headers = {"Authorization": f"Bearer {key}"}
            status = client.request(method, url, json=body, headers=headers).status_code
            let_in = status not in (401, 403) and status < 500
            assert let_in if role >= needed else status == 403, (method, path, role, status)
