import pytest

from cards.pairs import append, cadr, car, cddr, cons, list_from, make_list


def test_pairs_are_immutable_values_that_share():
    back = make_list(2, 3)
    whole = append(make_list(1), back)
    assert (car(whole), cadr(whole), cddr(whole)) == (1, 2, make_list(3))
    assert whole._cdr is back and {whole: 1}[make_list(1, 2, 3)] == 1
    assert list_from(range(5000)) == list_from(range(5000))
    with pytest.raises(AttributeError):
        whole._car = 0
    with pytest.raises(TypeError, match="not a list"):
        list(cons(1, 2))
