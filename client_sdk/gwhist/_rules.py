"""The rule sets, and how they differ."""

from gwhist._observation import STAGE_TRICKS

RULES = ("standard", "free")


def must_follow_suit(rules: str, tricks_played: int) -> bool:
    return rules != "free" or tricks_played >= STAGE_TRICKS


def check_rules(rules: str) -> None:
    if rules not in RULES:
        raise ValueError(f"{rules!r} is not a rule set: use 'standard' or 'free'")
