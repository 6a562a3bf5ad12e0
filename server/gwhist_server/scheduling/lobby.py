"""Which remote bots are connected, and which of them are in a match."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial

from gwhist_server.model.record import FaultKind
from gwhist_server.model.version import Version
from gwhist_server.referee.link import Forfeit, Link


@dataclass
class RemoteBot:
    version: Version
    link: Link
    busy: bool = False
    credentials: Hashable = None
    """What it last connected with, until its team's token changes."""


class Lobby:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.online: set[int] = set()
        """Version ids."""
        self.free: set[int] = set()
        self._on_change = on_change
        self._by_bot: dict[int, RemoteBot] = {}

    def in_a_match(self, credentials: Hashable) -> RemoteBot | None:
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
        bot = self._by_bot[version.bot_id] = RemoteBot(
            version, Link(version.name, version.label), credentials=credentials
        )
        bot.link.on_change = partial(self._update, bot)
        return bot.link

    def dismiss(self, bot_id: int, reason: str) -> None:
        """Disconnect a bot. It forfeits a match in progress."""
        if bot := self._by_bot.pop(bot_id, None):
            bot.link.fail(Forfeit(FaultKind.DISCONNECT, reason))
            bot.link.say_goodbye(reason, dismissed=True)

    def disconnect_team(self, team_id: int | None, reason: str) -> None:
        """Disconnect a team's bots. They may come back, and go on with their matches."""
        for bot in self._by_bot.values():
            if bot.version.team_id == team_id:
                bot.credentials = None
                bot.link.say_goodbye(reason, dismissed=True)

    def notify_team(self, team_id: int, notice: str) -> None:
        for bot in self._by_bot.values():
            if bot.version.team_id == team_id:
                bot.link.notify(notice)

    def reserve(self, version: Version) -> RemoteBot:
        bot = self._by_bot[version.bot_id]
        bot.busy = True
        self._update(bot)
        return bot

    def release(self, bot: RemoteBot) -> None:
        bot.busy = False
        self._update(bot)

    def _update(self, bot: RemoteBot) -> None:
        link, version_id = bot.link, bot.version.id
        if link.leaving and not bot.busy:
            link.say_goodbye("you asked to leave")
        # A dismissed bot's match may end after the same version has come back on a new link.
        newest = self._by_bot.get(bot.version.bot_id)
        if newest is bot or newest is None or newest.version.id != version_id:
            (self.online.add if link.online else self.online.discard)(version_id)
            (self.free.add if link.online and not bot.busy else self.free.discard)(version_id)
        self._on_change()
