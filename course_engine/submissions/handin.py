"""A file that was handed in: where it was found, what is in it, and whose it is.

A results folder stores these fields by name, so they are part of its format.
"""

from dataclasses import dataclass

from course_engine.platforms.identity import Owner, Platform

Assignment = tuple[str, ...]  # the exercises that a download is for


@dataclass(frozen=True)
class Upload:
    """Where a file was found."""

    source: str  # its full path, so that a later run knows it again
    file: str  # what to call it
    content: str = ""  # a hash of its bytes
    modified: float = 0


@dataclass(frozen=True)
class Reading:
    """What a file holds: work on `exercise`, whose cells have the hash `work`, or a `problem`."""

    exercise: str = ""
    work: str = ""
    untouched: bool = False
    problem: str = ""
    matters: bool = True  # false for a lesson, or for what never was a notebook
    version: str = ""  # of the exercise, as it was handed out


@dataclass(frozen=True)
class Handin:
    """One file that was handed in."""

    upload: Upload
    reading: Reading
    owner: Owner
    arrival: int = 0  # which run first saw this content from this student
    assignment: Assignment = ()
    fills_gap: bool = False  # it is for another exercise, and counts there if nothing else does
    is_late_work: bool = False  # it came in another assignment's download, and was accepted

    @property
    def is_stray(self) -> bool:
        """Whether this is work on an exercise that its download was not for."""
        exercise = self.reading.exercise
        return bool(exercise and self.assignment) and exercise not in self.assignment

    @property
    def place(self) -> str:
        """The path of the platform's download that held it, or ''."""
        before, entry, _ = self.upload.source.partition(self.owner.entry or "\0")
        return before if entry else ""

    @property
    def submission(self) -> tuple[object, ...]:
        """A key that is the same for one student's files that were handed in together."""
        if self.owner.platform == Platform.CANVAS and not self.owner.assigned:
            # Canvas numbers each file, but a download holds only one attempt.
            return self.place, self.owner.student, self.owner.late, self.arrival
        return self.owner.attempt, self.arrival
