"""Results that do not count, or do not compare, say so."""

import html
import re

import pytest

from support.arena import FIRST_LEGAL, QuickServer
from support.browser import Visitor
from support.processes import wait_for

pytestmark = pytest.mark.xdist_group("results pages")

STALLS = f"""import time
{FIRST_LEGAL}
    def on_match_start(self, match):
        if match.opponent == "random":
            self.play = lambda obs: time.sleep(600)
"""


@pytest.fixture(scope="module")
def server(shared):
    """The two versions of `mine` share no opponent. Tournament 4 is under free rules."""
    server = QuickServer(shared, "--web", "127.0.0.1:0", "--jobs", 2, settings="wait_s = 1")
    server.token = server.team("a")
    server.submit(server.token, "mine")
    server.finish(server.begin("mine", "random"))
    server.submit(server.token, "mine", {"bot.py": FIRST_LEGAL + "# 2"})
    for format in ({"hands": 4}, {"hands": 6}, {"rules": "RULES_FREE"}):
        server.finish(server.begin("mine", "greedy", **format))
    shared.run("void", 2)
    return server


@pytest.fixture
def text(server):
    return lambda path: Visitor(server.site).get(path).raise_for_status().text


def test_the_chart_leaves_out_a_version_that_does_not_compare(text):
    page = text("/bots/mine")
    assert page.count("<circle") == page.count('"tag">apart') == 1


def test_a_head_to_head_leads_to_the_matches_that_add_up_to_it(text):
    link, score = re.search(
        r'href="(/matches\?bot[^"]+rated[^"]+)">([^<]+)', text("/bots/mine")
    ).groups()
    (listed,) = re.findall(r'aria-label="Replay[^>]+>([^<]+)', text(html.unescape(link)))
    assert sorted(listed.split("–")) == sorted(score.split("–"))


def test_voided_and_free_matches_are_marked(text):
    listed = text("/matches?bot=mine")
    assert listed.count(">voided<") == listed.count('"tag">free rules<') == 1
    assert "void" in text("/tournaments/2/ratings") and "void" not in text("/tournaments/3/ratings")


def test_a_walkover_is_called_one(server, shared, text):
    remote = shared.start("connect", shared.bot("away"), *server.as_team(server.token))
    wait_for(lambda: "away" in server.online())
    remote.kill()
    wait_for(lambda: "away" not in server.online())
    (match,) = server.finish(server.begin("away", "greedy"))
    page = text(f"/matches/{match.id}")
    assert "greedy won by walkover" in page and "Deals verified" not in page


def test_an_older_tournament_that_runs_stays_in_view_and_its_report_stands_still(
    server, shared, text
):
    # It holds one of the two slots for good, and the other matches pass it.
    shared.write("stalls.py", STALLS)
    field = "stalls.py", "greedy", "random"
    running = shared.json("tournament", *field, "--hands", 1, "--bank-s", 600, "--detach")["id"]
    wait_for(lambda: len(server.matches(tournament=running)) == 2)
    server.finish(server.begin("counter", "random", hands=1))
    assert f'href="/tournaments/{running}"' in text("/")
    shared.run("report", running, "-o", "report", "--review", 0, process=True)
    shared.run("cancel", running)
    page = (shared.path / "report" / "index.html").read_text("utf-8")
    assert "when this report was made" in page and "in progress" not in page
