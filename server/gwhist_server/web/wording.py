"""The arena's messages are written for a terminal. This makes them fit a page."""

import re

FAULTS = {
    "illegal": "played an illegal card",
    "error": "raised an error",
    "timeout": "ran out of time",
    "crash": "crashed",
    "disconnect": "lost its connection",
    "protocol": "broke the protocol",
    "no_show": "did not start",
}
_KIND = re.compile(rf"(?:^|(?<=\())({'|'.join(FAULTS)}): ")
_ABOUT_A_COMMAND = re.compile(r"(?:[:,;]|, so)(?: or)? [^:]*(`gwhist |--token).*")
_OPTION = re.compile(r"(?P<aside> with --name(?=[,:]|$))|(?<![\w-])--(?P<name>[a-z][a-z-]*)")
_LABELS = {
    "top": '"Only its top"',
    "from": '"Or from tournament"',
    "podium": '"Places"',
    "against": '"Benchmarks"',
    "hidden": '"Hidden until it is revealed"',
    "unfinished": '"Even if it is unfinished"',
}
"""What the organiser's forms call each option."""
# A message may also begin with a bot's or a team's name, whose case must stay.
_OPENERS = (
    "a all an choose give it match only paste say several sign team that the there this "
    "tournament visitors you your"
)


def _label(option: re.Match[str]) -> str:
    name = option["name"] or ""
    return _LABELS.get(name, name.replace("-", " "))


def sentence(message: str) -> str:
    text = _KIND.sub(lambda found: f"it {FAULTS[found[1]]}: ", message)
    text = _ABOUT_A_COMMAND.sub("", text).replace(
        "did not start: it failed to start", "did not start"
    )
    text = _OPTION.sub(_label, text).replace("`", "")
    if text.partition(" ")[0] in _OPENERS.split():
        text = text[0].upper() + text[1:]
    return text.rstrip(".") + "."


def log_text(log: str) -> str:
    return log.replace("[no_show]", "[did not start]")
