from helpers import model

NAME, ID = "07b_yukon_project", "test_choice_from"
ONE_BOARD = """
def test_choice_from(choice_from):
    moves = make_list(make_move("9C 3"), make_move("9S 3"))
    assert choice_from(moves, make_board("4D 9C | <3S> 9S | TH")) {}
"""

RIGHT = [
    (
        ID,
        """
def test_choice_from(choice_from):
    for text in "<4D> 9C 2S | <3S> 5D 9S | TH | -", "5D 9S | TH | AH":
        board = masked(make_board(text))
        moves = list(legal_moves(board))
        good = [move for move in moves if move.card.code in ("9C", "AH")]
        for offered in moves, moves[::-1]:
            assert choice_from(board=board, moves=offered) in good
        assert choice_from([make_move(f"9S {2 + ('<' in text)}")], board) not in good
""",
    ),
]
WRONG = [
    (ID, "def test_choice_from(choice_from):\n    pass", 0, "caught 0 of 8"),
    (ID, ONE_BOARD.format("== make_move('9S 3')"), 1, "caught 2 of 8"),
    (ID, ONE_BOARD.format("== make_move('9C 3')"), 0, "fail on code that is right"),
    (ID, model(NAME, ID, "in (idle, None)", "== idle"), 0, "may return None"),
    (ID, model(NAME, ID, "TH | -", "TH"), 3, "crashes when a stack is empty"),
]
WRONG += [(ID, model(NAME, ID, "== good", "is good"), 0, "fail on code that is right")]
