"""What a platform's module must provide: a `PlatformReader`, and the types that it works with."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from course_engine.platforms.class_sheet import ClassSheet, Standing, StudentRow, UploadSheet
from course_engine.platforms.identity import Owner, Person

LONGEST_NAME = 400  # a longer name is cut to this before a pattern is tried, to bound the time


@dataclass(frozen=True)
class FolderEntry:
    """A file, zip or folder in one folder of a download."""

    name: str
    is_folder: bool = False
    holds_several_people: bool = False  # it has work on one exercise under more than one name
    text: str = ""  # its content, if it is one of a platform's `metadata_files`


@dataclass(frozen=True)
class Folder:
    """One folder or zip of a download, which may be any platform's or none's."""

    entries: Sequence[FolderEntry]
    exercises: Collection[str]  # the course's, since a file's name may begin with one


@dataclass(frozen=True)
class Attribution:
    """Whose an entry is, with all that is inside it. With no `owner`, it is the platform's own."""

    owner: Owner | None
    is_work: bool = True  # false for a receipt or a typed note


@dataclass(frozen=True, kw_only=True)
class SheetFormat:
    """A platform's gradebook, which serves as a class list and takes the marks back."""

    description: str  # the help for its option of `cards export`
    recognises: Callable[[ClassSheet], bool]
    # Takes the sheet, and the title of the column for the marks if the user gave one.
    plan_upload: Callable[[ClassSheet, str | None], UploadSheet]
    # Where the platform's id for a student may be, best first, as `folded` spells the headings.
    id_headings: Sequence[str] = ()
    required_columns: str = ""  # for the error if there is none of those: "a Username column"
    # Only for a sheet whose students cannot be found by its headings.
    read_students: Callable[[ClassSheet], Iterable[StudentRow]] | None = None
    # Only for a sheet that says when, or whether, each student handed in.
    read_standings: Callable[[ClassSheet], dict[Person, Standing]] | None = None


@dataclass(frozen=True, kw_only=True)
class PlatformReader:
    """All that the engine needs to know about one platform."""

    name: str  # in small letters. Records store it, and `cards export --NAME` takes its sheet
    # Returns whose each entry is, by the entry's name, leaving out any that it does not recognise.
    find_owners: Callable[[Folder], dict[str, Attribution]]
    sheet: SheetFormat | None = None
    metadata_files: str = ""  # a pattern for the paths of files whose text `find_owners` needs
    gives_times: bool = False  # its downloads say when work came, so a missing time is a fault
    # Its ids mean nothing on another platform's list, unlike a username or a student number.
    has_own_numbers: bool = True
    sheet_has_download_ids: bool = True  # its downloads and its sheet number the students alike
    has_lasting_ids: bool = False  # a student's id is the same in every download and every sheet

    @property
    def title(self) -> str:
        return self.name.title()
