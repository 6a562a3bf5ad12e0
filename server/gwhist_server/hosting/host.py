"""A machine that runs bots: where it keeps bundles, and what it allows."""

from dataclasses import dataclass, field
from pathlib import Path

from gwhist_server.hosting.sandbox import Sandbox
from gwhist_server.model.limits import Limits
from gwhist_server.model.program import Program


@dataclass(frozen=True)
class Host:
    cache: Path
    """Holds bundles and their builds. Everything in it can be made again."""
    limits: Limits = field(default_factory=Limits)
    allow_requirements: bool = False
    hidden: tuple[Path, ...] = ()
    shared: tuple[Path, ...] = ()
    no_sandbox: bool = False
    """Run even submitted bots with the arena's own rights."""

    def archive(self, digest: str) -> Path:
        return self.cache / f"{digest}.zip"

    def folder(self, program: Program) -> Path:
        mode = "trusted" if not program.sandboxed else "open" if self.no_sandbox else "sandboxed"
        return self.cache / f"{program.bundle}-{mode}"

    def confines(self, program: Program) -> bool:
        return program.sandboxed and not self.no_sandbox

    def sandbox(self, program: Program) -> Sandbox | None:
        if not self.confines(program):
            return None
        return Sandbox(self.limits, (self.cache, *self.hidden), self.shared)
