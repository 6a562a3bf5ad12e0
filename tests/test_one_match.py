"""One pass through the installed product, which scripts/test-versions repeats on other versions."""

import httpx

from support.arena import FIRST_LEGAL, Server, offer_wheel


def test_a_submitted_bot_with_a_requirement_plays_and_the_site_shows_it(here):
    here.env |= offer_wheel(here.path, "extra")
    server = Server(here, "--allow-requirements", "--web", "127.0.0.1:0")
    files = {"bot.py": FIRST_LEGAL + "import extra", "requirements.txt": "extra"}
    assert server.submit(server.team("a"), "mine", files).problem == ""
    (match,) = here.json("tournament", "mine", "champion", "--hands", 2, process=True)["matches"]
    assert not match["faults"] and match["luck"] is not None
    assert "mine" in httpx.get(f"{server.site}/tournaments/1", trust_env=False).text
    server.stop()
