"""What each step of the intake finds out about a file. No step changes an earlier one's result."""

from dataclasses import dataclass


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


@dataclass(frozen=True)
class Owner:
    """Who handed it in. `key` identifies them for good, and `student` is what to call them."""

    key: str
    student: str
    platform: str = ""
    id: str = ""
    late: bool = False
    attempt: int = 0  # the platform's own order
    assigned: bool = False  # an instructor said whose it is

    @classmethod
    def called(cls, name: str) -> "Owner":
        return cls(f"name:{name.casefold()}", name)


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
