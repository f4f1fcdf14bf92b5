"""What a class is graded against, as class.json keeps it: the course, questions and policy."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class RecordedCourse:
    """The course that a folder is graded with. An installed course has no `root`."""

    root: str = ""
    chosen: bool = False  # an instructor named it, with --course
    exercises: list[str] = field(default_factory=list)
