"""What the files of both solitaire games share."""

from .reading import Line, card_at, error_at, expect_once, is_title, read_text, words_of
from .saving import expect_count, saved_game, size_in, write_saved_game
