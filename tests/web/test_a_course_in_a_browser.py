"""The journeys of students, the organiser and a final's audience."""

import os
import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from gwhist import Observation
from gwhist.v1 import arena_pb2 as pb
from support.arena import FIRST_LEGAL, QuickServer
from support.browser import Visitor, chromium, hurry_timers, sign_in, upload, watched_page
from support.processes import free_port, wait_for

pytestmark = [pytest.mark.long, pytest.mark.xdist_group("course in a browser")]

LONG = "W" * 32
FAULTY = FIRST_LEGAL.replace("return", "assert obs.hand_number < 4, obs.hand_number * 111; return")
REFUSED = "Failed to load resource"


@pytest.fixture(scope="module")
def server(shared):
    """Tournament 1 is a round robin, 2 a gauntlet, and 3 a hidden knockout."""
    server = QuickServer(
        shared, "--web", f"127.0.0.1:{free_port()}", settings='join_code = "spades-2"'
    )
    server.token, _ = server.team("Aces"), server.team("Idle")
    server.submit(server.token, LONG, {"bot.py": FAULTY})
    server.finish(server.begin("greedy", "random", LONG, hands=6))
    server.finish(server.begin("random", LONG, options={"against": [{"name": "greedy"}]}))
    final = {"knockout": True, "hidden": True, "name": "The final"}
    server.finish(server.begin("greedy", "random", "counter", LONG, options=final))
    shared.run(
        "assignment", "add", "One", "--due", "2999-01-01 10:00", "--against", "greedy", "--hands", 6
    )
    shared.run("assignment", "run", "One")
    shared.run("assignment", "release", "One")
    server.boss = shared.json("team", "rotate", "--organiser")["token"]
    return server


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, server):
    with watched_page(browser, server.site, expected=REFUSED) as page:
        yield page


def click(page, button):
    page.wait_for_load_state()  # A button shows before its scripts have run.
    page.get_by_role("button", name=button, exact=True).click()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_page_fits_and_is_accessible(browser, server, scheme, width):
    match = server.matches(bot=LONG, tournament="1")[0].id
    public = ["/", "/tournaments", "/tournaments/1", "/tournaments/2", "/tournaments/1/ratings"]
    public += [f"/bots/{LONG}", "/matches", f"/matches/{match}", "/play", "/join", "/team", "/no"]
    staff = [
        "/organiser",
        "/organiser?team=Aces",
        "/organiser?assignment=One",
        "/tournaments/3",
        "/tournaments/3/stage#rounds-2",
    ]
    look = {"color_scheme": scheme, "viewport": {"width": width, "height": 760}}
    problems, axe, rules = [], Axe(), {"resultTypes": ["violations"]}
    if scheme == "dark":  # The other rules look at the markup, which is the same.
        rules["runOnly"] = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
    for token, paths in [
        ("", public),
        (server.token, ["/team", "/team/feedback?assignment=One"]),
        (server.boss, staff),
    ]:
        with watched_page(browser, server.site, expected=REFUSED, **look) as page:
            if token:
                sign_in(page, token)
            for path in paths:
                assert page.goto(path).status == (404 if path == "/no" else 200), path
                if folder := os.environ.get("SCREENSHOTS"):
                    name = re.sub(r"\W", "_", f"{scheme}{path}{bool(token)}")
                    page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)
                if page.evaluate("document.documentElement.scrollWidth") > width:
                    problems.append((path, "too wide"))
                problems += [
                    (path, one["id"], one["nodes"][0]["html"], one["nodes"][0]["failureSummary"])
                    for one in axe.run(page, options=rules).response["violations"]
                    if one["impact"] in ("serious", "critical")
                ]
    assert problems == []


def test_a_mended_upload_replaces_the_bot_that_it_was_meant_for(page, server):
    sign_in(page, server.team("Menders"))
    page.get_by_label("Name, if not").fill("ace")
    expect(page.locator("#effect")).to_have_text("This is a new bot, ace.")
    upload(page, "bot.py", FIRST_LEGAL)
    expect(page.locator("#trial")).to_contain_text("accepted")
    upload(page, "bot.py", FIRST_LEGAL.replace("obs.legal[0]", "1 / 0"))
    expect(page.locator("#trial")).to_contain_text("refused")
    page.reload()
    expect(page.locator("#trial")).to_contain_text("return 1 / 0")
    upload(page, "bot.py", FIRST_LEGAL.replace("[0]", "[-1]"))
    expect(page.locator("#trial")).to_contain_text(re.compile("accepted.* of ace"))
    page.on("dialog", lambda question: question.accept())
    older = page.get_by_label("Version").input_value()
    click(page, "Roll back")
    expect(page.locator(".banner p code")).to_have_text(older)
    click(page, "Withdraw")
    expect(page.locator(".withdrawn")).to_be_visible()
    page.goto("/bots/ace")
    expect(page.locator("main")).to_contain_text("withdrawn")


def test_joining_by_code(page):
    page.goto("/join")
    page.get_by_label("join code").fill("wrong")
    page.get_by_label("name").fill("Joiners")
    click(page, "Make the team")
    expect(page.get_by_role("alert")).to_contain_text("code")
    page.get_by_label("join code").fill("spades-2")
    click(page, "Make the team")
    expect(page.locator("#token")).to_contain_text("gw_")
    page.get_by_role("link", name="Upload your first bot").click()
    expect(page.locator("h1")).to_have_text("Team Joiners")


def test_each_forfeit_has_its_own_cause_which_the_other_view_leaves_out(page, server):
    match = server.matches(bot=LONG, opponent="greedy", tournament="1")[0].id
    sign_in(page, server.token)
    page.goto(f"/matches/{match}?hand=3")
    expect(page.locator("#graph svg")).to_be_visible()
    expect(page.locator("#forfeit")).to_be_hidden()
    expect(page.locator("#forfeits li")).to_have_count(2)
    for cause in ("444", "555"):
        page.keyboard.press("n")
        expect(page.locator("#forfeit")).to_contain_text(re.compile(f"{LONG}.*trick 1.*{cause}"))
    page.goto(f"/matches/{match}?hand=3&play=31")
    obs = Observation.parse(text := page.locator("#position").text_content())
    assert obs.to_text() == text and obs.legal and (obs.hand_number, len(obs.tricks)) == (3, 15)
    page.keyboard.press("n")
    page.get_by_label("Show").select_option(label="What greedy saw")
    page.get_by_label("Show").press("ArrowRight")
    expect(page).to_have_url(re.compile("view=greedy"))
    assert "AssertionError" not in page.inner_text("main")
    assert "view=greedy" in page.locator("#strip a").first.get_attribute("href")


def test_the_stage_reveals_one_step_at_a_time_and_only_to_the_organiser(page, server, shared):
    assert page.goto("/tournaments/3/stage").status >= 400
    sign_in(page, server.boss)
    page.goto("/tournaments/3/stage")
    winner = shared.json("standings", 3)["standings"][0]["name"]
    expect(page.locator(".tie.undecided")).to_have_count(page.locator(".tie").count())
    for _ in range(page.locator(".tie").count()):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#announcement")).to_have_text(f"{winner} wins!")
    page.keyboard.press("m")
    page.keyboard.press("PageDown")
    page.reload()
    expect(page.locator("#announcement")).to_contain_text("Place ")
    assert winner not in page.inner_text("main")


def test_the_organiser_imports_starts_corrects_extends_and_marks(page, server, shared):
    sign_in(page, server.boss)
    page.goto("/organiser")
    expect(page.locator("#not-entered")).to_contain_text("Idle")
    roster = {
        "name": "r.csv",
        "mimeType": "text/csv",
        "buffer": b"Name,Team\nFirst Student,Aces\nOther Student,New\n",
    }
    page.locator("#roster [type=file]").set_input_files(roster)
    click(page, "Preview")
    expect(page.locator("#roster-result")).to_contain_text("Other Student")
    assert "New" not in [
        one.name for one in server.organiser.ListTeams(pb.ListTeamsRequest()).teams
    ]
    click(page, "Import")
    expect(page.locator(".issued")).to_contain_text("gw_")

    with page.expect_download() as tokens:
        page.locator(".issued a").click()
    assert "gw_" in tokens.value.path().read_text("utf-8-sig")

    page.get_by_label("Of tournament").select_option("1")
    with page.expect_download() as marks:
        click(page, "Download marks")
    assert f",,,,Aces,{LONG}," in marks.value.path().read_text("utf-8-sig")

    page.get_by_label("Bots, if not").fill("greedy, random")
    page.get_by_label("Cycles").fill("1000")
    click(page, "Start")
    expect(page.locator("#done")).to_contain_text("has started")
    questions, posts = [], []
    page.on("request", lambda sent: sent.method == "POST" and posts.append(sent.url))
    page.once("dialog", lambda question: (questions.append(question.message), question.dismiss()))
    click(page, "Cancel")
    assert len(questions) == 1 and "for good?" in questions[0]
    page.goto("/organiser")
    assert posts == [] and shared.json("tournaments")[0]["state"] == "unfinished"
    page.on("dialog", lambda question: question.accept())
    click(page, "Cancel")
    expect(page.locator("#done")).to_contain_text("is cancelled")

    match = server.matches(tournament="2")[0].id
    page.goto(f"/matches/{match}")
    page.get_by_label("Why it is void").fill("a power cut")
    page.keyboard.press("Enter")
    expect(page.locator("td", has_text="a power cut")).to_be_visible()
    assert "This match was voided" in Visitor(server.site).get(f"/matches/{match}").text

    page.goto("/organiser?team=Idle")
    expect(page.locator("main")).to_contain_text("no deadline to extend")
    shared.write("gwhist-data/settings.toml", "deadline = 2099-01-01T00:00:00Z")
    wait_for(lambda: page.reload() and page.get_by_label("Its own deadline").count())
    page.get_by_label("Its own deadline").fill("2099-01-02T03:04")
    click(page, "Set extension")
    expect(page.locator("#done")).to_contain_text("2099-01-02 03:04")


def test_a_cookie_cannot_be_used_as_a_token(server):
    (cookie,) = Visitor(server.site).sign_in(server.token).cookies.values()
    refusal = Visitor(server.site).send_form("/team/sign-in", token=cookie.removeprefix("team-"))
    assert refusal.status_code == 401 and "the token itself" in refusal.text


def test_staff_see_the_organisers_page_and_change_nothing(server, shared):
    staff = Visitor(server.site).sign_in(shared.json("staff", "add", "tutor")["token"])
    buttons = re.findall(r"<button[^>]*>([^<]+)", staff.get("/organiser").text)
    assert buttons == ["Sign out", "Download marks"]
    assert staff.send_form("/organiser/void", id="1", reason="no").status_code == 403
    assert Visitor(server.site).sign_in(server.token).get("/organiser").status_code == 403


def test_a_stale_table_plays_nothing_and_a_lost_answer_is_caught_up_with(page):
    page.goto("/play")
    page.get_by_label("Rules").select_option("free")
    click(page, "Deal")
    playable = ".hand button:enabled"
    expect(page.locator(playable).first).to_be_visible()
    other = page.context.new_page()
    other.goto("/play")
    expect(other.get_by_label("Rules")).to_have_value("free")
    page.route("**/play/card", lambda sent: (sent.fetch(), sent.abort()))
    page.locator(playable).last.click()
    expect(page.locator("#caption")).to_contain_text(" beat ")
    other.locator(playable).last.click()
    expect(other.locator("#problem")).to_contain_text("out of date")
    questions = []
    other.on("dialog", lambda question: (questions.append(question.message), question.dismiss()))
    click(other, "Deal")
    assert len(questions) == 1
    expect(other.locator(".stock-size")).to_contain_text("24")


def test_odd_requests_get_true_answers(server):
    visitor = Visitor(server.site)
    assert (visitor.head("/").status_code, visitor.head("/").content) == (200, b"")
    assert visitor.get("/api/matches?before=abc").status_code == 400
    assert visitor.get("/api/matches?bot=greedy&opponent=greedy").json() == []
    assert 'value="gredy"' in visitor.get("/matches?bot=gredy").text
    assert "text/javascript" in visitor.get("/static/live.js").headers["content-type"]


def test_a_restart_is_shown_on_a_live_page_and_signs_nobody_out(page, server, shared):
    settings = "gwhist-data/settings.toml"
    shared.write(settings, 'results = "teams"')
    wait_for(lambda: Visitor(server.site).get("/").status_code == 401)
    hurry_timers(page, 20)
    page.goto("/tournaments/1")
    page.get_by_label("token").fill(server.token)
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("/tournaments/1$"))
    expect(page.locator(".crosstable")).to_be_visible()
    page.wait_for_load_state()  # Or the server could stop before it has sent live.js.
    server.stop()
    expect(page.locator("#live-status")).to_contain_text("not up to date")
    server.start()
    shared.run("void", 1)
    expect(page.locator(".progress")).to_contain_text("voided")
    expect(page.locator("#live-status")).to_be_hidden()

    shared.write(settings, 'results = "organiser"\ndeadline = 2020-01-01T00:00:00Z')
    wait_for(lambda: page.goto("/").status == 403)
    page.goto("/team")
    expect(page.locator("main")).to_contain_text("The deadline passed at 2020-01-01 00:00")
    expect(page.locator("#upload, main a[href*='/bots/']")).to_have_count(0)
    assert page.goto(page.locator(".chips a").first.get_attribute("href")).status == 200


def test_an_assignment_from_its_form_to_a_students_replay(page, server, shared):
    page.on("dialog", lambda question: question.accept())
    shared.run("assignment", "add", "Tpyo", "--due", "2020-02-01 10:00")
    sign_in(page, server.token)
    expect(page.locator(".assignment", has_text="Tpyo")).to_be_visible()
    expect(page.locator("option", has_text="Tpyo")).to_have_count(0)
    page.context.clear_cookies()
    sign_in(page, server.boss)
    page.goto("/organiser?assignment=Tpyo")
    click(page, "Remove")
    expect(page.get_by_role("link", name="Tpyo")).to_have_count(0)
    page.get_by_text("Add an assignment").click()
    page.get_by_label("Title").fill("Two & more")
    page.get_by_label("Due, in UTC").fill("2999-02-01T10:00")
    page.get_by_label("Scale").fill("0=0,100=20")
    click(page, "Save")
    shared.run("assignment", "change", "Two & more", "--hands", 4)
    page.get_by_role("link", name="Two & more").click()
    click(page, "Run")
    expect(page.locator("#grades")).not_to_contain_text("not played yet")
    click(page, "Release")
    page.get_by_label("Why, for the log").fill("a fine report")
    page.get_by_label("Grade", exact=True).fill("17,5")
    click(page, "Set by hand")
    expect(page.locator("#grades")).to_contain_text("17.5")

    page.context.clear_cookies()
    sign_in(page, server.token)
    page.locator(".assignment", has_text="Grade 17.5").get_by_role("link").click()
    expect(page.locator("main")).to_contain_text("a fine report")
    page.locator("#mistakes a").first.click()
    expect(page.locator("#graph svg")).to_be_visible()
