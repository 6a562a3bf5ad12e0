"""The rule sets, and how they differ."""

from gwhist._observation import STAGE_TRICKS

RULES = ("standard", "free")


def must_follow_suit(rules: str, tricks_played: int) -> bool:
    return rules != "free" or tricks_played >= STAGE_TRICKS
