import json

from tests.support import client_for


def test_each_request_is_one_json_line_with_its_id(tmp_path, capsys):
    with client_for(data_dir=tmp_path, log_level="info") as client:
        client.get("/v1/x%0A%7B%22forged%22", headers={"X-Request-ID": "scada-17"})
        made = client.get("/v1/model", headers={"X-Request-ID": "not a plain id"}).headers[
            "x-request-id"
        ]
    first, second = map(json.loads, capsys.readouterr().err.splitlines())
    assert (first["request_id"], first["status"]) == ("scada-17", 404)
    assert second["request_id"] == made != "not a plain id"
