"""What the engine must know about the exercises without loading their checks."""

from cards.yukon._program import YUKON

PROGRAMS = [YUKON]

# Checks that were only rearranged keep their earlier version, so that nobody is regraded. Each key
# is today's hash, and its value the earlier one, as a results folder has them in record/class.json.
# A line is out of use once its exercise's checks have been edited, and can then be deleted.
SAME_MARKS_AS = {
    "4486ca0df26bd66e8ea8": "140627686a709fbf8447",  # 01_linked_lists
    "5d95c299315b4ad92959": "b3aac651951b042c99f5",  # 02_card_trick
    "f649e4dd3ea120322c70": "09c8ed30f488a49f0fbd",  # 03_trick_proof
    "327d401e736efacf5e17": "5b5e377a01565e5528d9",  # 04_yukon_boards
    "e1d539ecc3b5838ddc42": "1b65b2e4bfd3371793c3",  # 05_yukon_moves
    "be3555973f818c07d00a": "d414e0a8cb948f78f2d4",  # 06_yukon_updating
    "26959d4ea291566e7a2b": "e2966ec1cff8fcb89c87",  # 07_yukon_strategy
    "23823e21bfc50ed5bfa8": "4d1cb7beeff3d9ec1b3c",  # 07b_yukon_project
    "f0bc8ffcb85af2b8403c": "70ee8bc7f3e925b2b0ef",  # 07c_yukon_program
    "ad9210e8dcfe1895e964": "b7164344028a89868377",  # 08_black_hole_search
    "e3d3011b20d858bae1a5": "d300fc3f28984c4c466b",  # 09_black_hole_constraints
    "91d7ceb31a42b07f158c": "5960d3363220b41360f0",  # 10_tradeoffs
}
