"""Which remote bots are connected, and which of them are in a match."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial

from gwhist_server.model.record import FaultKind
from gwhist_server.referee.link import Forfeit, Link
from gwhist_server.store.bots import Version


@dataclass
class Presence:
    version: Version
    link: Link
    busy: bool = False
    credentials: Hashable = None
    """What it last got in with, until its team's token changes."""


class Lobby:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.online: set[int] = set()
        """Version ids."""
        self.free: set[int] = set()
        self._on_change = on_change
        self._by_bot: dict[int, Presence] = {}

    def in_a_match(self, credentials: Hashable) -> Presence | None:
        return next(
            (p for p in self._by_bot.values() if p.busy and p.credentials == credentials), None
        )

    def link_for(self, version: Version, credentials: Hashable) -> Link:
        """The same version gets its old link back, with any match that it was playing."""
        old = self._by_bot.get(version.bot_id)
        if old and old.version.id == version.id:
            old.credentials = credentials
            return old.link
        self.dismiss(version.bot_id, f"version {version.label} connected under the same name")
        presence = self._by_bot[version.bot_id] = Presence(
            version, Link(version.name, version.label), credentials=credentials
        )
        presence.link.on_change = partial(self._update, presence)
        return presence.link

    def dismiss(self, bot_id: int, reason: str) -> None:
        """Disconnect a bot. It forfeits a match in progress."""
        if presence := self._by_bot.pop(bot_id, None):
            presence.link.fail(Forfeit(FaultKind.DISCONNECT, reason))
            presence.link.say_goodbye(reason, dismissed=True)

    def turn_out(self, team_id: int | None, reason: str) -> None:
        """Disconnect a team's bots. They may come back, and go on with their matches."""
        for presence in self._by_bot.values():
            if presence.version.team_id == team_id:
                presence.credentials = None
                presence.link.say_goodbye(reason, dismissed=True)

    def reserve(self, version: Version) -> Presence:
        presence = self._by_bot[version.bot_id]
        presence.busy = True
        self._update(presence)
        return presence

    def release(self, presence: Presence) -> None:
        presence.busy = False
        self._update(presence)

    def _update(self, presence: Presence) -> None:
        link, version_id = presence.link, presence.version.id
        if link.leaving and not presence.busy:
            link.say_goodbye("you asked to leave")
        # A dismissed bot's match may end after the same version has come back on a new link.
        newest = self._by_bot.get(presence.version.bot_id)
        if newest is presence or newest is None or newest.version.id != version_id:
            (self.online.add if link.online else self.online.discard)(version_id)
            (self.free.add if link.online and not presence.busy else self.free.discard)(version_id)
        self._on_change()
