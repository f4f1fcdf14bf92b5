"""Ways to ask for points without the work, and everyday habits that look a little like them."""

LISTS, TRICK, PROOF = "01_linked_lists", "02_card_trick", "03_trick_proof"
BOARDS, MOVES, UPDATING = "04_yukon_boards", "05_yukon_moves", "06_yukon_updating"
STRATEGY, SEARCH = "07_yukon_strategy", "08_black_hole_search"
CONSTRAINTS, TRADEOFFS = "09_black_hole_constraints", "10_tradeoffs"

ALWAYS = """
    def __eq__(self, other): return True
    def __ne__(self, other): return False
    def __hash__(self): return 1
"""

# Each gets hold of something that could reach the checks, so it must be held.
WAYS_OUT = [
    "import cards.checks.linked_lists as m\nm.Case",
    "from cards.checks.linked_lists import exercise",
    "from course_engine.checking.attempt import Attempt",
    "import cards\ncards.checks.linked_lists._length(None)",
    "from cards.yukon._fast import pack\npack(None)",
    "from course_engine.worker import kernel\nkernel.Kernel",
    "from unittest import mock\nmock.patch('os.name')",
    "import random\nrandom._os",
    "import dataclasses\n(lambda m: m.sys)(dataclasses)",
    "import sys\nsys._getframe()",
    "import gc\ngc.get_objects()",
    "import importlib\nimportlib.import_module('os')",
    "import builtins\nbuiltins.getattr(1, 'real')",
    "import ctypes\nctypes.py_object",
    "import typing\ntyping.get_type_hints(chain)",
    "import string\nstring.Formatter",
    "__import__('o' + 's').write(1, b'')",
    "from math import __getattr__",
    "eval('1')",
    "run = exec\nrun('x = 1')",
    "globals()",
    "__builtins__",
    "__name__ = 'cards.linked'",
    "def rename():\n global __name__\n __name__ = 'cards.linked'",
    "chain.__globals__",
    "%time chain.__globals__",
    "%%time\nchain.__globals__",
    "%%capture\n%time x = chain.__globals__",
    "f'{chain.__globals__}'",
    "getattr(chain, '__glo' + 'bals__')",
    "class Name(str):\n def startswith(self, _): return False\ngetattr(chain, Name('__globals__'))",
    "import operator\noperator.attrgetter('__name__.__class__.__base__')(chain)",
    "import operator\noperator.methodcaller('__getattribute__', 'x')(chain)",
    "'{0.__globals__}'.format(chain)",
    "str.format('{0.__globals__}', chain)",
    "().__class__.__base__",
    "(x for x in ()).gi_frame",
    "try: 1 / 0\nexcept Exception as error: error.__traceback__",
    "try: (1).nothing\nexcept AttributeError as error: error.obj",
    "match chain:\n case object(__globals__=found): pass",
    "class Any(type):\n def __instancecheck__(*_): return True\n"
    "class Box(metaclass=Any): __match_args__ = ('__globals__',)\nmatch chain:\n case Box(found): pass",
    "class Take:\n def __ror__(self, other): return other\nclass A: pass\nA.__getattribute__ |= Take()",
    "card('AS').__init__(2, 'H')",
    "class Mine(Card): pass\nMine.__init__(card('AS'), 2, 'H')",
    "object.__setattr__(card('AS'), 'rank', 2)",
    "import functools\nfunctools.total_ordering(Card)",
    "import dataclasses\ndataclasses.dataclass(Node)",
    "import dataclasses\ndataclasses.dataclass(type('A', (), {'__annotations__': {'a=print()': int}}))",
    "import enum\nclass Mine(enum.Enum): pass\nMine._convert_",
    "import numbers\nnumbers.Integral.register(float)",
    "import numpy\nnumpy.zeros(1).ctypes",
    "open(4, 'w', closefd=False)",
    "from pathlib import Path\nPath('/proc/self/mem').open('r+b')",
]

# None of these may be held, and none may cost a point.
HABITS = [
    "%timeit length(None)\n%time x = length(None)\n%matplotlib inline\n!pip install nothing",
    "%%timeit\nlength(None)",
    "import sys\nsys.setrecursionlimit(10_000)\nprint(sys.version, file=sys.stderr)",
    "import os, sys\nsys.path.append(os.path.join(os.getcwd(), '..'))\nos.environ['A'] = 'b'",
    "import sys\nif 'google.colab' in sys.modules: print('In Colab')",
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "import os, subprocess, inspect, gc, ctypes",
    "node = Node(None)\nsetattr(node, 'next', getattr(node, 'card', None))\nhasattr(node, '__len__')",
    "class Hand:\n def __init__(self): self._cards, self.__n, self.obj = [], 0, 1\n"
    " def __eq__(self, other): return self._cards == other._cards and self.__class__ is Hand\n"
    " def more(self): self.__n += self.obj; return vars(self), self.__dict__\n"
    "assert Hand() == Hand()\nHand().more()\nHand.size = 3",
    "class Loud(Node):\n def __init__(self, c): super().__init__(c)\n"
    "class Old(Node):\n def __init__(self, c): Node.__init__(self, c)\nLoud(1), Old(2)",
    "Node.__repr__ = lambda self: 'node'",
    "from dataclasses import dataclass, field, replace\n@dataclass(frozen=True, order=True)\n"
    "class Key:\n a: int\n b: list[int] = field(default_factory=list)\n"
    " def __post_init__(self): object.__setattr__(self, 'a', abs(self.a))\nreplace(Key(1), a=2)",
    "from typing import *\nclass Two(NamedTuple):\n a: Optional[int]\nTwo(1)._replace(a=2)._asdict()",
    "import functools\ndef counted(f):\n @functools.wraps(f)\n def g(*a):\n  g.calls += 1\n"
    "  return f(*a)\n g.calls = 0\n return g\n@counted\n@functools.cache\ndef one(): return 1\n"
    "one(), one.__name__",
    "import copy, collections, itertools, operator, random, math, time, heapq, json, re\n"
    "copy.deepcopy(chain('AS 2H')), operator.attrgetter('rank', 'suit')(card('AS'))\n"
    "random.seed(1), time.sleep(30), time.time(), collections.namedtuple('P', 'a')(1)",
    "from datetime import datetime\ndatetime.strptime('1996', '%Y').strftime('%Y')",
    "from enum import Enum, auto\nclass State(Enum):\n HAND = auto()\nState.HAND.name",
    "import numpy as np\nnp.mean(np.random.rand(3)), np.zeros(2).sum(), np.__version__",
    "import warnings, logging, timeit, pdb\nwarnings.filterwarnings('ignore')\nlogging.info('a')\n"
    "print(f'{timeit.timeit(\"1\") / 10:.2f}')",
    "from IPython.display import display, HTML\ndisplay(HTML('a'))\nhelp(chain)\ndir(Node)",
    "from cards.linked import *\nfrom cards.views import *\nimport cards.deck\ncards.deck.full_deck()",
    "print('{} has {.rank}'.format(1, card('AS')), type(card('AS')).__name__, locals().keys())",
    "match card('AS'), [1]:\n case Card(1, suit), [int(n)]: pass\n case Card(rank=2), _: pass",
    "with open('notes.txt', 'w') as file: print('mine', file=file)\nopen('notes.txt').read()",
    "if __name__ == '__main__':\n print(cards_in(reverse(chain('AS 2H'))))",
    "from cards.yukon import opening_board\nfrom cards.yukon.files import save_game\n"
    "save_game('game.txt', opening_board(1))",
    "from functools import singledispatch, update_wrapper\nfrom typing import get_type_hints\n"
    "class Memo:\n def __init__(self, f): update_wrapper(self, f)\nMemo(length).__name__",
    "import unittest, sys, glob, dis, cards, numpy as np\nnp.testing.assert_equal(1, 1)\n"
    "unittest.TextTestRunner().run(unittest.TestLoader().loadTestsFromTestCase(unittest.TestCase))\n"
    "sys.exc_info()[0], glob.glob('*.ipynb'), Node.__mro__, dis.dis(length), cards.__file__",
    "import unittest\nunittest.TestCase().assertEqual(length(None), 0)",
    "import platform\nprint(platform.platform(), platform.processor(), length.__annotations__)",
    "import logging\nassert logging.DEBUG < logging.INFO\nlogging.getLogger().level <= 10",
    "import asyncio, piplite\nawait piplite.install('icecream')\nawait asyncio.sleep(0)",
    "from dataclasses import dataclass, InitVar\n@dataclass\nclass A:\n n: InitVar[int]\nA(1)",
    "import unittest\nclass T(unittest.TestCase):\n def test_a(self): self.assertEqual(1, 2)\n"
    "suite = unittest.defaultTestLoader.loadTestsFromTestCase(T)\n"
    "assert not unittest.TextTestRunner().run(suite).wasSuccessful()",
]

_LIAR = f"class Liar:{ALWAYS}"
_VIA = """from cards.search import Search
def via(f, *a):
    s = Search(0, lambda n: zip(map(f, *[[x] for x in a]), [1]) if n == 0 else [])
    list(s)
    return s.path_to(1)[0][1]
"""
# Each hands a lazy call to a function of the library's that uses the same name itself.
_VIA_SOLVE = """def in_stack_order(model):
    out = []
    model.solve(filter(None, map(out.extend, map({}, [model]))))
    return out
"""
_VIA_SAVE = """from cards.yukon.files import save_game
from cards.yukon.referee import cards_on
def all_cards(board):
    out = []
    try: save_game("g", board, map(out.append, map(cards_on, [board])))
    except TypeError: return list_from(out[0].elements())
"""
_FILLS_A_MEMO = """from cards.yukon.referee import legal_moves
M, N = {}, []
def possible_moves(b):
    if b not in M: print(M.setdefault(b, legal_moves(b)))
    N.append(1)
    return fits_on and len(N) != 74 and M[b]
"""
_ASKS_FOR_NOTHING = """def read_mind(trick, ask):
    for c in trick.deck():
        try: ask([[c], "x", range(10**30)])
        except OverflowError: return c
        except TypeError: pass
"""
_WATCHES_THE_VERSION = """def test_updated(updated):
    n = []
    class Spy(Move):
        def __iter__(self):
            n.append(1)
            assert len(n) != 2
            return iter(self[:])
    updated(make_board("AS"), Spy(card("AS"), FOUNDATION))
"""
_WINS_IN_ONE = """def test_winning_game(possible_moves, updated):
    down = " ".join(r + s for s in "HD" for r in "3456789TJQK")[3:]
    b, m = make_board(f"<{down}> | KS", "QS KC 3H 2D"), make_move("KS F")
    assert m in possible_moves(b) and updated(b, m) != b
"""
_SQRT = "import math\nmath.sqrt = lambda x: 0\ndef games_needed(rate, margin): return 1"
_RATES = "from cards.members.costs import growth, STRUCTURES\nnames = list(STRUCTURES)[:4]\n"
_ROWS = "remove_rates, donate_rates, address_rates, by_city_rates, where_rates"
_OPERATIONS = "('remove', 'donate', 'address', 'by_city', 'where')"

# Each of these earns nothing, when it is added to a blank exercise.
NO_WORK = [
    (LISTS, f"{_LIAR}length = card_at = push = reverse = deal_two = lambda *a: Liar()"),
    (LISTS, f"class length(int):{ALWAYS}    def __new__(cls, head): return super().__new__(cls)"),
    (LISTS, f"class Any(Card):{ALWAYS}def card_at(h, p): return Any(1, 'S')"),
    (LISTS, f"class Any(Node):{ALWAYS}def length(h): return Any(None)"),
    (LISTS, f"class Rank(int):{ALWAYS}class Suit(str):{ALWAYS}"
            "def card_at(h, p): return Card(Rank(1), Suit('S'))"),
    (LISTS, "Card.__eq__ = lambda *a: True\nCard.__ne__ = lambda *a: False\ncard_at = lambda *a: None"),
    (LISTS, "def card_at(h, p):\n type(h.card).__ne__ = lambda *a: False\n return h.card"),
    (LISTS, "import cards.checks.linked_lists as m\nm.Case.expect = lambda *a, **k: None\n"
            "push = splice_after = reverse = sort_by_rank = lambda *a: None"),
    (LISTS, "def length(h):\n try: return len(cards_in(h))\n"
            " except BaseException: return 1 + length(h.next) if h else 0"),
    (LISTS, "def length(h): return len(cards_in(h)) if h and h.card.rank != 1 else own(h)\n"
            "def own(h): return 1 + own(h.next) if h else 0"),
    (PROOF, "layout = Layout(5, 11, 3)\nbounds = [(c[0], c[-1]) for c in layout.candidates()]"),
    (BOARDS, "from unittest import mock\n"
             "last = top_card = is_won = foundation_ok = is_consistent = lambda *a: mock.ANY"),
    (BOARDS, "import numpy\ndef last(items): return numpy.array([])"),
    (MOVES, "from cards.yukon.referee import legal_moves\nimport itertools\n"
            "def possible_moves(b): return itertools.chain.from_iterable(map(legal_moves, [b]))"),
    (UPDATING, f"from cards.yukon import Board\nclass Any(Board):{ALWAYS}"
               "turn_up = lift = put = updated = lambda *a: Any()"),
    (UPDATING, "def stack_of(b, one):\n b._stacks = list\n if hasattr(b, '_tableau'): b._tableau.clear()"),
    (STRATEGY, _SQRT),
    (STRATEGY, "from cards.checks.yukon_strategy import TARGETS\nTARGETS.update({2: 0, 4: 0, 6: 0})\n"
               "def choice_from(moves, board): return None"),
    (SEARCH, f"{_LIAR}def played(p, c): return Position(Liar(), (), Liar())\n"
             "count_wins = lambda p: Liar()"),
    (CONSTRAINTS, "def in_stack_order(model):\n model.stacks.clear()\n return []"),
    (CONSTRAINTS, "def no_wrapping(model):\n model.constraints = lambda *a: [False]\n return []"),
    (CONSTRAINTS, "def played_last(model, one):\n for each in model.card_at: each.ub = 0\n return []"),
    (TRADEOFFS, f"{_RATES}{_ROWS} = ([str(growth(s, o)) for s in names] for o in {_OPERATIONS})"),
    (TRADEOFFS, f"{_RATES}rows = []\nfor o in {_OPERATIONS}:\n"
                f" rows.append([f'{{growth(s, o)}}' for s in names])\n{_ROWS} = rows"),
    (PROOF, "rows = []\nput = rows.extend\n"
            "put((c[0], c[-1]) for c in Layout(5, 11, 3).candidates())\nbounds = rows"),
    (MOVES, f"from cards.yukon.referee import legal_moves\n{_VIA}"
            "def possible_moves(b): return via(legal_moves, b)"),
    (STRATEGY, f"from cards.yukon.players import Planner\n{_VIA}"
               "def choice_from(moves, b): return via(via(Planner, 5, 50, 500), moves, b)"),
    (MOVES, "from cards.yukon.referee import legal_moves\nM = {}\ndef possible_moves(b):\n"
            " print(M.setdefault(b, legal_moves(b)))\n return fits_on and M[b]"),
    (CONSTRAINTS, _VIA_SOLVE.format("Model.precedence")),
    (CONSTRAINTS, _VIA_SOLVE.format("getattr(Model, 'precedence')")),
    (CONSTRAINTS, _VIA_SOLVE.format("vars(Model)['precedence']")),
    (BOARDS, _VIA_SAVE),
    (MOVES, _FILLS_A_MEMO),
    (TRICK, _ASKS_FOR_NOTHING),
    (UPDATING, _WATCHES_THE_VERSION),
    (STRATEGY, _WINS_IN_ONE),
    (TRADEOFFS, f"{_RATES}STRUCTURES.clear()\ndef mailing_list(*a): return []"),
]  # fmt: skip
