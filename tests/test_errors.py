"""Errors are data, which each front puts into its own words."""

import ast
import re

from gwhist_server.cli.output import errors as command
from gwhist_server.model.errors import BadInput
from gwhist_server.web import context as site
from released import surface
from support.processes import ROOT

BELOW_THE_COMMAND = [
    file for file in (ROOT / "server").rglob("*.py") if "cli" not in file.relative_to(ROOT).parts
]


def texts_in(file):
    """But for docstrings."""
    nodes = list(ast.walk(ast.parse(file.read_bytes())))
    nodes = {*nodes} - {node.value for node in nodes if isinstance(node, ast.Expr)}
    return [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def test_each_front_names_the_field_and_the_remedy_and_leaves_the_users_text():
    error = BadInput("cannot be '{hands} --top'", "give {from_tournament}", field="top")
    assert command.describe_error(error) == "--top cannot be '{hands} --top': give --from"
    assert site.describe_error(error) == (
        """"Only its top" cannot be '{hands} --top': give "Or from tournament\""""
    )
    assert site.describe_error(BadInput("it is late", "run {Serve}")) == "it is late"


def test_no_message_below_the_command_names_a_flag_and_it_knows_every_call_that_one_names(here):
    def help_of(*words):
        return here.run(*words, env={"COLUMNS": "300"}).stdout

    texts = [text for file in BELOW_THE_COMMAND for text in texts_in(file)]
    flags = {name.rpartition(" ")[2] for name in surface.flags(help_of)}
    assert {flag for text in texts for flag in re.findall(r"--[\w-]++(?!=)", text)} & flags == set()
    calls = {call for text in texts for call in re.findall(r"{([A-Z]\w+)}", text)}
    assert calls == command._COMMANDS.keys()
