"""The screen that diagnoses one typed sample."""

from playwright.sync_api import expect

from tests.web.support import PHONE, ago, assert_usable, button, fill, rows, submit, verdict

ARC = "#/sample?h2=420&ch4=95&c2h6=18&c2h4=140&c2h2=260"
QUIET = "#/sample?h2=12&ch4=6&c2h6=4&c2h4=3&c2h2=0"


def test_a_sample_is_typed_by_keyboard_and_its_verdict_has_a_link(page):
    page.goto("#/sample")
    page.get_by_label("Hydrogen").focus()
    for text in ("420", "95,5", "18", "140", "260"):
        page.keyboard.type(text)
        page.keyboard.press("Enter" if text == "260" else "Tab")
    expect(verdict(page)).to_contain_text("UrgentHigh-energy discharge")
    expect(page.get_by_role("img", name="Duval Triangle 1: zone D2")).to_be_visible()
    expect(page.locator(".legend").first).to_contain_text("DTMixed thermal and electrical fault")
    expect(page.get_by_text("Every source agrees with the verdict.")).to_be_visible()
    expect(rows(page, "Over the standard's tables").last).to_contain_text("7 in Table 2")
    expect(page.locator(".gas-image img")).not_to_have_js_property("naturalWidth", 0)
    assert_usable(page)

    page.reload()
    expect(verdict(page)).to_contain_text("Urgent")
    expect(page.get_by_label("Methane")).to_have_value("95.5")
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation")).to_be_hidden()
    expect(page.locator(".readings").get_by_text("95.5")).to_be_visible()


def test_a_verdict_never_stands_beside_other_numbers(page):
    page.goto(QUIET + "&co=200")
    expect(verdict(page)).to_contain_text("No action")
    fill(page, Acetylene="260")
    expect(verdict(page)).to_have_count(0)
    page.reload()
    expect(page.get_by_label("Acetylene")).to_have_value("260")
    expect(page.get_by_text("These values have not been diagnosed")).to_be_visible()
    button(page, "Diagnose").click()
    expect(verdict(page)).to_contain_text("Urgent")

    button(page, "Clear").click()
    expect(page.get_by_label("Carbon monoxide")).to_have_value("")
    page.go_back()
    page.go_back()
    expect(verdict(page)).to_contain_text("No action")
    expect(page.get_by_label("Acetylene")).to_have_value("0")


def test_a_doubtful_number_is_asked_about_by_its_field(page):
    page.goto(QUIET)
    fill(page, Hydrogen="1.200", Carbon_monoxide="1,250", Oxygen="lots", Age="400")
    button(page, "Diagnose").click()
    expect(page.get_by_label("Hydrogen")).to_be_focused()
    expect(page.get_by_label("Oxygen")).to_have_accessible_description("Type a number.")
    expect(verdict(page)).to_have_count(0)
    assert_usable(page)
    button(page, "1200").click()
    button(page, "1250").click()
    fill(page, Oxygen="21 000")
    button(page, "Diagnose").click()
    age = page.get_by_label("Age of the unit")
    expect(age).to_have_accessible_description("This must be a number of years from 0 to 150")
    age.fill("40")
    age.press("Enter")
    expect(verdict(page)).to_contain_text("Urgent")
    expect(page.locator(".readings")).to_contain_text("CO1250 ppm")


def test_numbers_are_read_as_people_type_them(page):
    expected = {
        **{"95,5": 95.5, "0.125": 0.125, "0,125": 0.125, ".5": 0.5, "1250,125": 1250.125},
        **{"1,250.5": 1250.5, "1.250,5": 1250.5, "12 500": 12500, "1'250": 1250},
        **{"1,000,000": 1e6, "< 0,5": "<0.5", "n.d.": "ND", "1.2340": 1.234},
        **{"1,250": ["1250", "1.25"], "1.234": ["1234", "1.2340"], "<1.000": ["<1000", "<1"]},
        **dict.fromkeys(
            ["-1", "1,2,3", "1.250.5", "12 5", "0x10", "1O", "2000000", "<"], "refused"
        ),
    }
    page.goto("#/sample")
    read = """async (texts) => {
        const { readConcentration } = await import("./static/core/numbers.js");
        return texts.map((text) => {
            try { return readConcentration(text, 1e6); }
            catch ({ choices }) { return choices.length ? choices : "refused"; }
        });
    }"""
    assert dict(zip(expected, page.evaluate(read, list(expected)), strict=True)) == expected


def test_one_gas_gets_no_green_tick(page):
    page.goto("#/sample?h2=5")
    expect(verdict(page)).to_contain_text("Incomplete")
    expect(verdict(page)).not_to_contain_text("No action")


def test_a_phone_shows_the_verdict_even_if_its_pictures_fail(page):
    page.set_viewport_size(PHONE)
    for picture in ("image", "diagrams"):
        page.route(f"**/v1/{picture}?*", lambda route: route.abort())
    page.goto("#/sample")
    button(page, "Example").click()
    expect(page.get_by_text("The picture could not be loaded.")).to_be_visible()
    expect(verdict(page).get_by_role("heading", level=2)).to_be_in_viewport(ratio=1)
    page.unroute("**/v1/diagrams?*")
    button(page, "Try again").click()
    expect(page.get_by_role("img", name="Duval Pentagon 1")).to_be_visible()
    assert_usable(page)


def test_a_tap_changer_gets_its_own_triangle_and_can_be_stored(page, service):
    page.goto(ARC + "&compartment=tap_changer")
    expect(page.get_by_role("img", name="Duval Triangle 2")).to_be_visible()
    button(page, "Save to a transformer").click()
    submit(page, "Store the sample", Transformer="T/1 ?#%", Sampled_on=ago(1)[:10])
    expect(page.get_by_role("heading", level=1)).to_have_text("T/1 ?#%")
    (asset,) = service.get("/v1/assets").json()["items"]
    assert (asset["id"], asset["condition"]["compartment"]) == ("T/1 ?#%", "tap_changer")
