"""What each step of the intake finds out about a file. No step changes an earlier one's result."""

from dataclasses import dataclass

from cards.grading._platforms import Owner


@dataclass(frozen=True)
class Upload:
    """Where a file was found."""

    source: str  # its full path, so that a later run knows it again
    file: str  # what to call it
    content: str = ""  # a hash of its bytes
    modified: float = 0


@dataclass(frozen=True)
class Reading:
    """What is in it: `exercise`, whose cells have the hash `work`. Or else it has a `problem`."""

    exercise: str = ""
    work: str = ""
    untouched: bool = False
    problem: str = ""
    matters: bool = True  # false for a lesson, or for what never was a notebook
    version: str = ""  # of the exercise, as it was handed out


@dataclass(frozen=True)
class Handin:
    upload: Upload
    reading: Reading
    owner: Owner
    arrival: int = 0  # which run first saw this content from this student

    @property
    def batch(self) -> tuple[int, int]:
        """The same for files that were handed in together, and greater for later ones."""
        return self.owner.attempt, self.arrival
