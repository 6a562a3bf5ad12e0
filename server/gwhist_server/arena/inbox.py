"""Submissions that have arrived and are not decided yet. They outlast a restart."""

import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Set
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from gwhist_server.arena.access import Caller
from gwhist_server.arena.folder import write_private
from gwhist_server.model.errors import OverLimit
from gwhist_server.model.limits import MAX_SUBMISSIONS_AT_ONCE

_DETAILS = "submission.json"


@dataclass(frozen=True)
class Submission:
    caller: Caller
    folder: Path
    name: str = ""
    team: str = ""
    file_name: str = ""
    """Set if the file is as its author saved it, and not packed by a command."""
    script_name: str = ""
    late: bool = False

    @property
    def file(self) -> Path:
        return self.folder / (self.file_name or "upload.zip")


class Inbox:
    """Each submission has a folder, with its details in it once its file is whole."""

    def __init__(self, folder: Path, *, is_durable: bool) -> None:
        self._folder, self._is_durable = folder, is_durable
        self._open: Counter[int | None] = Counter()

    def open(self, caller: Caller) -> Submission:
        if not caller.is_organiser and self._open[caller.team_id] >= MAX_SUBMISSIONS_AT_ONCE:
            raise OverLimit(
                f"your team has {MAX_SUBMISSIONS_AT_ONCE} submissions waiting: let one end first"
            )
        self._folder.mkdir(mode=0o700, exist_ok=True)
        submission = Submission(caller, Path(tempfile.mkdtemp(dir=self._folder)))
        self._open[caller.team_id] += 1
        return submission

    def arrived(self, submission: Submission) -> None:
        if self._is_durable:
            details = asdict(submission)
            del details["folder"]
            write_private(submission.folder / _DETAILS, json.dumps(details))

    def close(self, submission: Submission, *, keep: bool = False) -> None:
        """With `keep`, it waits for the next start."""
        self._open[submission.caller.team_id] -= 1
        if not (keep and self._is_durable):
            shutil.rmtree(submission.folder, ignore_errors=True)

    def count(self, team_id: int | None) -> int:
        return self._open[team_id]

    def waiting(self) -> list[Submission]:
        """Those that have arrived, in this run or an earlier one, oldest first."""
        found = []
        for file in self._folder.glob(f"*/{_DETAILS}"):
            with suppress(OSError, ValueError):  # It may have just been decided.
                details = json.loads(file.read_bytes())
                found.append(Submission(Caller(**details.pop("caller")), file.parent, **details))
        return sorted(found, key=lambda submission: submission.caller.called_at)

    def discard(self, team_ids: Set[int], name: str) -> None:
        """Those kept for the next start that the teams sent, or the organiser for that name."""
        for one in self.waiting():
            if one.caller.team_id in team_ids or (name and one.team.casefold() == name.casefold()):
                shutil.rmtree(one.folder, ignore_errors=True)

    def reopen(self) -> list[Submission]:
        """Those that an earlier run left. Unfinished uploads are removed."""
        found = self.waiting()
        for folder in {*self._folder.glob("*")} - {submission.folder for submission in found}:
            shutil.rmtree(folder, ignore_errors=True)
        self._open.update(submission.caller.team_id for submission in found)
        return found
