"""Generated requests get no 500, and no answer that departs from the OpenAPI document."""

import pytest
import schemathesis
from hypothesis import given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.support import running_service

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with running_service(tmp_path_factory.mktemp("schema")) as client:
        client.put("/v1/demo")
        yield client


@pytest.fixture(scope="module")
def document(service):
    return schemathesis.openapi.from_url(f"{service.base_url}/openapi.json")


@pytest.mark.parametrize("mode", GenerationMode)
def test_generated_requests(document, mode):
    operations = [result.ok() for result in document.get_all_operations()]
    assert len(operations) > 20
    for operation in operations:
        # An operation without parameters has no wrong way to be called.
        if mode is GenerationMode.POSITIVE or operation.body or operation.query:

            @settings(max_examples=30)
            @given(operation.as_strategy(generation_mode=mode))
            def check(case):
                case.call_and_validate(checks=CHECKS)

            check()


@pytest.mark.parametrize(
    ("path", "values"),
    [
        ("/v1/assets", {}),
        ("/v1/assets/{id}", {"path_parameters": {"id": "DEMO-1"}}),
        ("/v1/assets/{id}/samples", {"path_parameters": {"id": "DEMO-2"}}),
        ("/v1/trend", {"query": {"asset": "DEMO-1"}}),
    ],
)
def test_answers_about_a_full_fleet(service, document, path, values):
    service.put("/v1/demo")
    assert document[path]["GET"].Case(**values).call_and_validate(checks=CHECKS).status_code == 200
