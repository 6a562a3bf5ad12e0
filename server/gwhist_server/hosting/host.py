"""A machine that runs bots, and what it allows them."""

from dataclasses import dataclass, field
from pathlib import Path

import gwhist_bots
from gwhist_server.hosting.sandbox import Sandbox
from gwhist_server.model.limits import Limits
from gwhist_server.model.version import Source, Version


@dataclass(frozen=True)
class Host:
    limits: Limits = field(default_factory=Limits)
    allow_requirements: bool = False
    hidden: tuple[Path, ...] = ()
    shared: tuple[Path, ...] = ()
    no_sandbox: bool = False
    """Run even submitted bots with the arena's own rights."""
    pin_cores: bool = False
    """Give each bot a core of its own, if two are free."""
    nice: int = 0
    hide_built_ins: bool = False

    def confines(self, version: Version) -> bool:
        return version.sandboxed and not self.no_sandbox

    def sandbox(self, version: Version) -> Sandbox | None:
        hidden = self.hidden
        if version.source != Source.BUILT_IN and (
            self.hide_built_ins or not version.sees_built_ins
        ):
            hidden += (Path(gwhist_bots.__path__[0]),)
        return Sandbox(self.limits, hidden, self.shared) if self.confines(version) else None
