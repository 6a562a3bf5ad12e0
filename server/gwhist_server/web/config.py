"""What the site's process is told when it starts. It is given no token."""

from dataclasses import dataclass
from pathlib import Path

from gwhist_server.model.limits import Limits


@dataclass(frozen=True)
class SiteConfig:
    host: str
    port: int
    arena: str
    """The arena's address on loopback."""
    public_arena: str
    """The one that teams use."""
    key: str
    """Lets it tell the arena when a request arrived."""
    tls_cert: str | None
    tls_key: str | None
    limits: Limits
    games: int
    wheels: Path = Path()
    """The one folder that it may hand out."""
