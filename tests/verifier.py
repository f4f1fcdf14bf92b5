"""Replays a game of Black Hole, with no code from the library."""


def codes(position):
    return [[card.code for card in stack] for stack in position.stacks]


def wins(stacks, moves, hole="AS", ranks=13):
    stacks, order = [list(stack) for stack in stacks], "A23456789TJQK"[:ranks]
    for move in moves:
        (stack,) = [stack for stack in stacks if stack[-1:] == [move]]
        assert hole[0] + move[0] in order + order[0] or move[0] + hole[0] in order + order[0]
        hole = stack.pop()
    return not any(stacks)


def expect_verdict(position, row, result):
    assert codes(position) == row["stacks"]
    assert result.status == ("solved" if row["solvable"] else "unsolvable")
    assert wins(row["stacks"], [card.code for card in result.moves]) == row["solvable"]
