"""What the files of both solitaire games share."""

from cards._card_files.reading import (
    Line,
    card_at,
    error_at,
    expect_once,
    is_title,
    read_text,
    words_of,
)
from cards._card_files.saving import expect_count, saved_game, size_in, write_saved_game
