"""Ten first-year questions. Each case is (function name, arguments, result)."""

ONE = (("May", "15"),)
TWO = (("May", "15"), ("June", "15"))
FIVE = (("May", "15"), ("May", "16"), ("June", "17"), ("June", "15"), ("July", "16"))

QUESTIONS = {
    # Return the first index at which x can go into the sorted list or tuple, keeping it sorted.
    "insert_index": {
        "names": ["search"],
        "cases": [
            ("search", (3, ()), 0),
            ("search", (3, []), 0),
            ("search", (1, [5]), 0),
            ("search", (5, (5,)), 0),
            ("search", (9, [5]), 1),
            ("search", (4, (1, 5, 10)), 1),
            ("search", (10, (1, 5, 10)), 2),
            ("search", (42, [1, 5, 10]), 3),
            ("search", (-2, (-7, -3, 0, 4)), 2),
            ("search", (3, [1, 3, 3, 3, 8]), 1),
            ("search", (7, [1, 2, 2, 4, 6, 9, 12]), 5),
        ],
    },
    # Of (month, day) pairs: is a day there exactly once; is a month; has a month a unique day?
    "unique_dates": {
        "names": ["unique_day", "unique_month", "has_unique_day"],
        "cases": [
            ("unique_day", ("15", ()), False),
            ("unique_day", ("15", ONE), True),
            ("unique_month", ("June", ONE), False),
            ("has_unique_day", ("May", ONE), True),
            ("has_unique_day", ("June", ONE), False),
            ("unique_day", ("15", TWO), False),
            ("unique_month", ("June", TWO), True),
            ("unique_day", ("17", FIVE), True),
            ("unique_month", ("May", FIVE), False),
            ("has_unique_day", ("May", FIVE), False),
            ("has_unique_day", ("June", FIVE), True),
            ("has_unique_day", ("May", (*TWO, ("May", "19"), ("July", "1"), ("July", "2"))), True),
        ],
    },
    # Return a list of the items without repeats, in the order in which they first appear.
    "remove_duplicates": {
        "names": ["remove_extras"],
        "cases": [
            ("remove_extras", ([],), []),
            ("remove_extras", ([4],), [4]),
            ("remove_extras", ([2, 2],), [2]),
            ("remove_extras", ([3, 1, 2],), [3, 1, 2]),
            ("remove_extras", ([1, 2, 1],), [1, 2]),
            ("remove_extras", ([7, 7, 7, 7],), [7]),
            ("remove_extras", (["b", "a", "b", "c"],), ["b", "a", "c"]),
            ("remove_extras", ([0, -1, 0, 5, -1],), [0, -1, 5]),
            ("remove_extras", ([5, 1, 1, 1, 3, 5, 2, 3],), [5, 1, 3, 2]),
        ],
    },
    # Return a list of the (name, age) tuples, oldest first; no two people are the same age.
    "sort_by_age": {
        "names": ["sort_age"],
        "cases": [
            ("sort_age", ([],), []),
            ("sort_age", ([("Al", 20)],), [("Al", 20)]),
            ("sort_age", ([("Al", 20), ("Bo", 31)],), [("Bo", 31), ("Al", 20)]),
            ("sort_age", ([("Al", 31), ("Bo", 20)],), [("Al", 31), ("Bo", 20)]),
            ("sort_age", ([("Cy", 0), ("Di", 3)],), [("Di", 3), ("Cy", 0)]),
            (
                "sort_age",
                ([("Al", 9), ("Cy", 18), ("Bo", 100)],),
                [("Bo", 100), ("Cy", 18), ("Al", 9)],
            ),
            (
                "sort_age",
                ([("Jo", 19), ("Ed", 40), ("Jo", 25)],),
                [("Ed", 40), ("Jo", 25), ("Jo", 19)],
            ),
            (
                "sort_age",
                ([("Di", 23), ("Al", 35), ("Ed", 18), ("Bo", 30), ("Cy", 27)],),
                [("Al", 35), ("Bo", 30), ("Cy", 27), ("Di", 23), ("Ed", 18)],
            ),
        ],
    },
    # Return the k largest numbers, largest first, repeats kept; all of them if there are fewer.
    "top_k": {
        "names": ["top_k"],
        "cases": [
            ("top_k", ([], 0), []),
            ("top_k", ([4], 0), []),
            ("top_k", ([4], 1), [4]),
            ("top_k", ([1, 2], 2), [2, 1]),
            ("top_k", ([3, 8], 5), [8, 3]),
            ("top_k", ([2, 9, 4], 1), [9]),
            ("top_k", ([-5, -1, -3], 2), [-1, -3]),
            ("top_k", ([7, 2, 7, 5], 3), [7, 7, 5]),
            ("top_k", ([1, 0, 3, 10, 6, 3, 12], 5), [12, 10, 6, 3, 3]),
        ],
    },
    # Write each run of one character as the character and its length: "aab" gives "a2b1".
    "run_length": {
        "names": ["compress"],
        "cases": [
            ("compress", ("",), ""),
            ("compress", ("a",), "a1"),
            ("compress", ("aa",), "a2"),
            ("compress", ("ab",), "a1b1"),
            ("compress", ("aab",), "a2b1"),
            ("compress", ("aAA",), "a1A2"),
            ("compress", ("aabaa",), "a2b1a2"),
            ("compress", ("zz  yyy",), "z2 2y3"),
            ("compress", ("xxxxxxxxxxxxy",), "x12y1"),
        ],
    },
    # Return a dictionary from each word of the text, in lower case, to how often it appears.
    "word_count": {
        "names": ["word_count"],
        "cases": [
            ("word_count", ("",), {}),
            ("word_count", ("  ",), {}),
            ("word_count", ("hi",), {"hi": 1}),
            ("word_count", ("Hi",), {"hi": 1}),
            ("word_count", ("go go",), {"go": 2}),
            ("word_count", ("a  cat ",), {"a": 1, "cat": 1}),
            ("word_count", ("No no NO",), {"no": 3}),
            ("word_count", ("the hen then he",), {"the": 1, "hen": 1, "then": 1, "he": 1}),
            ("word_count", ("To be or not to be",), {"to": 2, "be": 2, "or": 1, "not": 1}),
        ],
    },
    # Return a list of lists whose rows are the columns of the given rectangular list of lists.
    "transpose": {
        "names": ["transpose"],
        "cases": [
            ("transpose", ([],), []),
            ("transpose", ([[1]],), [[1]]),
            ("transpose", ([[1, 2]],), [[1], [2]]),
            ("transpose", ([[1], [2]],), [[1, 2]]),
            ("transpose", ([[1, 2], [3, 4]],), [[1, 3], [2, 4]]),
            ("transpose", ([[5, 5], [0, 5]],), [[5, 0], [5, 5]]),
            ("transpose", ([[1, 2, 3], [4, 5, 6]],), [[1, 4], [2, 5], [3, 6]]),
            ("transpose", ([[1, 2], [3, 4], [5, 6]],), [[1, 3, 5], [2, 4, 6]]),
            ("transpose", ([[1, 2, 3], [4, 5, 6], [7, 8, 9]],), [[1, 4, 7], [2, 5, 8], [3, 6, 9]]),
        ],
    },
    # Using recursion, return one flat list of the integers in a list nested to any depth.
    "flatten": {
        "names": ["flatten"],
        "cases": [
            ("flatten", ([],), []),
            ("flatten", ([1],), [1]),
            ("flatten", ([[]],), []),
            ("flatten", ([[2]],), [2]),
            ("flatten", ([3, 1, 2],), [3, 1, 2]),
            ("flatten", ([1, [2, 3]],), [1, 2, 3]),
            ("flatten", ([[0, 4], [], 4],), [0, 4, 4]),
            ("flatten", ([[[[-7]]], 10],), [-7, 10]),
            ("flatten", ([5, [1, [8, [2]], 6], [3], 9],), [5, 1, 8, 2, 6, 3, 9]),
        ],
    },
    # With a while loop, count the steps from n >= 1 to 1: halve it if even, else make it 3n + 1.
    "collatz": {
        "names": ["collatz_steps"],
        "cases": [
            ("collatz_steps", (1,), 0),
            ("collatz_steps", (2,), 1),
            ("collatz_steps", (3,), 7),
            ("collatz_steps", (4,), 2),
            ("collatz_steps", (5,), 5),
            ("collatz_steps", (6,), 8),
            ("collatz_steps", (7,), 16),
            ("collatz_steps", (16,), 4),
            ("collatz_steps", (27,), 111),
        ],
    },
}
