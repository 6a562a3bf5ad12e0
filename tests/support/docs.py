"""The examples in the docs, so that tests and benchmarks run the very text that users copy."""

import re

from support.processes import ROOT


def code_in(page, language="python"):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def example(title, page="search-and-learning.md"):
    """The block whose first line is a comment with that title."""
    (found,) = (code for code in code_in(page, r"\w+") if code.partition("\n")[0].endswith(title))
    return found


def run_code(code):
    names = {}
    exec(code, names)
    return names
