"""What the engine must know about the exercises without loading their checks."""

from cards.yukon._program import YUKON

PROGRAMS = [YUKON]

# Checks that were only rearranged keep their earlier version, so that nobody is regraded. Each key
# is today's hash, and its value the earlier one, as a results folder has them in record/class.json.
# A line is out of use once its exercise's checks have been edited, and can then be deleted.
SAME_MARKS_AS = {
    "86a6e76c87c3549b8dda": "140627686a709fbf8447",  # 01_linked_lists
    "1599ea9e9372955dfaf3": "b3aac651951b042c99f5",  # 02_card_trick
    "7879baeb51378c786a94": "09c8ed30f488a49f0fbd",  # 03_trick_proof
    "e9314d69231d3b06ad55": "5b5e377a01565e5528d9",  # 04_yukon_boards
    "4cc3e9c88916c28b960f": "1b65b2e4bfd3371793c3",  # 05_yukon_moves
    "a8e6b344076a2a6b6d05": "d414e0a8cb948f78f2d4",  # 06_yukon_updating
    "2bc57b5a25bc0c54cfac": "e2966ec1cff8fcb89c87",  # 07_yukon_strategy
    "d76cc9e2cb2eac170748": "4d1cb7beeff3d9ec1b3c",  # 07b_yukon_project
    "db9207c1256bac3b17f6": "70ee8bc7f3e925b2b0ef",  # 07c_yukon_program
    "7615100d3515eefb1676": "b7164344028a89868377",  # 08_black_hole_search
    "02e6ad5402739828481e": "d300fc3f28984c4c466b",  # 09_black_hole_constraints
    "00cd9ef63266cde92227": "5960d3363220b41360f0",  # 10_tradeoffs
}
