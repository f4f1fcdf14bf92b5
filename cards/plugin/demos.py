"""What `cards demo` shows. Each example reaches its idea within 15 presses of a clicker."""

from course_engine.demos.catalog import Demo

DEMOS = {
    "trick": Demo(
        title="The card trick",
        question="Can a program read your mind?",
        examples="cards.views._demos.trick:TRICK_EXAMPLES",
    ),
    "proof": Demo(
        title="Why it works",
        question="Where can the card be?",
        examples="cards.views._demos.trick:PROOF_EXAMPLES",
    ),
    "pointers": Demo(
        title="Linked lists",
        question="How do you move a pile in one step?",
        examples="cards.views._demos.pointers:EXAMPLES",
    ),
    "yukon": Demo(
        title="Yukon",
        question="One deal, and three players",
        examples="cards.views._demos.games:YUKON_EXAMPLES",
    ),
    "black-hole": Demo(
        title="Black Hole",
        question="Can this deal be won at all?",
        examples="cards.views._demos.games:BLACK_HOLE_EXAMPLES",
    ),
    "members": Demo(
        title="Four member lists",
        question="Which structure should you choose?",
        examples="cards.views._demos.members:EXAMPLES",
    ),
}
