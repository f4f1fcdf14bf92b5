"""The keys of lesson 07's drills, confirmed from the words and pictures that a student is given."""

import re
from math import sqrt

import pytest
from drills.reading import mended_code, variants

from cards import pairs, yukon
from cards.pairs import length
from cards.yukon import FOUNDATION, UNKNOWN, face_down, face_up, make_board, stack_numbers
from cards.yukon.referee import after_move, legal_moves
from course_engine.practice.run_code import outcome, run


def numbers(text):
    return [*map(int, re.findall(r"\d+", text.replace(",", "")))]


def board_in(picture):
    """Read a board back from its text form."""
    homes, _, *rows = picture.text.split("\n")
    columns = [" ".join(row[5 * n : 5 * n + 5] for row in rows) for n in range(5)]
    return make_board(" | ".join(columns).replace("##", "<??>"), home=homes.partition(":")[2])


def table_in(picture):
    """Read a board back from the sentences that describe a live table."""
    lines = picture.text.split("\n")
    *stacks, homes = (" ".join(re.findall(r"face down|\w+[♣♦♥♠]", line)) for line in lines)
    return make_board(" | ".join(stacks).replace("face down", "<??>"), home=homes)


def written(move):
    return f"{move.card!r} to {move.to}".replace("to foundation", "home")


def stack_left(board, move):
    following = after_move(board, move)
    changed = [n for n in stack_numbers(board) if face_up(board, n) != face_up(following, n)]
    (number,) = set(changed) - {move.to}
    return number


def test_the_printed_score_picks_the_right_move_in_any_order():
    for problem in variants("move_by_score"):
        board = board_in(problem.given[0])
        moves = list(legal_moves(board))
        listed = re.search(r"are: (.*?)\. ", problem.ask)[1].split(", ")
        assert sorted(listed) == sorted(map(written, moves))

        def carried(move, board=board):
            pile = list(face_up(board, stack_left(board, move)))
            return len(pile[: pile.index(move.card)])

        names = {
            "FOUNDATION": FOUNDATION,
            "carried": carried,
            "hidden": lambda move, board=board: length(face_down(board, stack_left(board, move))),
        }
        for order in moves, moves[::-1]:
            best = run(problem.given[1].text, names | {"moves": order})
            assert problem.options[problem.answer].text == written(best)


def test_the_stated_rules_force_each_greedy_move():
    for problem in variants("play_greedily"):
        board = table_in(problem.steps[0].draw())
        counts = [length(face_down(board, n)) for n in stack_numbers(board)]
        assert numbers(problem.ask) == counts
        for step in problem.steps:
            merits = {}
            for move in legal_moves(board):
                number = stack_left(board, move)
                turns = UNKNOWN in face_up(after_move(board, move), number)
                merits[move] = (
                    length(face_down(board, number)) if turns else (move.to == FOUNDATION) / 2
                )
            (best,) = (move for move in merits if merits[move] == max(merits.values()) > 0)
            assert step.written == written(best)
            assert all(step.explain(f"{move.card.code}:{move.to}") for move in merits)
            board = after_move(board, best)


def test_the_greedy_moves_do_not_all_go_home():
    assert all(problem.written.count("home") < 3 for problem in variants("play_greedily"))


def promised(ask, board):
    moves = list(legal_moves(board))

    def longest(move):
        return max(length(face_up(after_move(board, move), n)) for n in stack_numbers(board))

    if "longest" in ask:
        return sorted(moves, key=longest)[0]
    if "lowest" in ask:
        return sorted(moves, key=lambda move: (move.to == FOUNDATION, move.card.rank))[0]
    return sorted(moves, key=lambda move: -move.card.rank)[0]


def test_only_the_mended_strategy_keeps_its_promise():
    for problem in variants("strategy_bug"):
        board = board_in(problem.given[0])
        names = vars(pairs) | vars(yukon) | {"updated": after_move}
        names |= {"board": board, "moves": legal_moves(board)}
        faulty, sound = (
            outcome(names, code, "choose(moves, board)").text
            for code in ("\n".join(problem.lines), mended_code(problem))
        )
        assert faulty != sound == repr(promised(problem.ask, board))


def margin_of(wins, games):
    return 200 * sqrt(wins / games * (1 - wins / games) / games)


def test_just_one_statement_follows_from_the_interval():
    for problem in variants("read_the_margin"):
        wins, games, rate, stated = numbers(problem.ask)
        margin = margin_of(wins, games)
        assert (rate, stated) == (100 * wins / games, pytest.approx(margin, abs=0.5))
        low, high = rate - margin, rate + margin
        best = (0, high) if "cheat" in problem.ask else (low, 100)
        verdicts = []
        for option in problem.options:
            (number,) = numbers(option.text)
            if "games" in option.text:
                part = {"half": 2, "third": 3, "quarter": 4}
                divisor = next(n for word, n in part.items() if word in option.text)
                verdicts.append(sqrt(number / games) == divisor)
            else:
                least, most = best if "best" in option.text else (low, high)
                verdicts.append(least > number if "above" in option.text else most < number)
        assert verdicts == [not option.objection for option in problem.options]


def test_the_comparison_is_the_lessons():
    verdicts = set()
    for problem in variants("paired_comparison"):
        rows = re.findall(r"Deal (\d+): new (\w+), old (\w+)", problem.steps[0].draw().text)
        differing = {deal: new for deal, new, old in rows if new != old}
        lead = sum(1 if new == "won" else -1 for new in differing.values())
        verdict = "yes" if lead**2 > 4 * len(differing) else "no"
        assert problem.written == f"{', '.join(differing)}; lead {lead}; {verdict}"
        verdicts.add(verdict)
    assert verdicts == {"yes", "no"}


def test_a_report_is_sound_until_its_slip():
    for problem in variants("report_slip"):
        tuned = numbers(problem.ask)[-1]
        (first, last), (wins, games, low, high), (claim,), (new, old), (bound,) = map(
            numbers, problem.lines
        )
        assert games == last - first + 1
        truths = [
            first > tuned,
            abs((high - low) / 2 - margin_of(wins, games)) < 1,
            claim < low,
            new - old > 2 * sqrt(new + old),
            bound == low and "or more" in problem.lines[4],
        ]
        assert [n for n, true in enumerate(truths, 1) if not true] == [problem.line]
