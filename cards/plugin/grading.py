"""The parts of this library that grading need not run, and those that can hold no answer."""

from cards import views
from course_engine.notebook.library_roles import LibraryRoles

ROLES = LibraryRoles(
    showing_modules=("cards.practice", "cards.project", "cards.views", "cards.yukon.export"),
    showing_calls=views.__all__,
    calls_on_answers=("check_project", "export_project", "play_project"),
    program_loaders=("load_project",),
    without_answers=(
        "cards._game_files",
        "cards.checks._asking",
        "cards.grading",
        "cards.members._reading",
        "cards.practice.drills",
        "cards.project",
        "cards.views._charts",
    ),
)
