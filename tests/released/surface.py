"""Lists what programs can depend on: flags, routes, SDK names and the built-ins' versions."""

import dataclasses
import importlib
import inspect
import pkgutil
import re

import gwhist
import gwhist_bots


def flags(run):
    """`run` takes a command's words and returns what it printed, on a wide terminal."""

    def below(*command):
        text = run(*command, "--help")
        options = re.findall(r"^│ [ *] *(--[\w-]+(?:,-[\w-]+)*)(?: +(-\w)\b)?", _pad(text), re.M)
        names = [name for pair in options for name in ",".join(pair).split(",") if name]
        yield from (" ".join([*command, name]) for name in names)
        if "COMMAND [ARGS]" in text:
            for word in re.findall(r"^│ ([a-z]+) ", text, re.M):
                yield from below(*command, word)

    return sorted(below())


def _pad(text):
    return text.replace("│ --", "│  --")


def routes(app):
    def below(router):
        for route in router.routes:
            if inner := getattr(route, "original_router", None):
                yield from below(inner)
            else:
                methods = getattr(route, "methods", None) or ["GET"]
                yield from (f"{method} {route.path}" for method in methods)

    return sorted(below(app))


def sdk():
    """Each public name, with the parameters of those that can be called."""
    modules = [gwhist] + [
        importlib.import_module(found.name)
        for found in pkgutil.iter_modules(gwhist.__path__, "gwhist.")
        if not found.ispkg and not found.name.startswith("gwhist._")
    ]
    found = {"gwhist_bots.BUILT_INS": list(gwhist_bots.BUILT_INS)}
    for module in modules:
        for name in module.__all__:
            value = getattr(module, name)
            found[f"{module.__name__}.{name}"] = _parameters(value)
            for member in _members(value):
                place = f"{module.__name__}.{name}.{member}"
                found[place] = _parameters(getattr(value, member, None))
    return found


def _members(value):
    if not isinstance(value, type):
        return []
    fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
    names = {*vars(value), *(field.name for field in fields)}
    return sorted(name for name in names if not name.startswith("_"))


def _parameters(value):
    if isinstance(value, type):
        value = vars(value).get("__init__") or vars(value).get("__new__")
    if not (inspect.isfunction(value) or inspect.ismethod(value)):
        return []
    signature = inspect.signature(value)
    return [
        "*" * (one.kind == one.KEYWORD_ONLY) + str(one.replace(annotation=one.empty))
        for one in signature.parameters.values()
    ]


def keys_in(value, place=""):
    """The path of every key in a JSON value."""
    if isinstance(value, list):
        return {key for item in value for key in keys_in(item, place)}
    if isinstance(value, dict):
        own = {f"{place}/{key}" for key in value}
        return own.union(*(keys_in(item, f"{place}/{key}") for key, item in value.items()))
    return set()
