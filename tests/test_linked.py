from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cards.counting import pointer_steps
from cards.deck import full_deck
from cards.linked import LinkedList, Node, cards_in, chain, nodes_in


@given(st.lists(st.tuples(st.sampled_from(["push", "append", "pop", "splice"]), st.integers(0, 3))))
def test_a_linked_list_behaves_like_a_deque_and_keeps_its_ends(operations):
    pile, plain = LinkedList(), deque()
    for name, number in operations:
        cards = full_deck()[number : 2 * number]
        if name == "splice":
            other = LinkedList(cards)
            pile.splice(other)
            plain.extend(cards)
            assert (other.head, other.tail) == (None, None)
        elif name == "pop" and plain:
            assert pile.pop().card == plain.popleft()
        elif name != "pop":
            getattr(pile, name)(Node(full_deck()[number]))
            (plain.appendleft if name == "push" else plain.append)(full_deck()[number])
        assert list(pile) == list(plain)
        assert pile.tail is [None, *nodes_in(pile.head)][-1]


def test_push_append_and_splice_cost_the_same_at_any_size():
    def cost(size):
        pile, other = LinkedList(full_deck()[:size]), LinkedList(full_deck()[:size])
        with pointer_steps() as steps:
            pile.push(pile.pop())
            pile.append(pile.pop())
            pile.splice(other)
        return steps.count

    assert cost(3) == cost(52) > 0


def test_misuse_of_a_list_is_an_error_and_never_a_hang():
    head, pile = chain("AS 2H"), LinkedList("AS")
    head.next.next = head
    with pytest.raises(ValueError, match="never ends"):
        cards_in(head)
    with pytest.raises(ValueError, match="itself"):
        pile.splice(pile)
    with pytest.raises(IndexError, match="empty"):
        LinkedList().pop()
