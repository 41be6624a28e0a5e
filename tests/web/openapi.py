"""Prints the service's OpenAPI document, which the page's types are made from."""

import tempfile

from tests.support import client_for

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(client_for(data_dir=folder).get("/openapi.json").text)
