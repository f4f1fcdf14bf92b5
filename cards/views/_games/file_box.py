"""The table's File box, and how each game's history is saved and loaded."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate, chain, count
from pathlib import Path
from typing import Generic

from cards._game_files import deal_noted_in
from cards.blackhole import Position
from cards.blackhole import files as black_hole_files
from cards.views._games.black_hole_pictures import HOLE
from cards.views._games.history import History, State
from cards.yukon import Move, referee
from cards.yukon import files as yukon_files
from cards.yukon.boards import Board
from course_engine.course import CourseError
from course_engine.widgets.view import Refusal, text_box

_USUAL_DEALS = range(1, 1001)  # which are tried for a file that does not say


class FileBox(Generic[State]):
    """A box for a file's name. `save` and `load` return a message, or raise Refusal."""

    def __init__(self, name: str) -> None:
        self.control = text_box("File", name, 190)

    def save(self, history: History[State]) -> str:
        """Save a game. It takes a new name unless it has every move of the file's own game."""
        with self._path() as wanted:
            stem = re.sub(r"_\d+$", "", wanted.stem)
            others = (wanted.with_name(f"{stem}_{n}{wanted.suffix}") for n in count(2))
            path = next(each for each in chain([wanted], others) if self._is_free(each, history))
            self._write(path, history)
        if path == wanted:
            return f"Saved as {path}."
        self.control.value = str(path)
        return f"Saved as {path}, so that {wanted.name} keeps what it holds."

    def load(self, opening: Callable[[int], State]) -> tuple[History[State], str]:
        with self._path() as path:
            history = self._read(path)
            numbers = chain(deal_noted_in(path), _USUAL_DEALS)
            history.deal = next((n for n in numbers if opening(n) == history.start), None)
        return history, f"Loaded {path}."

    def _is_free(self, path: Path, history: History[State]) -> bool:
        """Whether saving `history` at `path` would lose nothing."""
        with suppress(CourseError):
            states = self._read(path).states
            return states == history.so_far()[0][: len(states)]
        return not path.is_file()

    @contextmanager
    def _path(self) -> Iterator[Path]:
        """Give the path in the box, and turn errors about the file into a Refusal."""
        if not (name := self.control.value.strip().strip('"')):
            raise Refusal("Type a name for the file first.")
        try:
            yield Path(name).expanduser()
        except CourseError as error:
            raise Refusal(str(error)) from None
        except OSError as error:
            raise Refusal(f"{name}: {error.strerror}") from None

    def _write(self, path: Path, history: History[State]) -> None:
        raise NotImplementedError

    def _read(self, path: Path) -> History[State]:
        raise NotImplementedError


class YukonFileBox(FileBox[Board]):
    def _write(self, path: Path, history: History[Board]) -> None:
        states, plays = history.so_far()
        moves = [Move(*play) for play in plays]
        for board, move, result in zip(states, moves, states[1:], strict=False):
            if referee.objection_to(board, move) or referee.after_move(board, move) != result:
                raise Refusal(f"Not saved: at {move}, this game left the rules of Yukon.")
        yukon_files.save_game(path, states[0], moves, deal=history.deal)

    def _read(self, path: Path) -> History[Board]:
        start, moves = yukon_files.load_game(path)
        return History(accumulate(moves, referee.after_move, initial=start), moves)


class BlackHoleFileBox(FileBox[Position]):
    def _write(self, path: Path, history: History[Position]) -> None:
        cards = [card for card, _ in history.so_far()[1]]
        black_hole_files.save_game(path, history.start, cards, deal=history.deal)

    def _read(self, path: Path) -> History[Position]:
        positions = black_hole_files.load_game(path)
        return History(positions, [(position.hole, HOLE) for position in positions[1:]])
