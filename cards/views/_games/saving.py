"""The table's File box, and how each game's history is saved and loaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Generic

from cards.blackhole import Position
from cards.blackhole import files as black_hole_files
from cards.course import CourseError
from cards.views._widgets import Refusal, text_box
from cards.yukon import Move, referee
from cards.yukon import files as yukon_files
from cards.yukon.boards import Board
from .black_hole_scenes import HOLE
from .history import History, Play, State


class FileBox(Generic[State]):
    """`save` and `load` return what to tell the player, or raise Refusal."""

    def __init__(self, name: str) -> None:
        self.control = text_box("File", name, 210)

    def save(self, history: History[State]) -> str:
        with self._path() as path:
            self._write(path, *history.so_far())
        return f"Saved as {path}."

    def load(self) -> tuple[History[State], str]:
        with self._path() as path:
            return self._read(path), f"Loaded {path}."

    @contextmanager
    def _path(self) -> Iterator[Path]:
        if not (name := self.control.value.strip()):
            raise Refusal("Type a name for the file first.")
        try:
            yield Path(name.strip('"')).expanduser()
        except CourseError as error:
            raise Refusal(str(error)) from None
        except OSError as error:
            raise Refusal(f"{name}: {error.strerror}") from None

    def _write(self, path: Path, states: list[State], plays: list[Play]) -> None:
        raise NotImplementedError

    def _read(self, path: Path) -> History[State]:
        raise NotImplementedError


class YukonFileBox(FileBox[Board]):
    def _write(self, path: Path, states: list[Board], plays: list[Play]) -> None:
        moves = [Move(*play) for play in plays]
        for board, move, result in zip(states, moves, states[1:], strict=False):
            if referee.objection_to(board, move) or referee.after_move(board, move) != result:
                raise Refusal(f"Not saved: at {move}, this game left the rules of Yukon.")
        yukon_files.save_game(path, states[0], moves)

    def _read(self, path: Path) -> History[Board]:
        start, moves = yukon_files.load_game(path)
        return History(accumulate(moves, referee.after_move, initial=start), moves)


class BlackHoleFileBox(FileBox[Position]):
    def _write(self, path: Path, states: list[Position], plays: list[Play]) -> None:
        black_hole_files.save_game(path, states[0], [card for card, _ in plays])

    def _read(self, path: Path) -> History[Position]:
        positions = black_hole_files.load_game(path)
        return History(positions, [(position.hole, HOLE) for position in positions[1:]])
