import io
import re
import subprocess
from datetime import UTC, datetime, timedelta
from html.parser import HTMLParser
from urllib.parse import quote
from xml.etree import ElementTree

import pytest
from openpyxl import load_workbook
from playwright.sync_api import sync_playwright

from tests.support import ARC, QUIET, ROOT, assert_problem, client_for, program, running_service

TODAY = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
ODD = '=1+1</title></style><script>alert("x")</script>{{7*7}}'


def ago(days):
    return (TODAY - timedelta(days=days)).date().isoformat()


def post(client, asset, gases, days, **more):
    sample = {"source": "lab", "sampled_at": ago(days)} | gases | more
    client.post(f"/v1/assets/{quote(asset)}/samples", json=sample).raise_for_status()


class Page(HTMLParser):
    """A report's words under each h2, and its tags."""

    def __init__(self, response):
        super().__init__()
        assert response.status_code == 200, response.text
        self.html, self.tags, self.attributes = response.text, set(), set()
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def words(self, heading=None, level="h2"):
        html = self.html.split("</style>", 1)[1]
        if heading:
            html = re.split(f"<h[2{level[1]}]>", html.split(f"<{level}>{heading}</{level}>")[1])[0]
        return " ".join(re.sub("<[^>]*>", " ", html).split())

    def charts(self):
        found = map(ElementTree.fromstring, re.findall("<svg.*?</svg>", self.html))
        return [(svg.get("aria-label"), svg) for svg in found]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with client_for(data_dir=tmp_path_factory.mktemp("data")) as client:
        for asset in ("steady", "worse", "passing", "earlier", ODD):
            post(client, asset, QUIET, 200)
        post(client, "worse", ARC, 10)
        post(client, "worse", ARC | {"c2h2": 9000}, 5, compartment="tap_changer")
        post(client, "earlier", ARC, 100)
        post(client, "better", ARC, 100)
        post(client, "passing", ARC, 20)
        for asset in ("better", "passing"):
            event = {"asset": asset, "kind": "oil_treatment", "at": ago(15), "text": "Degassed."}
            client.post("/v1/events", json=event).raise_for_status()
            post(client, asset, QUIET, 12)
        post(client, "new", QUIET, 3)
        post(client, "overdue", QUIET, 900)
        post(client, "silent", QUIET, 50, source="monitor")
        client.put("/v1/assets/empty", json={})
        post(client, ODD, ARC, 9, compartment="bushing", position=ODD)
        client.patch(
            f"/v1/assets/{quote(ODD)}", json=dict.fromkeys(("name", "notes", "location"), ODD)
        )
        client.post(
            "/v1/events", json={"asset": ODD, "kind": "note", "at": ago(1), "text": ODD + "\x07"}
        )
        yield client


def test_the_fleet_report_says_what_changed_in_its_period(service):
    page = Page(service.get("/v1/reports/fleet"))
    assert "worse No action → Urgent" in page.words("Worse", "h3")
    assert re.search(
        r"passing No action → Urgent .* → Watch", page.words("Rose and fell back", "h3")
    )
    assert "better Urgent → Watch" in page.words("Better", "h3")
    assert "Degassed." in page.words("Work and notes", "h3")
    moved = page.words("What changed").split("Gas and monitor alarms")[0]
    assert not {"steady", "earlier", "new"} & set(moved.split())

    before = Page(service.get("/v1/reports/fleet", params={"start": ago(120), "end": ago(90)}))
    assert "earlier No action → Urgent" in before.words("Worse", "h3")
    assert "better Not yet sampled → Urgent" in before.words("Worse", "h3")
    assert "passing" not in before.words("What changed")


def test_the_fleet_report_gives_reasons_and_never_calls_the_unknown_well(service):
    page = Page(service.get("/v1/reports/fleet"))
    condition = service.get("/v1/assets/earlier").json()["condition"]
    attention = page.words("Needs attention").replace("&#39;", "'")
    assert re.search(
        re.sub(r"\d{4}-\d\d-\d\d", r"\\d+ \\w{3} \\d{4}", condition["reason"]), attention
    )
    assert condition["advice"] in attention
    assert "silent Monitor silent Its monitor has sent nothing" in page.words("Data in doubt")
    assert "empty Unknown It has no sample." in page.words("Data in doubt")
    assert re.search(r"3 No action 1 overdue 1 Unconfirmed poor data 1 Unknown", page.words())
    assert re.search(
        r"overdue No action \d+ \w+ \d+ \d+ \w+ \d+ overdue", page.words("All transformers")
    )


def test_the_workbook_has_a_row_for_each_transformer_and_no_formula(service):
    answer = service.get("/v1/reports/fleet?format=xlsx")
    by_accept = service.get("/v1/reports/fleet", headers={"Accept": answer.headers["content-type"]})
    assert by_accept.content[:2] == b"PK"
    book = load_workbook(io.BytesIO(answer.content))
    header, *values = book.active.values
    rows = {row[0]: dict(zip(header, row, strict=True)) for row in values}
    assert len(values) == service.get("/v1/assets").json()["total"]
    worse = rows["worse"]
    assert (worse["Priority"], worse["In the period"], worse["C2H2 (ppm)"]) == (
        "Urgent",
        "Worse",
        260,
    )
    assert worse["Since"].date().isoformat() == ago(10)
    assert (rows["silent"]["Priority"], rows["empty"]["Priority"]) == ("Monitor silent", "Unknown")
    assert rows[ODD]["Name"] == ODD
    assert book.sheetnames == ["Transformers", "Changes", "Alarms", "Events", "About"]
    assert "f" not in {cell.data_type for sheet in book for row in sheet.rows for cell in row}


def test_the_asset_report_has_charts_diagrams_and_history_for_each_compartment(service):
    page = Page(service.get("/v1/reports/asset?asset=WORSE"))
    labels = [label for label, _ in page.charts()]
    assert labels.count("Acetylene (C₂H₂), over time") == 2
    diagrams = [label for label in labels if "Duval" in label]
    assert diagrams == ["Duval Triangle 1", "Duval Pentagon 1", "Duval Triangle 2"]
    assert "Main tank: No action → Urgent" in page.words("History")
    assert "420 95 18 140 260" in page.words()


def test_a_chart_puts_each_sample_at_its_time_and_value(service):
    charts = dict(Page(service.get("/v1/reports/asset?asset=passing")).charts())
    svg = charts["Acetylene (C₂H₂), over time"]
    ticks = {tick.text: float(tick.get("y")) - 3 for tick in svg.findall("text[@class='end']")}
    drawn = re.findall(r"M([\d.]+) ([\d.]+)", svg.find("path[@class='lab dots']").get("d"))
    xs, ys = ([float(value) for value in axis] for axis in zip(*drawn, strict=True))
    ppm = [(ticks["0"] - y) / (ticks["0"] - ticks["100"]) * 100 for y in ys]
    assert ppm == pytest.approx([0, 260, 0], abs=1)
    assert (xs[1] - xs[0]) / (xs[2] - xs[0]) == pytest.approx(180 / 188, abs=0.002)
    assert xs[1] < float(svg.find("path[@class='event']").get("d")[1:].split()[0]) < xs[2]
    band = {box.get("class"): float(box.get("x")) for box in svg.findall("rect")}
    assert band == dict(zip(("none", "urgent", "watch"), xs, strict=True))


def test_a_monitors_silence_is_a_gap_and_its_last_days_have_their_own_charts(tmp_path):
    with client_for(data_dir=tmp_path) as client:
        for days in (*range(300, 290, -1), *range(10, 0, -1)):
            post(client, "T1", QUIET | {"h2": 12 + days % 3}, days, source="monitor")
        page = Page(client.get("/v1/reports/asset?asset=T1"))
    whole, lately = (
        svg.find("path[@class='monitor']").get("d")
        for label, svg in page.charts()
        if label.startswith("Hydrogen")
    )
    assert [(line.count("M"), line.count("L")) for line in (whole, lately)] == [(2, 18), (1, 9)]


def test_a_silent_monitors_channels_are_not_called_good(service):
    assert "State Silent Silent" in Page(service.get("/v1/reports/asset?asset=silent")).words()


def test_a_period_limits_the_history_but_never_hides_the_present(service):
    page = Page(service.get("/v1/reports/asset", params={"asset": "worse", "end": ago(50)}))
    assert "High-energy discharge (D2) Urgent" in page.words()
    assert "→ Urgent" not in page.words()
    assert "420 95 18 140 260" not in page.words()


@pytest.mark.parametrize("path", ["fleet", f"asset?asset={quote(ODD)}", "asset?asset=empty"])
def test_a_report_is_self_contained_and_keeps_text_as_text(service, path):
    answer = service.get(f"/v1/reports/{path}")
    page = Page(answer)
    assert not page.tags & {"script", "link", "img", "iframe"}
    assert not page.attributes & {"src", "href"}
    assert not re.search(r"url\(|@import", page.html)
    assert ("&lt;script&gt;" in page.html and "{{7*7}}" in page.html) == ("empty" not in path)
    assert "default-src 'none'" in answer.headers["content-security-policy"]


def test_mistakes_and_an_empty_fleet(fleet):
    assert "The fleet is empty." in Page(fleet.get("/v1/reports/fleet")).words()
    assert load_workbook(io.BytesIO(fleet.get("/v1/reports/fleet?format=xlsx").content))
    assert_problem(fleet.get("/v1/reports/asset?asset=T9"), 404, "T9")
    for query in ("start=2024-02-01&end=2024-01-01", "start=9999-01-01", "end=0001-01-01", "end=x"):
        assert_problem(fleet.get(f"/v1/reports/fleet?{query}"), 422)
    post(fleet, "ancient", ARC, 0, sampled_at="0001-01-01")
    post(fleet, "ancient", {"furfural": 900}, 2)
    for path in ("fleet?start=0001-01-01", "fleet?format=xlsx", "asset?asset=ancient"):
        assert fleet.get(f"/v1/reports/{path}").status_code == 200


def test_every_demonstration_unit_has_a_report_and_the_manuals_commands_print_whole(tmp_path):
    with running_service(tmp_path, api_keys="secret") as client:
        client.headers["Authorization"] = "Bearer secret"
        client.put("/v1/demo").raise_for_status()
        rows = "".join(f"U{n:03},{ago(9)},12,6,4,3,0\n" for n in range(130))
        client.post("/v1/import", content="asset,date,h2,ch4,c2h6,c2h4,c2h2\n" + rows)
        post(client, "North/T1", ARC, 3)
        for asset in client.get("/v1/assets?demo=true").json()["items"]:
            Page(client.get("/v1/reports/asset", params={"asset": asset["id"]})).charts()
        script = re.search(r"```sh\n(.*?)```", (ROOT / "docs/reports.md").read_text(), re.DOTALL)[1]
        settings = f"KEY=secret FAULTGAS={str(client.base_url).rstrip('/')}; export no_proxy='*'\n"
        subprocess.run(["sh", "-ec", settings + script], cwd=tmp_path, check=True)

    def printed(name, paper):
        page.set_content((tmp_path / name).read_text())
        command = [program("pdftotext"), "-layout", "-", "-"]
        text = subprocess.run(command, input=page.pdf(format=paper), capture_output=True).stdout
        return text.decode().split("\f")[:-1]

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=program("chromium"),
            args=["--disable-background-networking", "--disable-component-update", "--disable-gpu"],
        ).new_page()
        for paper in ("A4", "Letter"):
            sheets = printed("fleet.html", paper)
            assert "Needs attention" in sheets[0]
            assert len(set(re.findall(r"U\d{3}", "".join(sheets)))) == 130
            assert f"Page {len(sheets)} of {len(sheets)}" in sheets[-1]
            assert re.search("Transformer +Priority", sheets[-1]), "the header row repeats"
            assert "High-energy discharge" in printed("T1.html", paper)[0]
