"""What a lesson calls to show a task or some drills, and an exercise to show sample answers."""

from functools import partial

from course_engine.course import LESSON_NUMBER, new_seed
from course_engine.practice.drills import course_drills, find_drill
from course_engine.practice.keeping import Keeper
from course_engine.practice.samples import SampleView, find_sample
from course_engine.practice.series import DrillView
from course_engine.practice.task import find_task
from course_engine.widgets.view import OnRequest


def practice(name: str) -> object:
    """Show the task called `name`. It answers at once, has a worked answer, and is never marked.

    A name of the form "EXERCISE/QUESTION" is that of a written question's sample answers.
    """
    keeper = Keeper()
    if "/" in str(name):
        sample = find_sample(str(name))
        return keeper.kept(partial(SampleView, sample), sample.name, sample.version)
    task = find_task(name)
    view = keeper.task(task)
    if task.drill:
        more = OnRequest("Another like this", partial(_follow_up, task.drill, keeper))
        view.widget.children += (more.widget,)
    return view


def _follow_up(name: str, keeper: Keeper) -> DrillView:
    """Open a drill at a new variant, unless the last one is still unsolved."""
    entry = keeper.read().drills.get(name)
    return DrillView([find_drill(name)], keeper, new_seed() if entry and entry.right else None)


def drill(name: str | int) -> object:
    """Show the drills of a lesson, such as "01", or the one called `name`. None is marked."""
    if not LESSON_NUMBER.fullmatch(str(name)):
        return DrillView([find_drill(str(name))], Keeper())
    drills = course_drills()
    chosen = [each for each in drills if each.lesson.startswith(f"{name:0>2}_")]
    if not chosen:
        numbers = ", ".join(dict.fromkeys(each.lesson.partition("_")[0] for each in drills))
        raise ValueError(f"lesson {str(name)[:10]} has no drills here: try {numbers}")
    return DrillView(chosen, Keeper())
