"""Gauntlets, podiums and knockouts, luck and honest standings, as an organiser meets them."""

import csv
import io
import re

import pytest

SHORT = "--hands", 6, "--seed", 1


def rows_of(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_luck_is_measured_shown_and_can_be_turned_off(here):
    first = here.json("tournament", "greedy", "counter", "--hands", 60, "--seed", 1)
    (match,), record = first["matches"], here.json("replay", 1)
    assert first["luck"] and match["luck"] == pytest.approx(sum(h["luck"] for h in record["hands"]))
    words = f"won {match['hands_won'][0]}; the cards were worth {round(match['luck']):+}"
    for command in (["matches"], ["replay", 1], ["review", 1, "--hand", 0]):
        assert words in here.run(*command).stdout
    whole, own = (here.run("replay", 1, *view).stdout for view in ([], ["--as", "greedy"]))
    assert (whole.count("of a hand"), own.count("of a hand")) == (60, 0)
    adjusted, raw = here.json("ratings"), here.json("ratings", "--raw")
    assert adjusted[0]["sigma"] < raw[0]["sigma"] and adjusted[0]["hands"] == raw[0]["hands"] == 60

    other = "--data", "other"
    plain = here.json(
        "tournament", "greedy", "counter", "--hands", 60, "--seed", 1, "--no-luck", *other
    )
    assert plain["matches"][0]["luck"] is None and here.json("ratings", *other) == raw
    here.write("gwhist-data/settings.toml", "luck = false")
    assert here.json("ratings") == raw
    assert here.json("duel", "greedy", "counter", "--hands", 2)["adjusted"] is None


def test_a_duel_has_both_rates(here):
    duel = "duel", "greedy", "counter", "--hands", 80, "--seed", 1
    adjusted, plain = here.json(*duel), here.json(*duel, "--no-luck")
    assert plain["adjusted"] is None and plain["win_rate"] == adjusted["win_rate"]
    low, high = adjusted["adjusted"]["interval"]
    assert low < adjusted["adjusted"]["win_rate"] < high
    assert high - low <= adjusted["interval"][1] - adjusted["interval"][0]


def test_a_gauntlet_sweeps_a_parameter(here):
    here.write(
        "pick.py",
        """
        from gwhist import Bot
        class Pick(Bot):
            def __init__(self, at, spare=0):
                self.at = at
            def play(self, obs):
                return obs.legal[self.at]
        """,
    )
    against = "--against", "Greedy, pick.py@at=-1,spare=1", "--against", "random"
    done = here.json("tournament", "pick.py@at=0", "counter", "greedy", *against, *SHORT)
    assert (done["pairing"], len(done["matches"])) == ("gauntlet", 6)
    assert {row["name"] for row in done["standings"]} == {"counter", "pick@at=0"}
    versus = done["standings"][0]["versus"]
    assert [one["opponent"] for one in versus] == ["greedy", "pick@at=-1,spare=1", "random"]
    assert all(one["interval"][0] <= one["win_rate"] <= one["interval"][1] for one in versus)
    assert (
        float(rows_of(here.run("watch", "--csv"))[0]["win_rate_v_greedy"]) == versus[0]["win_rate"]
    )
    assert "Against random" in here.run("standings").stdout
    here.run("report", "--review", 0, "-o", "site")
    for page in (here.path / "site").glob("*.html"):
        for link in re.findall(r'href="(bot-[^"#]+)', page.read_text()):
            assert (page.parent / link).exists()


def test_a_podium_says_how_it_ended(here):
    twins = [here.bot(name) for name in ("a", "b")]
    unsure = here.run("tournament", *twins, "--podium", 1, "--max-matches", 2, *SHORT).stdout
    assert "It ran out of matches at 2, and is not sure" in unsure
    sure = here.json("tournament", "greedy", "random", "--podium", 1, "--hands", 20, "--seed", 1)
    assert sure["podium"] | {"chance": 1} == {
        "places": 1,
        "chance": 1,
        "sure": True,
        "max_matches": 200,
    }
    assert sure["matches_total"] == 2 and "It ended sure" in here.run("standings").stdout
    assert [row["podium_sure"] for row in rows_of(here.run("standings", 1, "--csv"))] == [
        "false"
    ] * 2


def test_a_knockout_of_an_earlier_top_is_seeded_by_rating_and_can_be_corrected(here):
    here.run("tournament", "random", "greedy", "counter", "exact", "--hands", 20, "--seed", 1)
    seeds = [row["name"] for row in here.json("ratings")]
    final = "--from", 1, "--top", 3, "--knockout", "--name", "=The  final", "--hands", 5
    done = here.json("tournament", *final, "--seed", 2)
    assert done["name"] == "=The final" and "=The final" in here.run("tournaments").stdout
    assert [tie["bots"] for tie in done["bracket"][:2]] == [[seeds[0], ""], seeds[1:3]]
    assert done["bracket"][-1]["winner"] == done["standings"][0]["name"]
    assert re.search(rf"Semi-finals +{seeds[0]} \(1\) +- +bye", here.run("standings").stdout)

    said = here.run("void", "--match", 7, "--reason", "a power cut").stdout
    assert "played again in place of 7, 8" in said
    again = here.json("standings")
    assert [tie["matches"] for tie in again["bracket"]] == [[], ["9"], ["10"]]
    assert (again["state"], again["matches_done"], again["matches_struck"]) == ("finished", 2, 2)
    assert [(m["voided"], m["rated"]) for m in again["matches"]] == [(False, True)] * 2 + [
        (True, False)
    ] * 2


def test_standings_that_are_not_final_say_so_in_every_form(here):
    done = here.json("tournament", "greedy", "random", "counter", *SHORT)
    assert sum(row["chance_first"] for row in done["standings"]) == pytest.approx(1)
    assert all(r["place_range"][0] <= r["place"] <= r["place_range"][1] for r in done["standings"])
    assert "Placed by score" in here.run("standings").stdout
    here.run("void", 1)
    assert "was voided" in here.run("standings").stdout
    assert {row["state"] for row in rows_of(here.run("standings", "--csv"))} == {"voided"}
    assert here.json("standings")["state"] == "voided"


def test_versions_that_do_not_compare_are_marked(here):
    for play, opponent in (("return obs.legal[0]", "greedy"), ("return obs.legal[-1]", "random")):
        here.run("tournament", here.bot("mine", play), opponent, *SHORT)
        shown = here.run("ratings", "mine").stdout
        assert ("do not compare" in shown) == (opponent == "random")


def test_a_refusal_names_the_options(here):
    for options, words in {
        "--knockout --podium 2": "--against, --podium and --knockout",
        "--podium -1": "--podium",
        "--podium 1 --max-matches 3": "--max-matches",
        "--top 2": "give --from",
        "--against ,": "names no bot",
        "--as-of yesterday": "--as-of",
        "--resume --hidden": "--resume",
    }.items():
        assert words in here.refused("tournament", *options.split(), "--data", "."), options


def test_bots_that_were_sandboxed_stay_so_in_a_later_round(here):
    where = here.bot("where", top="print('in', os.getcwd())")
    here.run("tournament", where, "random", "--sandbox", "--hands", 1)
    here.run("tournament", "--from", 1, "--hands", 1)
    assert "in /bot" in here.run("logs", 2).stdout
