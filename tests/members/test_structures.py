from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from cards.members import Member, UnsortedArray, sample
from cards.members.arrays import Array
from cards.members.costs import HANDOUT, OPERATIONS, STRUCTURES, cost, growth, memory
from cards.members.counting import Counts, counting
from cards.members.record import Key
from cards.members.threads import people

# Each spelling, with the place in the alphabet where a reader would look for it.
SURNAMES = {"Bélanger": 1, "BELANGER": 1, "Belle": 2, "de Vries": 3, "Émond": 4, "O’Neil": 5}


SURNAMES |= {"O'Neil": 5, "Zed": 6}


CITIES = {"Évain": 1, "Montréal": 2, "montreal": 2, "Moose Jaw": 3}


surnames, cities = st.sampled_from(list(SURNAMES)), st.sampled_from(list(CITIES))


members = st.builds(Member, surnames, st.sampled_from("AB"), city=cities)


def by_name(member):
    return SURNAMES[member.surname], member.given_names, member.number


class AllFiveAgainstAPlainList(RuleBasedStateMachine):
    @initialize(start=st.lists(members, max_size=6))
    def begin(self, start):
        self.parties = [structure(start) for structure in STRUCTURES.values()]
        self.first = [replace(member, number=n) for n, member in enumerate(start, 1)]
        self.model = {member.number: member for member in self.first}

    @rule(member=members)
    def add(self, member):
        self.first.append(replace(member, number=len(self.first) + 1))
        self.model[len(self.first)] = self.first[-1]
        assert {party.add(member) for party in self.parties} == {self.first[-1]}

    @precondition(lambda self: self.first)
    @rule(pick=st.integers(0, 99), city=cities, kind=st.integers(0, 3))
    def change_through_an_out_of_date_copy(self, pick, city, kind):
        copy = self.first[pick % len(self.first)]
        old, day, gift = self.model.get(copy.number), date(1996, 7, 18), Decimal("0.10")
        total = old and old.total_donations + gift
        name, arguments, fields = [
            ("remove", [], None),
            ("record_fee", [day], {"last_fee": day}),
            ("record_donation", [0.1], {"total_donations": total, "last_donation": gift}),
            ("change_address", ["1 Row", city, "", ""], {"street": "1 Row", "city": city}),
        ][kind]
        for party in self.parties:
            if old is None:
                with pytest.raises(LookupError, match="is not in this list"):
                    getattr(party, name)(copy, *arguments)
            else:
                assert getattr(party, name)(copy, *arguments) == (fields and replace(old, **fields))
        if old and fields:
            self.model[old.number] = replace(old, **fields)
        elif old:
            del self.model[old.number]

    @invariant()
    def all_agree(self):
        named = sorted(self.model.values(), key=by_name)
        for party in self.parties:
            assert (party.by_surname(), len(party)) == (named, len(named))
            assert party.by_city() == sorted(named, key=lambda member: CITIES[member.city])
            assert party.where(lambda m: m.last_fee) == [m for m in named if m.last_fee]
            for surname, place in SURNAMES.items():
                assert party.find(surname, "a") == [
                    m for m in named if by_name(m)[:2] == (place, "A")
                ]


TestAllFive = AllFiveAgainstAPlainList.TestCase


GROWTH = {
    "add": "1, n, n, n, 1",
    "remove": "n, n, n, n, 1",
    "find": "n, log n, n, n, 1",
    "donate": "n, log n, n, n, 1",
    "address": "n, log n, n, n, 1",
    "by_surname": "n log n, n, n, n, n log n",
    "by_city": "n log n, n log n, n log n, n, n log n",
    "where": "n, n, n, n, n",
}


@pytest.mark.parametrize("operation", OPERATIONS)
def test_the_counts_grow_as_the_lesson_says(operation):
    assert ", ".join(growth(name, operation) for name in STRUCTURES) == GROWTH[operation]
    assert cost("sorted array", operation, 256).total <= cost("linked list", operation, 256).total


def test_counts_equal_those_worked_by_hand_and_the_watching_ends():
    three, newcomer = people("A of Z, C of Y, E of X"), Member("B", "", city="ZZ")
    expected = [Counts(0, 0, 1), Counts(2, 2, 3), Counts(2, 5, 0), Counts(5, 12, 0)]
    for name, by_hand in zip(HANDOUT, expected, strict=True):
        party = STRUCTURES[name](three)
        with counting() as counts:
            party.add(newcomer)
        assert [member.surname for member in party.by_surname()] == list("ABCE")
        assert counts == by_hand
    assert "insert" not in vars(Array) and "__eq__" not in vars(Key)


def test_memory_in_slots_and_pointers():
    found = [memory(STRUCTURES[name](sample(50))) for name in HANDOUT]
    assert [(m.slots, m.pointers) for m in found] == [(50, 0), (50, 0), (51, 51), (51, 102)]
    assert [memory(name, 50) for name in HANDOUT] == found
    with pytest.raises(ValueError, match="the size is from 1"):
        memory("linked list")
    with pytest.raises(TypeError, match="a name and a size"):
        memory(sample(5))
    assert 400 <= found[0].bytes < found[2].bytes < found[3].bytes


@pytest.mark.parametrize("structure", STRUCTURES.values())
def test_a_refused_change_changes_nothing(structure):
    party = structure(sample(5))
    one = party.by_city()[2]
    for refused in (
        lambda: party.record_donation(one, "1.005"),
        lambda: party.record_donation(one, -5),
        lambda: party.record_fee(one, "1996-01-01"),
        lambda: party.change_address(one, "", None, "", ""),
        lambda: structure([one, one]),
    ):
        with pytest.raises((ValueError, TypeError)):
            refused()
    assert party.by_city() == UnsortedArray(sample(5)).by_city()


def test_samples_repeat_and_have_no_real_postal_code():
    assert sample(50, 1) == sample(50, 1) != sample(50, 2)
    assert all(set(member.postal_code) & set("DFOU") for member in sample(200))
