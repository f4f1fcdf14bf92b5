"""Finds the instructor's cells in a working copy, even after an editor has dropped their ids."""

from collections.abc import Callable

from course_engine.notebook.code import defined_in
from course_engine.notebook.reading import Json
from course_engine.publish.master import Version, source_of, text_hash, version_of


def is_answer(id: str) -> bool:
    return id.startswith("answer-")


def is_typed_in(cell: Json, texts: set[str]) -> bool:
    """Whether the cell holds something other than the texts that the instructor gave it."""
    return bool(source_of(cell).strip() or cell.get("attachments")) and text_hash(cell) not in texts


def texts_by_id(versions: list[Version]) -> dict[str, set[str]]:
    texts: dict[str, set[str]] = {}
    for entry in (entry for version in versions for entry in version):
        texts.setdefault(entry.id, set()).add(entry.text)
    return texts


def match_cells(cells: list[Json], bases: list[Version], master: Json) -> dict[int, str]:
    """Return the instructor's id for each index that has one. No id is given twice."""
    texts = texts_by_id([*bases, version_of(master)])
    all_texts = {text for each in texts.values() for text in each}
    old = texts_by_id(bases) or texts
    stubs = {cell["id"]: cell for cell in master["cells"] if is_answer(cell["id"])}
    hashes = [text_hash(cell) for cell in cells]

    def answers(index: int, id: str) -> bool:
        is_new_text = hashes[index] not in all_texts
        return id in stubs and id in old and is_new_text and _fills_in(cells[index], stubs[id])

    tests: list[Callable[[int, str], bool]] = [
        lambda index, id: cells[index].get("id") == id,
        lambda index, id: cells[index]["metadata"].get("id") == id,  # where Colab keeps it
        answers,
        lambda index, id: hashes[index] in texts[id],
    ]
    found: dict[int, str] = {}
    for fits in tests:
        for id in [id for id in texts if id not in found.values()]:
            fitting = [i for i in range(len(cells)) if i not in found and fits(i, id)]
            # Of duplicates, the answer is the one typed in, and any other cell the one left alone.
            best = [i for i in fitting if is_typed_in(cells[i], texts[id]) == is_answer(id)]
            if fitting:
                found[(best or fitting)[0]] = id
    return found


def _fills_in(cell: Json, stub: Json) -> bool:
    if stub["cell_type"] == "code":
        return bool(defined_in(source_of(cell)) & defined_in(source_of(stub)))
    return source_of(cell).lstrip().startswith(source_of(stub).partition("\n")[0])
