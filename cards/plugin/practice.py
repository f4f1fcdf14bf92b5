"""What this course adds to practice tasks: a kind of its own, and pictures of its values."""

from cards.linked import LinkedList, Node
from cards.practice._relinking import RelinkView
from cards.views import Picture, draw_board, draw_nodes
from cards.yukon.boards import Board

TASK_KINDS = {"relink": RelinkView}


def draw_value(value: object) -> Picture | None:
    """Draw the result of a task's code, or return None to show it as text."""
    if isinstance(value, Node):
        return draw_nodes(result=value)
    if isinstance(value, LinkedList):
        return draw_nodes(deck=value)
    if isinstance(value, Board):
        return draw_board(value, x_ray=True)
    return None
