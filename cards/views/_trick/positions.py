"""Pictures of places in the deck, for the proof. No card faces: only where they lie matters."""

from collections.abc import Collection, Mapping, Sequence

from cards.layout import Layout
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import (
    ALARM,
    BACKGROUND,
    DIM,
    GOLD,
    INK,
    PALE,
    SHADE,
    box,
    button,
    label,
    moved,
    tag,
)

_MOST_CARDS = 120
_CELL_HEIGHT = 26


def in_words(positions: Collection[int]) -> str:
    """Places as a person would list them."""
    ordered = sorted(positions)
    if len(ordered) > 2 and ordered[-1] - ordered[0] == len(ordered) - 1:
        return f"{ordered[0]} to {ordered[-1]}"
    return (" or " if len(ordered) == 2 else ", ").join(map(str, ordered)) or "none"


def _cell(name: object, x: float, y: float, width: float, color: str | None) -> str:
    """One place in the deck. Its name is left out when there is no room for it."""
    drawn = box(x + 0.7, y, width - 1.4, _CELL_HEIGHT, color or SHADE, rx=3)
    if width < 13:
        return drawn
    size = 16 if width >= 26 else 13 if width >= 21 else 9 if width < 16 else 10.5
    return drawn + label(name, x + width / 2, y + 13 + 0.35 * size, size, INK if color else DIM)


def _strip(names: Sequence[int], width: float, colors: Mapping[int, str]) -> str:
    return "".join(_cell(name, width * n, 0, width, colors.get(n)) for n, name in enumerate(names))


def _grid(layout: Layout, width: float, colors: Mapping[int, str], drop: float) -> str:
    """The places as they lie on the table."""
    return "".join(
        _cell(p, width * (p % layout.columns), drop * (p // layout.columns), width, colors.get(p))
        for p in range(layout.size)
    )


def _button(place: int, x: float, y: float, width: float) -> str:
    """What to lay over a cell, so that it can be clicked."""
    cover = box(x + 0.7, y, width - 1.4, _CELL_HEIGHT, "transparent", rx=3, data_glow="")
    return button(cover, str(place), f"Place {place}", data_id=place)


def _heading(text: str, x: float, y: float, fill: str = PALE) -> str:
    return label(text, x, y, 14, fill, text_anchor="start")


def draw_round(layout: Layout, position: int, flipped: bool = False) -> Picture:
    """One round, for the card at `position`. Every card keeps its old place as a label.

    With `flipped`, each column is turned end over end as it is picked up. At most 120 cards.
    """
    if layout.size > _MOST_CARDS:
        raise ValueError(f"draw_round shows at most {_MOST_CARDS} cards, not {layout.size}")
    if not 0 <= position < layout.size:
        raise ValueError(f"position must be from 0 to {layout.size - 1}, not {position}")
    deck = layout.play_round(position % layout.columns, flipped)
    colors = dict.fromkeys(range(position % layout.columns, layout.size, layout.columns), PALE)
    colors[position] = GOLD
    landed = deck.index(position)

    left = max(layout.columns * 30, 90) + 48
    width = min(30.0, 640 / layout.size)
    gathered = "Gathered, each column flipped" if flipped else "Gathered"
    result = f"The card from place {position} is now at place {landed}."
    rulers = "".join(
        label(n, width * (n + 0.5), 42, 12 if width >= 21 else 9.5, GOLD if n == landed else DIM)
        for n in range(layout.size)
        if width >= 13 or n == landed
    )
    body = _heading("Dealt", 18, 28) + moved(_grid(layout, 30, colors, 28), 18, 40)
    body += _heading("The deck, top first", left, 28)
    body += moved(_strip(range(layout.size), width, colors), left, 40)
    after = {n: colors[old] for n, old in enumerate(deck) if old in colors}
    body += _heading(f"{gathered} (new places below)", left, 100)
    body += moved(_strip(deck, width, after) + rulers, left, 112)
    body += _heading(result, left, 186, GOLD)

    def marked(labels: Sequence[int]) -> str:
        return "".join(f"[{n:>2}]" if n == position else f" {n:>2} " for n in labels).rstrip()

    rows = [marked(range(n, n + layout.columns)) for n in range(0, layout.size, layout.columns)]
    text = "\n".join(["Dealt:", *rows, f"{gathered}:", marked(deck), result])
    wide = left + max(width * layout.size, 390) + 18
    return Picture(body, wide, max(204, 54 + 28 * layout.rows), text)


def draw_dealt(layout: Layout, lit: Collection[int] = (), live: bool = False) -> Picture:
    """The places as they lie on the table. If it is `live`, each one is a button."""
    grid = _grid(layout, 34, dict.fromkeys(lit, GOLD), 28)
    for p in range(layout.size if live else 0):
        grid += _button(p, 34 * (p % layout.columns), 28 * (p // layout.columns), 34)
    text = f"Places 0 to {layout.size - 1}, dealt in rows of {layout.columns}."
    text += f" Marked: {', '.join(map(str, sorted(lit)))}." if lit else ""
    body = _heading("Dealt", 18, 22) + moved(grid, 18, 32)
    return Picture(body, 36 + 34 * layout.columns, 44 + 28 * layout.rows, text)


def draw_open_round(layout: Layout, move: Mapping[int, int], found: Collection[int]) -> Picture:
    """A round for a student to work out, on a row of buttons. Only the `found` candidates move."""
    left = layout.columns * 26 + 46
    width = min(30.0, (860 - left - 18) / layout.size)
    before = dict.fromkeys(move, GOLD)
    after = {move[p]: GOLD for p in found}
    lines = f"Before: {in_words(move)}", f"After: {', '.join([*map(str, sorted(after)), '?'])}"
    threads = "".join(
        f"M{width * (p + 0.5):.1f} -50L{width * (move[p] + 0.5):.1f} 0" for p in found
    )
    row = tag("path", d=threads, fill="none", stroke=GOLD)
    row += _strip(range(layout.size), width, after)
    row += "".join(_button(p, width * p, 0, width) for p in range(layout.size))
    body = _heading("Dealt out", 18, 22) + moved(_grid(layout, 26, before, 28), 18, 32)
    body += _heading(lines[0], left, 22) + moved(
        _strip(range(layout.size), width, before), left, 32
    )
    body += moved(row, left, 108) + _heading(lines[1], left, 154)
    height = max(166, 44 + 28 * layout.rows)
    return Picture(body, left + width * layout.size + 18, height, "\n".join(lines))


def draw_step(layout: Layout, move: Mapping[int, int]) -> Picture:
    """What one round does to the candidates that are the keys of `move`."""
    verdict = f"Before the round: {in_words(move)}. After it: {in_words(set(move.values()))}."
    return draw_funnel(layout, [move], verdict, dealt=0)


def draw_funnel(
    layout: Layout,
    moves: Sequence[Mapping[int, int]],
    verdict: str,
    good: bool = True,
    notes: Sequence[str] = (),
    room: int = 0,
    dealt: int = -1,
) -> Picture:
    """The candidates round by round, and beside them the latest as the next deal lays them out.

    Each of `moves` takes every candidate to its next place. `room` keeps space for more rounds.
    `dealt` picks another round's candidates to lay out.
    """
    left = layout.columns * 26 + 46
    top = 70
    drop = 76
    width = min(30.0, (860 - left - 18) / layout.size)
    history = [
        set(moves[0]) if moves else set(range(layout.size)),
        *(set(move.values()) for move in moves),
    ]
    body = ""
    lines = []
    for number, candidates in enumerate(history):
        when = f"Round {number}" if number else "Start"
        note = f" ({notes[number - 1]})" if notes and number else ""
        lines.append(f"{when}{note}: {in_words(candidates)}")
        y = top + drop * number
        if number:
            threads = "".join(
                f"M{width * (p + 0.5):.1f} {_CELL_HEIGHT - drop}"
                f"C{width * (p + 0.5):.1f} -25 {width * (q + 0.5):.1f} -25 "
                f"{width * (q + 0.5):.1f} 0"
                for p, q in moves[number - 1].items()
            )
            body += moved(tag("path", d=threads, fill="none", stroke=GOLD, opacity=0.55), left, y)
        body += moved(_strip(range(layout.size), width, dict.fromkeys(candidates, GOLD)), left, y)
        # The words go on the side that the threads leave free.
        on_left = number == 0 or min(candidates) + max(candidates) >= layout.size - 1
        x = left if on_left else left + width * layout.size
        body += label(
            lines[-1][:60],
            x,
            y - 7,
            15,
            text_anchor="start" if on_left else "end",
            stroke=BACKGROUND,
            stroke_width=4,
            paint_order="stroke",
        )
    color = GOLD if good else ALARM
    body += label(verdict, 18, 28, 16, color, text_anchor="start", font_weight=600)
    body += label("Dealt out", 18, top - 7, 15, text_anchor="start")
    body += moved(_grid(layout, 26, dict.fromkeys(history[dealt], GOLD), 28), 18, top)
    height = top + max(drop * max(room, len(moves)) + 28, 28 * layout.rows) + 14
    wide = max(left + width * layout.size + 18, 36 + 9 * len(verdict))
    return Picture(body, wide, height, "\n".join([*lines, verdict]))
