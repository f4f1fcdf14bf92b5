"""What the command prints for a suit, on a console whose encoding has no suits."""

PLAIN_LETTERS = {"♣": "C", "♦": "D", "♥": "H", "♠": "S"}
