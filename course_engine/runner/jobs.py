"""What a kernel is asked to do, and what came of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from course_engine.worker.protocol import Message


@dataclass(frozen=True)
class Job:
    """One request to the kernel, and its limit in processor seconds."""

    request: Message
    seconds: float


class Breach(Enum):
    """The ways to lose a kernel, each with its words."""

    DEATH = "ended the kernel"
    PROCESSES = "started more than {limit} processes"
    MEMORY = "used more than {limit:,} MB of memory"
    TIME = "ran for more than {limit:g} seconds"
    SLEEP = "waited for more than {limit:g} seconds"
    OUTPUT = "sent more than {limit:g} MB to the grader"


@dataclass(frozen=True)
class KernelLoss:
    """Which job lost the kernel, and how."""

    index: int
    breach: Breach
    limit: float = 0

    @property
    def is_for_time(self) -> bool:
        return self.breach in (Breach.TIME, Breach.SLEEP)

    def __str__(self) -> str:
        return self.breach.value.format(limit=self.limit)


@dataclass
class JobResult:
    """The kernel's `messages` for each job that began. `caveat` is what the runner could not do."""

    messages: list[list[Message]] = field(default_factory=list)
    loss: KernelLoss | None = None
    caveat: str = ""

    def found(self, index: int, kind: str) -> list[Any]:
        """Return what one job's messages of this kind hold."""
        messages = self.messages[index] if index < len(self.messages) else []
        return [each[kind] for each in messages if kind in each]

    def is_done(self, index: int) -> bool:
        return index < (self.loss.index if self.loss else len(self.messages))


# Is given the jobs, the modules that are worth loading first, and whether a newer Python is needed.
Runner = Callable[[Sequence[Job], Sequence[str], bool], JobResult]
