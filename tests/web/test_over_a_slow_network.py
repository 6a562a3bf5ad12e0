"""Forms act once, and pages neither lose nor misstate anything, with 150 ms of latency."""

import io
import re
import zipfile

import pytest
from playwright.sync_api import expect

from gwhist.v1 import arena_pb2 as pb
from support.arena import FIRST_LEGAL, QuickServer
from support.browser import Visitor, chromium, hurry_timers, sign_in, upload, watched_page
from support.processes import wait_for

pytestmark = [pytest.mark.long, pytest.mark.xdist_group("slow network")]

# It works and does not sleep, as a busy machine would refund some of a sleep.
WORK = "end = time.thread_time() + 0.03\n        while time.thread_time() < end: pass\n        "
SLOW = "import time\n" + FIRST_LEGAL.replace("return", f"{WORK}return")
FAILS_LATE = FIRST_LEGAL.replace("return", "assert obs.hand_number != 103; return")


@pytest.fixture(scope="module")
def server(shared):
    settings = 'join_code = "open"\nmove_ms = 5'
    server = QuickServer(shared, "--web", "127.0.0.1:0", settings=settings)
    server.boss = shared.json("team", "rotate", "--organiser")["token"]
    return server


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def delayed(page):
    conditions = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", conditions | {"latency": 150})
    hurry_timers(page, 10)
    return page


@pytest.fixture
def page(browser, server):
    with watched_page(browser, server.site, expected="Failed to load resource") as page:
        page.questions = []
        page.on("dialog", lambda asked: (page.questions.append(asked.message), asked.accept()))
        yield delayed(page)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def click_twice(page, name):
    button(page, name).evaluate(
        "b => { b.click(); AbortSignal.timeout(120).onabort = () => b.click(); }"
    )


def test_a_double_click_acts_once_and_shows_that_answer(page, server, shared):
    page.goto("/join")
    page.get_by_label("join code").fill("open")
    page.get_by_label("name").fill("Twice")
    click_twice(page, "Make the team")
    expect(page.locator("#token")).to_contain_text("gw_")
    page.context.clear_cookies()
    sign_in(page, server.boss)
    page.get_by_label("A new team").fill("Added")
    click_twice(page, "Add")
    expect(page.locator("#done")).to_contain_text("gw_")
    before = len(shared.json("tournaments"))
    page.get_by_label("Bots, if not").fill("greedy random")
    page.get_by_label("Hands").fill("2")
    click_twice(page, "Start")
    expect(page.locator("#done")).to_contain_text("has started")
    assert len(shared.json("tournaments")) == before + 1


def test_imported_tokens_outlast_the_next_preview(page, server):
    sign_in(page, server.boss)
    roster = {"name": "r.csv", "mimeType": "text/csv", "buffer": b"Name,Team\nA Student,Listed\n"}
    page.locator("#roster [type=file]").set_input_files(roster)
    for _ in range(2):
        button(page, "Preview").click()
        button(page, "Import").click()
        expect(page.locator("#teams")).to_contain_text("Listed")
        expect(page.locator("#roster-result")).not_to_contain_text("Reading")
        expect(page.locator(".issued pre")).to_contain_text("gw_")
    page.get_by_role("link", name="Leaderboard").click()
    expect(page.locator("h1")).to_have_text("Leaderboard")
    assert len(page.questions) == 1


def test_another_file_is_another_bot_and_a_withdrawn_one_comes_back(page, server):
    sign_in(page, server.team("Two files"))
    expect(page.locator("#limits")).to_contain_text(re.compile("5 ms a turn.*1,024 MB of memory"))
    page.get_by_label("Name, if not").fill("first")
    upload(page, "a.py", FIRST_LEGAL)
    expect(page.locator("#trial")).to_contain_text("of first")
    button(page, "Withdraw").click()
    expect(page.locator(".withdrawn")).to_contain_text("first")
    upload(page, "second.py", FIRST_LEGAL + "# 2")
    expect(page.locator("#trial")).to_contain_text("of second")
    button(page, "Bring back").click()
    expect(button(page, "Withdraw")).to_have_count(2)


def test_a_trial_shows_its_result_and_warning_to_a_page_opened_meanwhile(page, server):
    sign_in(page, token := server.team("Slow"))
    other = page.context.new_page()
    other.goto("/team")
    upload(other, "slow.py", SLOW, no_wait_after=True)
    wait_for(lambda: server.client(token).GetMyTeam(pb.GetMyTeamRequest()).pending)
    page.reload()
    expect(page.locator("#trial")).to_contain_text(re.compile("accepted.*run out of time", re.S))


def test_the_stage_names_no_false_winner_and_keeps_the_room_on_it(page, server, shared):
    for name in ("left", "right"):
        server.submit(server.team(name), name)
    final = server.begin("left", "right", hands=3, options={"knockout": True, "hidden": True})
    server.finish(final)
    sign_in(page, server.boss)
    winner = shared.json("standings", final)["bracket"][0]["winner"]
    shared.run("team", "disqualify", winner, "--reason", "copied")
    page.goto(f"/tournaments/{final}/stage#rounds-1")
    expect(page.locator("#announcement")).to_contain_text("but is disqualified")
    expect(page.get_by_role("link", name="Leave")).to_have_attribute("href", "/tournaments")
    button(page, "Publish").evaluate("button => { button.click(); button.click(); }")
    expect(button(page, "Show it to everyone?")).to_be_visible()
    wait_for(
        lambda: (
            page.locator("form button").dispatch_event("click") or button(page, "Published").count()
        )
    )
    assert "/stage" in page.url and not shared.json("standings", final)["hidden"]

    (match,) = server.matches(tournament=final)
    shared.run("report", final, "-o", "final", "--review", 1, process=True)
    text = (shared.path / "final" / f"match-{match.id}.html").read_text("utf-8")
    assert "is disqualified" in text and "first 1 hand only" in text

    unfinished = server.begin("greedy", "random", hands=1, cycles=1000)
    wait_for(lambda: server.matches(tournament=unfinished))
    page.goto(f"/tournaments/{unfinished}/stage#places-9")
    expect(page.locator("#announcement")).to_contain_text("First so far")
    page.goto("/organiser")
    expect(button(page, "Cancel")).to_be_visible()
    shared.run("cancel", unfinished)
    expect(button(page, "Cancel")).to_have_count(0)


def test_corrections_say_what_they_are_about_and_staff_reach_code(page, server):
    server.submit(server.team("Coders"), "coded")
    sign_in(page, server.boss)
    server.finish(played := server.begin("coded", "random", options={"name": "Warm-up"}))
    page.locator("#corrected").select_option(played)
    with page.expect_download() as code:
        page.locator("#teams tr", has_text="Coders").get_by_role(
            "link", name="code", exact=True
        ).click()
    assert zipfile.ZipFile(io.BytesIO(code.value.path().read_bytes())).namelist() == ["bot.py"]
    assert Visitor(server.site).get("/bots/coded/code").status_code == 401
    page.get_by_label("Why, for the log").fill("a slip")
    button(page, "Rematch").click()
    expect(page.get_by_role("alert")).to_contain_text('"Bot" must name')
    button(page, "Void tournament").click()
    expect(page.locator("#done")).to_contain_text("is voided")
    assert len(page.questions) == 2 and all("Warm-up" in asked for asked in page.questions)


def test_an_older_version_has_its_own_record(page, server, shared):
    token = server.team("Versions")
    old = server.submit(token, "low").bot.version
    server.submit(token, "low", {"bot.py": FIRST_LEGAL.replace("[0]", "[-1]")})
    played = server.begin("low", f"low@{old}", "random")
    server.finish(played)
    assert f"Version {old}, head to head" in shared.run("ratings", f"low@{old}").stdout
    page.goto(f"/bots/low@{old}")
    for link in page.locator("section a.score").all():
        assert f"?bot=low%40{old}" in link.get_attribute("href")
    assert page.locator("section a.score").count() == 2
    shared.run("void", played)
    shared.run("report", played, "-o", "versions", "--review", 0, process=True)
    pages = {file.name: file.read_text("utf-8") for file in shared.path.glob("versions/bot-*")}
    assert len(pages) == 3 and f"bot-low@{old}.html" in pages
    assert all("was voided" in text and "has no place" not in text for text in pages.values())


def test_a_late_forfeit_is_listed_and_its_link_shows_the_table(page, server):
    server.submit(server.team("Late"), "late", {"bot.py": FAILS_LATE})
    (match,) = server.finish(server.begin("late", "random", hands=105))
    page.goto(f"/matches/{match.id}")
    page.get_by_role("link", name="See the list").click()
    page.locator("#forfeits a").click()
    expect(page.locator("#forfeit")).to_contain_text("raised an error")
    expect(page.locator("#table")).to_be_in_viewport(ratio=0.9)


def test_a_bracket_explains_a_draw_and_keeps_its_place_on_a_phone(browser, server, shared):
    for name in "abcde":
        server.submit(server.team(f"team {name}"), name)
    matches = []
    while len(matches) <= 4:  # Until a tie has a draw.
        matches = server.finish(
            played := server.begin(*"abcde", hands=2, options={"knockout": True})
        )
    with watched_page(browser, server.site, viewport={"width": 360, "height": 700}) as page:
        delayed(page).goto(f"/tournaments/{played}")
        expect(page.locator("#standings tbody tr").first).to_contain_text("Winner")
        expect(page.locator(".tie small").first).to_contain_text(", drawn, and match")
        page.locator("#bracket").evaluate("box => box.scrollTo(150, 0)")
        shared.run("void", played)
        expect(page.locator(".progress")).to_contain_text("voided")
        assert page.locator("#bracket").evaluate("box => box.scrollLeft") == 150
