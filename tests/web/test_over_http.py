import base64
import html
import re
import socket
import ssl

import httpx
import psutil
import pytest
import trustme

from gwhist import Card
from gwhist.v1 import arena_pb2 as pb
from support.arena import FIRST_LEGAL, QuickServer, Server, zipped
from support.browser import Visitor
from support.processes import free_port, wait_for

pytestmark = pytest.mark.xdist_group("http")

WEB = "--web", "127.0.0.1:0"
RESULTS = [
    *("/", "/tournaments", "/tournaments/1", "/tournaments/1/ratings", "/bots/greedy", "/matches"),
    *("/matches/1", "/api/ratings", "/api/bots/greedy", "/api/tournaments", "/api/tournaments/1"),
    *("/api/matches", "/api/matches/1", "/api/matches/1/verification"),
    "/api/matches/1/hands/0/review",
]


@pytest.fixture(scope="module")
def server(shared):
    server = QuickServer(shared, *WEB, settings="web_games = 2\nupload_mb = 1")
    server.empty_home = Visitor(server.site).get("/").text
    server.tokens = [server.team(name) for name in "ab"]
    server.submit(server.tokens[0], "mine", {"bot.py": "print('my secret')\n" + FIRST_LEGAL})
    server.finish(server.begin("mine", "greedy"))
    return server


def test_an_empty_arena_says_how_to_enter(server):
    assert 'href="/start"' in server.empty_home
    assert f"gwhist login http://{server.address}" in Visitor(server.site).get("/start").text


def test_a_command_sent_to_the_wrong_port_or_scheme_is_told_which(server, shared):
    for address, remedy in [
        (server.site, "a web site's"),
        (server.site.replace("http", "https"), "a web site's"),
        (f"https://{server.address}", "does not use TLS"),
        (f"127.0.0.1:{free_port()}", "cannot be reached"),
    ]:
        assert remedy in shared.refused("ratings", "--server", address, status=1), address
    refused = shared.run("connect", shared.bot("far"), "--server", server.site, status=1)
    assert "a web site's" in refused.stderr


def test_the_api_prints_what_the_commands_do_in_the_shapes_that_it_describes(server, shared):
    visitor = Visitor(server.site)
    same = {"ratings": ["ratings"], "bots": ["bots"], "matches/1": ["replay", 1]}
    for path, command in same.items():
        assert visitor.get(f"/api/{path}").json() == shared.json(*command) != []

    def fits(value, schema):
        if "anyOf" in schema:
            return any(fits(value, option) for option in schema["anyOf"])
        if schema["type"] == "object":
            parts = schema["properties"]
            return set(value or ()) == set(parts) and all(fits(value[n], parts[n]) for n in parts)
        if schema["type"] == "array":
            return all(fits(item, schema["items"]) for item in value)
        kinds = {
            "string": str,
            "integer": int,
            "number": float,
            "boolean": bool,
            "null": type(None),
        }
        return isinstance(value, kinds[schema["type"]]) and value in schema.get("enum", [value])

    for path, methods in visitor.get("/api/openapi.json").json()["paths"].items():
        assert list(methods) == ["get"]
        schema = methods["get"]["responses"]["200"]["content"]["application/json"]["schema"]
        assert fits(visitor.get(path.format(id=1, name="mine", hand=0)).json(), schema), path


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/bots/mien", 404, "did you mean mine"),
        ("/bots/%00%ff", 404, "no bot"),
        ("/matches/1?hand=4", 404, "no hand 4"),
        ("/matches/" + "9" * 50, 404, "no finished match"),
        ("/tournaments/1?from=0", 400, "greater than or equal to 1"),
        ("/?rules=x", 400, "standard"),
        ("/api/matches?limit=1001", 400, "1000"),
        ("/static/..%2Fapp.py", 404, "no such page"),
    ],
)
def test_a_bad_address_is_explained(server, path, status, words):
    response = Visitor(server.site).get(path)
    assert response.status_code == status and words in response.text


def test_only_its_own_team_reads_a_log_and_a_replaced_token_ends_the_visit(server):
    spare = server.team("spare")
    visitors = [Visitor(server.site).sign_in(token) for token in (*server.tokens, spare)]
    server.organiser.RotateToken(pb.RotateTokenRequest(team="spare"))
    answers = [one.get("/matches/1/logs") for one in (*visitors, Visitor(server.site))]
    assert [answer.status_code for answer in answers] == [200, 403, 401, 401]
    assert ["my secret" in answer.text for answer in answers] == [True, False, False, False]
    assert visitors[2].get("/").status_code == 200
    assert not any("my secret" in visitors[1].get(path).text for path in RESULTS)
    visitors[0].send_form("/team/sign-out")
    assert visitors[0].get("/matches/1/logs").status_code == 401


def test_a_running_match_is_on_no_page(server, shared):
    waits = shared.bot("waits", "open('playing', 'w').close(); time.sleep(600)")
    tournament = shared.json("tournament", waits, "greedy", "--bank-s", 600, "--detach")["id"]
    wait_for((shared.path / "playing").exists)
    visitor, running = Visitor(server.site), int(server.matches()[0].id) + 1
    for path in RESULTS:
        if "matches/1" in path:
            assert visitor.get(path.replace("matches/1", f"matches/{running}")).status_code == 404
        else:
            text = visitor.get(path.replace("ments/1", f"ments/{tournament}")).text
            assert not re.search(r"[0-9a-f]{64}|\b[2-9TJQKA][CDHS]\b", text), path
    shared.run("cancel", tournament)


def test_forms_from_elsewhere_and_oversized_ones_are_refused(server):
    visitor = Visitor(server.site).sign_in(server.tokens[1])
    stolen = re.search(r'name="csrf_token" value="(\w+)"', Visitor(server.site).get("/team").text)[
        1
    ]
    files = {"file": ("theirs.py", FIRST_LEGAL)}
    for path in ("team/sign-in", "team/sign-out", "team/submit", "team/practice", "play/deal"):
        for fields in ({}, {"csrf_token": stolen}, {"csrf_token": "é"}):
            assert visitor.post(f"/{path}", data=fields, files=files).status_code == 403, path
    assert visitor.send_form("/team/submit", {"file": ("a.zip", bytes(2**21))}).status_code == 413
    assert visitor.send_form("/team/practice", bot="x" * 20_000).status_code == 413
    assert Visitor(server.site).send_form("/team/submit", files).status_code == 401
    assert ".py file" in visitor.send_form("/team/submit", {"file": ("a.rar", b"x")}).text
    visitor.headers["Sec-Fetch-Site"] = "same-site"
    assert visitor.send_form("/team/submit", files).status_code == 403
    assert "theirs" not in server.online()
    visitor.headers["Sec-Fetch-Site"] = "same-origin"
    bundle = zipped({"x/bot.py": FIRST_LEGAL, "x/bot.toml": 'name = "zipped"'})
    assert "of zipped" in visitor.send_form("/team/submit", {"file": ("../x.ZIP", bundle)}).text


def test_a_refusal_keeps_the_users_text_and_names_the_forms_own_label(server, shared):
    boss = Visitor(server.site).sign_in(shared.json("team", "rotate", "--organiser")["token"])
    assert "'a --b' is" in html.unescape(
        boss.send_form("/organiser/rematch", id="1", bot="a --b").text
    )
    refusal = html.unescape(boss.send_form("/organiser/start", top="2").text)
    assert '"Only its top" needs' in refusal and 'give "Or from tournament"' in refusal


def test_the_marks_download_shows_the_warnings_that_the_command_prints(server, shared):
    boss = Visitor(server.site).sign_in(shared.json("team", "rotate", "--organiser")["token"])
    roster = shared.write("roster.csv", "name\nZed Unknown")
    printed = shared.run("marks", 1, "--roster", roster.name, "-o", "marks.csv").stderr
    page = boss.send_form("/organiser/marks", {"file": (roster.name, roster.read_bytes())}, id="1")
    (warning,) = re.findall(r"Warning: (.*)\.", printed)
    assert warning in page.text
    (offered,) = re.findall(r";base64,([^\"]+)", page.text)
    assert base64.b64decode(offered) == (shared.path / "marks.csv").read_bytes()


def test_a_submitted_bots_log_is_capped_and_keeps_its_end(server):
    source = f"print('x' * 1_000_000, 'the end')\n{FIRST_LEGAL}"
    log = server.submit(server.team("Loud"), "loud", {"bot.py": source}).log
    assert log.rstrip().endswith("the end") and len(log) < 70_000


def test_a_visitor_gets_only_that_seats_view_and_tables_are_limited(server):
    first, second, third = (Visitor(server.site) for _ in range(3))
    for visitor in (second, first, first):
        answer = visitor.send_form("/play/deal", opponent="random")
    assert "all 2 tables" in third.send_form("/play/deal", opponent="random").json()["error"]
    state = answer.json()
    assert (
        first.send_form("/play/card", card=state["face_up"], turn=state["turn"]).status_code == 400
    )
    matches = len(server.matches())
    while not state["result"]:
        may_know = {*state["hand"], state["face_up"], state["led"]}
        for trick in state["tricks"]:
            may_know |= {trick["mine"], trick["theirs"], trick["face_up"]}
        sent = set(re.findall(r"\b[2-9TJQKA][CDHS]\b", answer.text)) | set(state["known"])
        assert sent <= may_know and len(set(map(Card.parse, state["hand"]))) <= 13
        answer = first.send_form("/play/card", card=state["legal"][0], turn=state["turn"])
        state = answer.json()
    assert sum(state["score"]) == 13 and len(server.matches()) == matches
    wait_for(lambda: third.send_form("/play/deal", opponent="random").status_code == 200)


def test_closed_results_over_tls_and_the_site_outlives_a_crash_but_not_the_arena(here):
    authority, trust = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    pem = here.path / "tls.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    server = Server(here, *WEB, "--results", "teams", "--tls-cert", pem, "--tls-key", pem)
    server.finish(server.begin("greedy", "random"))
    token = server.team("a")
    stranger, team = Visitor(server.site, verify=trust), Visitor(server.site, verify=trust)
    assert "Secure" in team.get("/team").headers["set-cookie"]
    team.sign_in(token)
    for path in RESULTS:
        assert (team.get(path).status_code, stranger.get(path).status_code) == (200, 401), path

    children = psutil.Process(server.process.pid).children()
    next(one for one in children if "gwhist_server.web.process:start" in one.cmdline()).kill()
    program = Visitor(server.site, verify=trust, headers={"Authorization": f"Bearer {token}"})

    def is_back():
        try:
            return program.get("/api/ratings").json()
        except httpx.TransportError:
            return False

    wait_for(is_back)
    program.send_form("/play/deal", opponent="random").raise_for_status()
    server.process.kill()
    wait_for(lambda: not here.survivors())


def test_serve_names_a_bad_web_address(here):
    assert "--insecure" in here.refused("serve", "--web", "0.0.0.0:0")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        refusal = here.refused("serve", "--listen", "127.0.0.1:0", "--web", address, status=1)
    assert "in use" in refusal and "--web" in refusal
