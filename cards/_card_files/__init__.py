"""What the files of both solitaire games share."""

from .reading import is_title, read_text, words_of
from .saving import CardFile, deal_noted_in, write_game
