import signal
import sys

import grpc
import pytest
import trustme
from hypothesis import given, settings
from hypothesis import strategies as st

from gwhist.v1 import arena_pb2 as pb
from gwhist.v1.game_pb2 import (
    FAULT_KIND_CRASH,
    FAULT_KIND_DISCONNECT,
    FAULT_KIND_NO_SHOW,
    FAULT_KIND_TIMEOUT,
)
from gwhist.v1.referee_pb2 import Answer, Hello, Leave, PlayRequest, Ready
from support.arena import QuickServer, Server, status_of
from support.processes import ROOT, wait_for
from support.proxy import Proxy

NODE_BOT = ROOT / "bots" / "examples" / "node"
# In the middle of a hand, says so and waits for the file `go`.
PAUSES = """
    if len(obs.tricks) == 5 and not os.path.exists("go"):
        open("paused", "w").close()
        while not os.path.exists("go"):
            time.sleep(0.02)
    return obs.legal[0]
"""


def connect(here, server, token, *arguments, address=None, name="mine"):
    bot = here.start("connect", *arguments, "--server", address or server.address, "--token", token)
    wait_for(lambda: "Online as" in bot.printed() and name in server.online())
    return bot


def paused_match(here, server, address=None, **format):
    bot = connect(here, server, server.team("a"), here.bot("mine", PAUSES), address=address)
    tournament = server.begin("mine", "random", **{"bank_s": 100} | format)
    wait_for((here.path / "paused").exists)
    return bot, tournament


def test_remote_and_hosted_bots_of_two_teams_finish_a_rated_tournament_over_tls(here):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(here.path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        here.path / "tls.pem"
    )
    server = Server(here, "--tls-cert", "tls.pem", "--tls-key", "tls.pem")
    one, two = (here.json("team", "add", name)["token"] for name in ("=One", "Two"))
    untrusted = here.refused("ratings", "--server", f"https://{server.address}", status=1)
    assert "--ca FILE" in untrusted

    here.run("login", server.address, "--ca", "ca.pem", input=one)
    here.run("submit", NODE_BOT, "--name", "hosted")
    assert "only the organiser" in here.refused("tournament", status=1)
    here.run("logout")
    python = connect(here, server, two, here.bot("mine"), "--ca", "ca.pem")
    node = connect(here, server, two, NODE_BOT, "--ca", "ca.pem", name="node-example")
    result = here.json("tournament", "--hands", 6)
    assert [(m["rated"], m["faults"]) for m in result["matches"]] == [(True, [])] * 3
    assert [(b["name"], b["team"], b["kind"]) for b in here.json("bots")] == [
        ("hosted", "=One", "hosted"),
        ("mine", "Two", "remote"),
        ("node-example", "Two", "remote"),
    ]
    assert ",hosted,'=One," in here.run("standings", "--csv").stdout
    for bot in (python, node):
        bot.send_signal(signal.SIGINT)
        assert bot.wait() == 0 and bot.printed().count(" against ") == 2
    server.stop(signal.SIGINT)
    wait_for(lambda: not here.survivors())


def test_a_cut_connection_resumes_mid_hand(here):
    server = QuickServer(here)
    with Proxy(server.port) as proxy:
        bot, tournament = paused_match(here, server, proxy.address)
        proxy.cut()
        wait_for(lambda: "mine" not in server.online())
        (here.path / "go").touch()
        (match,) = server.finish(tournament)
    assert not match.faults and sum(match.hands_won) == 4 and "Offline" in bot.printed()


def test_a_connection_that_stays_cut_forfeits_once(here):
    server = QuickServer(here)
    with Proxy(server.port) as proxy:
        bot, tournament = paused_match(here, server, proxy.address, bank_s=3)
        proxy.refusing = True
        proxy.cut()
        (here.path / "go").touch()
        (match,) = server.finish(tournament)
        assert [(f.kind, f.count, f.hands) for f in match.faults] == [(FAULT_KIND_DISCONNECT, 1, 4)]
        proxy.refusing = False
        wait_for(lambda: "Lost against random: 0-4" in bot.printed())
        assert not server.finish(server.begin("mine", "random"))[0].faults


def test_a_late_answer_is_dropped_and_the_bot_plays_its_next_match(here):
    server = QuickServer(here)
    _, tournament = paused_match(here, server, bank_s=2)
    assert [fault.kind for fault in server.finish(tournament)[0].faults] == [FAULT_KIND_TIMEOUT]
    (here.path / "go").touch()
    assert not server.finish(server.begin("mine", "random"))[0].faults


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_after_a_restart_the_interrupted_match_has_a_new_key_and_counts_once(here, stop):
    server = Server(here)
    bot = connect(here, server, server.team("a"), here.bot("mine", PAUSES))
    tournament = server.begin("mine", "random", "greedy", bank_s=100)
    wait_for((here.path / "paused").exists)
    server.stop(stop)
    (here.path / "go").touch()
    server.start()
    matches = server.finish(tournament)
    assert len({frozenset(match.bots) for match in matches}) == len(matches) == 3
    assert not any(match.faults for match in matches)
    hashes = [line for line in bot.printed().splitlines() if "key hash" in line]
    assert len(hashes) == len(set(hashes)) == 3


def test_the_first_ctrl_c_leaves_after_the_match(here):
    server = QuickServer(here)
    bot, tournament = paused_match(here, server)
    bot.send_signal(signal.SIGINT)
    wait_for(lambda: "Leaving after this match" in bot.printed())
    (here.path / "go").touch()
    assert bot.wait() == 0 and not server.finish(tournament)[0].faults


def test_a_second_connection_takes_over_the_match(here):
    server = QuickServer(here)
    token = server.team("a")
    first = connect(here, server, token, here.bot("mine", PAUSES), "--version", "v1")
    tournament = server.begin("mine", "random", bank_s=100)
    wait_for((here.path / "paused").exists)
    connect(here, server, token, here.bot("other"), "--name", "MINE", "--version", "v1")
    assert not server.finish(tournament)[0].faults
    (here.path / "go").touch()
    assert first.wait() == 1 and "a newer connection under the same name" in first.printed()
    stranger = server.as_team(server.team("b"))
    assert "belongs to another team" in here.refused("connect", "mine.py", *stranger, status=1)


def test_others_play_while_a_bot_is_away_and_its_walkovers_wait(here):
    server = QuickServer(here, "--wait-s", 1000)
    token = server.team("a")
    connect(here, server, token, here.bot("mine")).kill()
    wait_for(lambda: not server.online())
    tournament = server.begin("mine", "random", "greedy")
    for update in server.organiser.WatchTournament(pb.WatchTournamentRequest()):
        if update.tournament.waiting_for:
            break
    assert (update.tournament.waiting_for, update.tournament.matches_done) == ("mine to connect", 1)

    # The tournament began with another version, so this one is as good as absent.
    changed = connect(here, server, token, here.bot("mine", "return obs.legal[-1]"))
    wait_for(lambda: "cannot stand in" in changed.printed())
    server.stop()
    server.options = "--wait-s", 0.5
    server.start()
    walkovers = [match for match in server.finish(tournament) if "mine" in match.bots]
    assert [(m.outcome, m.rated, m.faults[0].kind) for m in walkovers] == [
        (pb.OUTCOME_WALKOVER, False, FAULT_KIND_NO_SHOW)
    ] * 2


def test_the_sdk_connects_from_a_program_hosted_or_remote(here):
    server = QuickServer(here)
    here.write("own/bot.toml", 'command = ["python", "main.py"]')
    program = "from gwhist.connection import connect\nfrom gwhist_bots.greedy import Greedy\n"
    main = here.write("own/main.py", program + "connect(Greedy, name='far')")
    here.run("submit", "own")
    env = {"GWHIST_SERVER": server.address, "GWHIST_TOKEN": server.team("a")}
    here.start(main, command=[sys.executable], env=env)
    wait_for(lambda: "far" in server.online())
    assert not server.finish(server.begin())[0].faults


def test_a_program_that_dies_under_connect_has_crashed(here):
    server = QuickServer(here)
    here.write("mine/bot.toml", 'command = ["python", "main.py"]')
    here.bot("mine/main.py", "os._exit(3)", top="from gwhist.connection import connect")
    with (here.path / "mine/main.py").open("a") as main:
        main.write("connect(Mine)")
    connect(here, server, server.team("a"), "mine")
    (match,) = server.finish(server.begin("mine", "random"))
    assert [(fault.kind, fault.hands) for fault in match.faults] == [(FAULT_KIND_CRASH, 4)]


MESSAGES = st.one_of(
    st.binary(max_size=8),
    st.builds(
        PlayRequest,
        hello=st.builds(
            Hello,
            name=st.sampled_from(["a", "b", "", "../x", "random"]),
            version=st.text(max_size=2),
        ),
    ),
    st.builds(PlayRequest, ready=st.builds(Ready)),
    st.builds(PlayRequest, leave=st.builds(Leave)),
    st.builds(PlayRequest, answer=st.builds(Answer, batch_id=st.integers(0, 2))),
)


def test_malformed_and_out_of_order_messages_are_refused_and_the_arena_plays_on(here):
    server = QuickServer(here)
    metadata = [("authorization", f"Bearer {server.team('a')}")]
    tournament = server.begin("random", "greedy", hands=300)
    with grpc.insecure_channel(server.address) as channel:
        play = channel.stream_stream("/gwhist.v1.RefereeService/Play")

        @settings(max_examples=150)
        @given(st.booleans(), st.lists(MESSAGES, max_size=5))
        def send(greets, messages):
            messages = [PlayRequest(hello=Hello(name="a", version="1"))] * greets + messages
            data = [one if isinstance(one, bytes) else one.SerializeToString() for one in messages]
            assert status_of(lambda: play(iter(data), metadata=metadata)) in (
                "OK",
                "INVALID_ARGUMENT",
            )

        send()
    assert not server.finish(tournament)[0].faults
    server.stop()
