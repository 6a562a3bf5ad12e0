import pytest

from support.arena import FIRST_LEGAL, QuickServer
from support.firefox import ENTER, RIGHT_ARROW, firefox
from support.system import need_sandbox


@pytest.mark.long
def test_the_main_journeys(here):
    need_sandbox()
    server = QuickServer(here, "--web", "127.0.0.1:0")
    server.finish(server.begin("greedy", "random", hands=10))
    here.write("ace.py", FIRST_LEGAL)
    with firefox(here) as browser:
        browser.goto(f"{server.site}/tournaments/1")
        browser.click("a.score")
        browser.find("#graph svg")
        browser.type("#forward", RIGHT_ARROW)
        browser.wait_for_text("#caption", " leads ")

        browser.goto(f"{server.site}/tournaments/1/stage")
        browser.type("#next", RIGHT_ARROW * 2)
        browser.wait_for_text("#announcement", " win")

        browser.goto(f"{server.site}/play")
        browser.click("#deal button")
        browser.type(".hand button:enabled", ENTER)
        browser.wait_for_text("#caption", " beat ")

        browser.goto(f"{server.site}/team")
        browser.type("[name=token]", server.team("a") + ENTER)
        browser.type("[type=file]", here.path / "ace.py")
        browser.wait_for_text("#effect", "a new bot, ace")
        browser.click("#upload button")
        browser.find("#trial.good")
    assert len(server.matches()) == 1 and here.json("bots")[0]["name"] == "ace"
