"""The page is type-checked against the npm packages, so it must run the very same ones."""

import pytest

from tests.support import ROOT
from tests.web.support import npm_file


@pytest.mark.parametrize(
    ("vendored", "released"),
    [
        ("preact/preact.js", "preact/dist/preact.mjs"),
        ("preact/hooks.js", "preact/hooks/dist/hooks.mjs"),
        ("htm/htm.module.js", "htm/dist/htm.module.js"),
        ("uplot/uPlot.iife.min.js", "uplot/dist/uPlot.iife.min.js"),
    ],
)
def test_a_vendored_library_is_its_release(vendored, released):
    assert (ROOT / "app/faultgas/web/vendor" / vendored).read_text("utf-8") == npm_file(released)
