"""What the files of both solitaire games share."""

from cards._card_files.reading import (
    Line,
    card_at,
    expect_once,
    is_title,
    lines_of,
    read_text,
    saved_game,
    words_of,
    write_saved_game,
)
