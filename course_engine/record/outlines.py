"""What a class is graded against, as class.json keeps it: the course, questions and policy."""

from dataclasses import dataclass, field

from course_engine.notebook.fixed_questions import FixedQuestion
from course_engine.platforms.identity import Person


@dataclass(frozen=True)
class RecordedCourse:
    """The course that a folder is graded with. An installed course has no `root`."""

    root: str = ""
    chosen: bool = False  # an instructor named it, with --course
    exercises: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Guide:
    """What a marker needs for a written question. The texts are Markdown."""

    asked: str = ""
    rubric: str = ""
    model: str = ""


@dataclass(kw_only=True)
class QuestionOutline:
    """A question as it was last graded. A field that has its default is not stored."""

    id: str
    points: int
    written: bool
    stretch: bool
    first: int | None = None  # its points when first graded, once it has been graded again
    added: bool = False  # since the exercise was first graded
    guide: Guide | None = None
    old_rubrics: list[str] = field(default_factory=list)  # the latest first

    @property
    def first_points(self) -> int:
        """What a mark is out of, if the mark itself does not say."""
        return self.first or self.points

    @property
    def rubric(self) -> str:
        return self.guide.rubric if self.guide else ""


@dataclass
class ExerciseOutline:
    """An exercise as it was last graded."""

    version: str  # of its checks
    seed: int
    handout: str  # the version of the notebook that students are given
    questions: list[QuestionOutline]
    checkoff: list[FixedQuestion] = field(default_factory=list)


@dataclass
class RecordedPolicy:
    """The policy file as it was last read, for a machine that lacks the file."""

    path: str
    text: str | None = None  # None until the file has been read
    marks: dict[str, list[tuple[Person, float]]] = field(default_factory=dict)  # by sheet
    zone: str | None = None  # the time zone of the machine that read it
