"""Submissions that have arrived and are not decided yet. They outlast a restart."""

import json
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from gwhist_server.arena.access import Caller
from gwhist_server.files.saving import write_private
from gwhist_server.model.errors import BadInput
from gwhist_server.model.limits import check_submissions_at_once

_DETAILS = "submission.json"
_KEPT_OF_A_CALLER = "is_organiser", "team_id", "team", "called_at", "staff", "is_tutor", "student"
_MAX_OPENINGS = 3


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
    assignment: str = ""
    sent_at: str = ""
    is_stamped: bool = False
    may_rename: bool = False
    reason: str = ""
    by: str = ""
    """These two are for the log, if it is for a team that the caller is not in."""

    @property
    def file(self) -> Path:
        return self.folder / (self.file_name or "upload.zip")

    @contextmanager
    def opening(self) -> Iterator[None]:
        """Refuses a file that has killed the arena in this block several times."""
        with (marker := self.folder / "opened").open("ab") as file:
            if file.tell() >= _MAX_OPENINGS:
                raise BadInput("the arena stopped each time that it opened this upload")
            file.write(b".")
        try:
            yield
        finally:
            marker.unlink(missing_ok=True)

    def copy_to(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for file in (self.file, self.folder / _DETAILS):
            shutil.copy(file, folder)

    def delete(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


class Inbox:
    """Each submission has a folder, with its details in it once its file is whole.

    `open` and `close` belong on the loop. The methods that use the disk belong on a thread.
    """

    def __init__(self, folder: Path, *, is_durable: bool) -> None:
        self._folder, self.is_durable = folder, is_durable
        self.pending: Counter[int | None] = Counter()
        """By team."""

    def open(self, submission: Submission) -> None:
        caller = submission.caller
        if not caller.acts_for_teams:
            check_submissions_at_once(self.pending[caller.team_id])
        self.pending[caller.team_id] += 1

    def close(self, submission: Submission) -> None:
        self.pending[submission.caller.team_id] -= 1

    def keep(self, submission: Submission) -> None:
        if self.is_durable:
            details = asdict(submission)
            details["caller"] = {key: details["caller"][key] for key in _KEPT_OF_A_CALLER}
            del details["folder"]
            write_private(submission.folder / _DETAILS, json.dumps(details))

    def waiting(self) -> list[Submission]:
        """Those that have arrived, in this run or an earlier one, oldest first."""
        found = []
        for file in self._folder.glob(f"*/{_DETAILS}"):
            with suppress(OSError, ValueError):  # It may have just been decided.
                details = json.loads(file.read_bytes())
                caller = Caller(
                    **{k: v for k, v in details["caller"].items() if k in _KEPT_OF_A_CALLER}
                )
                found.append(Submission(**details | {"caller": caller, "folder": file.parent}))
        return sorted(found, key=lambda submission: submission.caller.called_at)

    def reopen(self) -> list[Submission]:
        """Those that an earlier run left. Unfinished uploads are removed."""
        found = self.waiting()
        for folder in {*self._folder.glob("*")} - {submission.folder for submission in found}:
            shutil.rmtree(folder, ignore_errors=True)
        self.pending.update(submission.caller.team_id for submission in found)
        return found
