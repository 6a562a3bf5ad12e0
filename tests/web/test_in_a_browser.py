import json
import re

import pytest
from playwright.sync_api import expect

from gwhist import Card, Game
from gwhist.deduce import known_cards
from support.arena import FIRST_LEGAL, QuickServer
from support.browser import chromium, hurry_timers, sign_in, upload, watched_page

pytestmark = [pytest.mark.long, pytest.mark.xdist_group("browser")]

MARKUP = "<img src=x onerror=alert(1)></script>"
NOISY = f"print({MARKUP!r})\n{FIRST_LEGAL}".replace(
    "return", f"assert obs.hand_number != 4, {MARKUP!r}; return"
)


@pytest.fixture(scope="module")
def server(shared):
    server = QuickServer(shared, "--web", "127.0.0.1:0")
    server.token = server.team(MARKUP)
    server.submit(server.token, "noisy", {"bot.py": NOISY})
    server.finish(server.begin("greedy", "random", hands=120, seed="1"))
    server.finish(server.begin("greedy", "random", "noisy", hands=6))
    server.record = shared.json("replay", 1)
    return server


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, server):
    with watched_page(browser, server.site) as page:
        yield page


def cards_in_each(page, *selectors):
    script = "s => [...document.querySelectorAll(`${s} [data-card]`)].map(one => one.dataset.card)"
    found = page.evaluate(f"selectors => selectors.map({script})", list(selectors))
    return [sorted(map(Card.parse, names)) for names in found]


def cards_in(page, selector):
    return cards_in_each(page, selector)[0]


def test_from_the_leaderboard_to_a_replay(page, server):
    page.goto("/")
    expect(page.locator(".board .interval")).to_have_count(3)
    page.get_by_role("link", name="Tournament 2").click()
    names = page.locator("#standings .name a").all_inner_texts()
    page.locator(".crosstable [tabindex='0']").focus()
    for key in ("ArrowDown", "Enter"):  # Over the diagonal, to the third row.
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(f"bot={names[2]}&opponent={names[1]}"))
    page.locator("a.score").click()
    expect(page.locator("#verdict")).to_have_text("✓ Deals verified")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the record").click()
    assert set(json.loads(download.value.path().read_text())["bots"]) == set(names[1:])
    page.locator("h1 a").first.click()
    expect(page.locator(".history circle")).to_have_count(1)
    page.get_by_role("link", name="Free rules").click()
    expect(page.get_by_text("no rated match under free rules")).to_be_visible()


def test_every_step_shows_what_the_rules_say_and_a_bots_view_no_more(page, server):
    hand, name = server.record["hands"][103], server.record["bots"][1]
    game = Game(*(map(Card.parse, hand[pile]) for pile in ("leader_hand", "dealer_hand", "stock")))
    seat = int(hand["dealer"] == 1)
    page.goto(f"/matches/1?hand=103&view={name}")
    expect(page.locator("#verdict")).to_have_text("✓ Deals verified")
    for card in hand["plays"]:
        obs = game.observe(seat)
        near, stock, far, every = cards_in_each(page, ".near .hand", ".stock", ".far .hand", "main")
        assert near == list(obs.hand) and stock == [obs.face_up] * (obs.stage == 1)
        assert set(far) == set(known_cards(obs)) - {obs.led}
        assert not set(every) & set(obs.unseen)
        game.play(Card.parse(card))
        page.keyboard.press("ArrowRight")
    expect(page.locator("#caption")).to_contain_text(f"wins the hand {max(game.tricks_won)}–")

    page.keyboard.press("v")
    page.locator("#scrub").fill("0")
    assert len(cards_in(page, "#table")) == 27
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page).to_have_url(re.compile(r"hand=103&play=[1-9]\d?$"))


def test_the_next_hand_may_be_on_the_next_page(page):
    page.goto("/matches/1?hand=99&view=greedy")
    page.keyboard.press("n")
    expect(page).to_have_url(re.compile("(?=.*hand=100)(?=.*view=greedy)"))


def test_a_mistake_is_marked_with_the_better_cards_and_has_a_link(page, server, shared):
    mistakes = shared.json("review", 1, "--hand", 0)["hands"][0]["mistakes"]
    mistake = mistakes[0]
    page.goto("/matches/1")
    expect(page.locator("#review li")).to_have_count(len(mistakes))
    page.keyboard.press("m")
    page.goto(page.locator("#permalink").evaluate("link => link.href"))
    expect(page.locator(".card.mistake")).to_have_attribute("data-card", mistake["played"])
    better = page.locator(".card.better").evaluate_all("all => all.map(one => one.dataset.card)")
    assert sorted(better) == sorted(mistake["better"])


def test_a_tournament_updates_without_reloading(page, server):
    # Each match starts a process for `noisy`, so this cannot end before the test does.
    tournament = server.begin("noisy", "random", hands=1, cycles=1000)
    hurry_timers(page, 5)
    page.goto(f"/tournaments/{tournament}")
    page.evaluate("window.sameDocument = true")
    page.locator(".crosstable a").first.focus()
    bar = page.locator("progress")
    expect(bar).not_to_have_attribute("value", bar.get_attribute("value"))
    server.workplace.run("void", tournament)
    expect(page.locator(".progress")).to_contain_text("voided")
    assert page.evaluate("window.sameDocument && document.activeElement.matches('.crosstable a')")


def test_a_team_uploads_practises_and_reads_its_logs(page, server):
    sign_in(page, f" {server.token} ")
    upload(page, "My bot (1).py", FIRST_LEGAL.replace("obs.legal[0]", "1 / 0"))
    expect(page.locator("#trial pre")).to_contain_text("return 1 / 0")
    upload(page, "My bot (1).py", FIRST_LEGAL)
    expect(page.locator("#trial")).to_contain_text(re.compile("accepted.* of My-bot-1"))
    page.get_by_label("Your bot").select_option("noisy")
    page.get_by_label("Hands").fill("5")
    page.get_by_role("button", name="Play an unrated match").click()
    page.locator("#practice").get_by_role("link", name="Logs").click()
    expect(page.locator("pre")).to_contain_text(f"AssertionError: {MARKUP}")
    assert server.token not in str(page.context.cookies())


def test_a_whole_hand_by_clicking_and_by_keyboard(page):
    hurry_timers(page, 40)
    page.goto("/play")
    page.get_by_role("button", name="Deal").click()
    playable = page.locator(".hand button:enabled").last
    for trick in range(26):
        if trick == 5:
            expect(playable).to_be_visible()
            held = cards_in(page, ".near .hand")
            page.reload()
            assert cards_in(page, ".near .hand") == held
        if trick % 2:
            expect(playable).to_be_visible()
            page.keyboard.press("ArrowRight")
            page.keyboard.press("Enter")
        else:
            playable.click()
    for _ in range(2):
        expect(page.locator("#caption")).to_contain_text(re.compile(r"You (win|lose) the hand"))
        page.reload()


def test_on_a_phone_every_page_fits_and_markup_stays_text(browser, server):
    match = server.matches(bot="noisy", tournament="2")[0].id
    with_markup = [
        "/",
        "/tournaments/2",
        "/tournaments/2/ratings",
        "/bots/noisy",
    ]
    with watched_page(browser, server.site, viewport={"width": 360, "height": 700}) as page:
        for path in [
            *with_markup,
            f"/matches/{match}",
            "/tournaments",
            "/matches",
            "/team",
            "/play",
            "/api/docs",
        ]:
            page.goto(path)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
            assert (MARKUP in page.inner_text("main")) == (path in with_markup), path
            assert not page.locator("main img").count()


def test_a_report_opens_from_disk(browser, server, shared):
    shared.run("report", 1, "-o", "out/final", "--review", 1, process=True)
    assert "exists already" in shared.refused("report", "-o", "out/final", status=1)
    folder = shared.path / "out" / "final"
    for file in folder.glob("*.html"):
        for address in re.findall(r'(?:href|src)="([^"#]+)', file.read_text("utf-8")):
            assert (folder / address).is_file(), address
    shared.run("verify", folder / "match-1.json")
    with watched_page(browser, folder.as_uri() + "/") as page:
        page.goto("index.html")
        page.locator(".crosstable a").first.click()
        page.locator("tr:target a.score").click()
        expect(page.locator("#review li").first).to_be_visible()
        page.keyboard.press("m")
        expect(page.locator("#caption")).to_contain_text("Better:")
        page.reload()
        expect(page.locator("#caption")).to_contain_text("Better:")
        page.get_by_role("link", name="100…").click()
        expect(page.locator("#review")).to_contain_text("no review of this hand")
