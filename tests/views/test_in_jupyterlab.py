"""The widgets and the feedback, in real JupyterLab."""

from finger import GLIDED
from helpers import ROOT
from playwright.sync_api import expect

from cards import blackhole
from cards.deck import shuffled
from cards.pairs import car
from cards.yukon import face_up, opening_board, stack_numbers
from cards.yukon.referee import legal_moves
from course_engine.notebook.reading import read_notebook

expect.set_options(timeout=90_000)


def at_rest(board, words):
    expect(board).to_contain_text(words)
    expect(board).to_have_attribute("aria-busy", "false")


def test_a_student_arrives_at_the_first_lesson_and_the_trick_finds_their_card(lab):
    page = lab.open()
    expect(page.locator("h1").first).to_contain_text("Start here")
    expect(page.locator(".jp-RenderedSVG img").first).to_be_visible()  # before anything has run
    page.set_viewport_size({"width": 768, "height": 1000})
    assert page.locator(".jp-RenderedSVG").first.evaluate("e => e.scrollWidth <= e.clientWidth")
    page.set_viewport_size({"width": 1280, "height": 1000})
    lab.run_all()
    assert not page.evaluate("jupyterapp.hasPlugin('@jupyterlab/apputils-extension:announcements')")
    board, chosen = lab.board(), shuffled(1)[4]
    for number in 1, 2, 3:
        at_rest(board, f"Round {number} of 3")
        board.get_by_role("button", name=chosen.name).click()
    at_rest(board, f"Your card is the {chosen.name}.")
    expect(page.locator(".cards-feedback:visible").first).to_contain_text("Diamonds are red too")
    assert "Traceback" not in page.locator(".jp-Notebook").inner_text()
    assert lab.errors == [] and page.locator(".Toastify__toast").count() == 0
    assert all(url.startswith((lab.url, "data:", "blob:")) for url in lab.requests)


def test_typing_plays_the_whole_deck_and_leaves_the_notebook_alone(lab):
    page = lab.open_code("from cards.views import TrickTable\nTrickTable(columns=4, rows=13)")
    page.emulate_media(reduced_motion="reduce")
    board, chosen = lab.board(), shuffled(1)[50]
    board.focus()
    for number in 1, 2, 3:
        at_rest(board, f"Round {number} of 3")
        label = board.get_by_role("button", name=chosen.name).get_attribute("aria-label")
        page.keyboard.press(label.removeprefix("Column ")[0])
    at_rest(board, f"Your card is the {chosen.name}.")
    assert page.locator(".jp-MarkdownCell").count() == 0

    page.get_by_role("button", name="Be the magician").click()
    for number in 1, 2, 3:
        at_rest(board, f"Round {number} of 3. Where")
        board.get_by_role("button", name="second").click()
    at_rest(board, "Now find my card")
    board.get_by_role("button", name="Place 17:").click(position={"x": 5, "y": 50})
    at_rest(board, "Yes!")


def test_the_stepper_and_the_proof_answer_to_buttons_and_keys(lab):
    page = lab.open_code(
        "from cards.linked import LinkedList\nfrom cards.views import Candidates, step_through\n"
        "step_through(LinkedList('AS').splice, LinkedList('2H'))",
        "Candidates(rounds=2)",
    )
    page.get_by_role("button", name="Next", exact=True).click()
    at_rest(lab.board(), "The A♠ node now points at 2♥")
    lab.board(1).press("ArrowRight")
    at_rest(lab.board(1), "ends at place 10")


def test_a_wrong_answer_is_pointed_at_as_its_cell_is_numbered_and_can_be_stepped_through(lab):
    page = lab.open_code(
        "from cards.checks.linked_lists import check",
        "\n\ndef length(head):\n    n = 1\n    while head:\n"
        "        n, head = n + 1, head.next\n    return n",
        "check('length')",
    )
    case, pointer = page.locator(".cards-feedback").all()
    expect(case).to_contain_text("shown below")
    expect(pointer).to_contain_text("→  4      n = 1")
    page.get_by_role("button", name="Step through this case").click()
    at_rest(lab.board(), "Line 4 is about to run")
    page.get_by_role("button", name="Next", exact=True).click()
    at_rest(lab.board(), "Line 5 is about to run")


def test_yukon_by_drag_click_keys_and_undo_and_won_with_the_solutions_code(lab):
    answers = [
        cell.source
        for name in ("05_yukon_moves", "06_yukon_updating")
        for cell in read_notebook(ROOT / "solutions" / f"{name}.ipynb").cells
        if cell.is_code and cell.id.startswith(("setup", "answer-"))
    ]
    table = "table = YukonTable(1, possible_moves=possible_moves, updated=updated)\n"
    table += "table._speed.max = 500\ntable"  # so that autoplay hardly pauses
    page = lab.open_code("\n".join(answers), table)
    board, start = lab.board(), opening_board(1)
    card, to = next(move for move in legal_moves(start) if move.to != "foundation")
    source = next(n for n in stack_numbers(start) if card in face_up(start, n))
    handle, corner = board.locator(f'[data-id="{card.code}"]'), {"x": 30, "y": 8}
    target = board.locator(f'[data-id="{car(face_up(start, to)).code}"]')

    def made_then_undone():
        at_rest(board, f"{card!r} to stack {to}.")
        expect(handle).to_have_attribute("aria-label", f"{card.name}, stack {to}")
        board.press("u")
        at_rest(board, "move 0")
        board.evaluate(GLIDED)

    handle.drag_to(target, source_position=corner, force=True)
    made_then_undone()
    handle.click(position=corner)
    at_rest(board, "Holding")
    target.click()
    made_then_undone()
    board.press(str(source))
    at_rest(board, "Holding")
    while card.name not in board.text_content():
        held = board.text_content()
        board.press("ArrowUp")
        expect(board).not_to_have_text(held)
    board.press(str(to))
    made_then_undone()

    page.locator(".widget-slider .widget-readout").fill("500")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Autoplay").click()
    expect(board).to_contain_text("The computer won", timeout=400_000)
    assert lab.errors == []


def test_black_hole_is_played_to_the_end(lab):
    page = lab.open_code("from cards.views import BlackHoleTable\nBlackHoleTable(3)")
    page.emulate_media(reduced_motion="reduce")  # or each click would wait for the last glide
    board, (first, *rest) = lab.board(), blackhole.solve(blackhole.deal(3)).moves
    page.get_by_role("button", name="Can I still win?").click()
    at_rest(board, "Yes, you can still win")
    hole = board.locator('[data-drop="hole"]')
    board.locator(f'[data-id="{first.code}"]').drag_to(hole, force=True)
    for number, card in enumerate(rest, 1):
        at_rest(board, f"move {number}")
        board.locator(f'[data-id="{card.code}"]').click()
    at_rest(board, "You won")


def test_the_member_lists_the_grid_and_the_sliders(lab):
    page = lab.open_code(
        "from cards.views import MemberLists, Predictions, Workload\nMemberLists()",
        "Predictions(['add'])",
        "Workload()",
    )
    page.get_by_role("button", name="Next", exact=True).click()
    at_rest(lab.board(), "Put Diaz in slot 6.")
    page.locator(".widget-dropdown select").select_option("List by city")
    at_rest(lab.board(), "List by city")
    lab.board().press("End")
    at_rest(lab.board(), "comparisons: 0, pointer steps: 7")

    for structure in "unsorted array", "sorted array", "linked list", "threaded list":
        lab.board(1).get_by_role("button", name=f"add, {structure}: ?").click()
        lab.board(1).get_by_role("button", name=f"add, {structure}: 1").wait_for()
    page.get_by_role("button", name="Measure").click()
    at_rest(lab.board(1), "1 of 4 right")
    lab.board(1).get_by_role("button", name="add, linked list").click()
    at_rest(lab.board(1), "add, in the linked list")

    at_rest(lab.board(2), "the threaded list takes the fewest")
    page.locator(".widget-slider", has_text="List by city").locator(".widget-readout").fill("1")
    page.keyboard.press("Enter")
    at_rest(lab.board(2), "the sorted array takes the fewest")
    assert lab.errors == []


def test_practice_tasks_answer_real_clicks_and_typing(lab):
    names = "slide_or_swing", "last_node", "swap_top_two", "first_few", "top_to_bottom"
    page = lab.open_code(
        "from cards.practice import practice", *(f"practice({name!r})" for name in names)
    )
    choose, fill, relink, order, spot = (page.locator(".jp-Cell").nth(n) for n in range(1, 6))

    choose.get_by_role("button", name="2♥ [finger]").click()
    expect(choose).to_contain_text("Count again")
    page.keyboard.press("b")
    expect(choose.locator(".cards-feedback").first).to_contain_text("Two lines slide")
    worked = choose.locator(".widget-html details")  # and not the one in the hidden still picture
    expect(worked.get_by_text("The answer is")).to_be_hidden()
    worked.get_by_text("Show a worked answer").click()
    expect(worked.get_by_text("The answer is")).to_be_visible()

    fill.locator("input").press_sequentially("node is not None\n")
    expect(fill).to_contain_text("falls off the end")
    fill.locator("input").fill("node.next")
    fill.get_by_role("button", name="Check").click()
    expect(fill).to_contain_text("✓ Right.")

    for action, shown in ("head", "Now click"), ("[2♥]", "Nothing leads to the A♠"):
        relink.locator(f'[data-action="{action}"]').click()
        expect(relink).to_contain_text(shown)
    relink.get_by_role("button", name="Undo").click()
    expect(relink).not_to_contain_text("Nothing leads")

    for line in "if n == 0", "return NIL", "rest =", "return cons(car":
        order.get_by_role("button", name=line).click()
    expect(order).to_contain_text("✓ Right.")
    spot.get_by_role("button", name="deck.tail = node.next").click()
    expect(spot.locator(".cards-feedback").first).to_contain_text("Line 5 should be")
    assert page.locator(".jp-Cell").count() in (6, 7) and lab.errors == []
