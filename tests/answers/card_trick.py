from functools import partial

from helpers import Endless, model

edit = partial(model, "02_card_trick")

OWN_DESIGN = """
class MyTrick:
    __slots__ = ("ends", "w")
    def __init__(self, cards, width):
        self.w, self.ends = width, {"hand": Node(None, link(cards))}
    def need(self, in_hand):
        if ("hand" in self.ends) != in_hand: raise ValueError
    def deal(self):
        self.need(True)
        self.ends = dict(enumerate(deal_across(self.ends["hand"].next, self.w)))
    def columns(self):
        self.need(False)
        return tuple(tuple(cards_in(a)) for a, b in self.ends.values())
    def gather(self, chosen, above):
        self.need(False)
        last = top = Node(None)
        for n in range(self.w):
            last.next, last = self.ends[(n + chosen - above) % self.w]
        self.ends = {"hand": top}
    def deck(self):
        self.need(True)
        return cards_in(self.ends["hand"].next)
"""
PYTHON_LISTS = """
class MyTrick:
    def __init__(self, cards, width): self.all, self.w = cards, width
    def deal(self): self.piles = [self.all[n::self.w] for n in range(self.w)]
    def columns(self): return self.piles
    def gather(self, c, a): self.all = sum((self.piles[n] for n in pickup_order(self.w, c, a)), [])
    def deck(self): return self.all
"""

RIGHT = [
    ("deal_across", edit("deal_across", "list(zip", "(zip")),
    ("link", "def link(c): return Node(c[0], link(c[1:])) if c else None"),
    (
        "deal_across",
        "def deal_across(top, width):\n ends = [[Node(None)] * 2 for _ in range(width)]\n"
        " while top:\n  for e in ends:\n   e[1].next = top\n   e[1], top = top, top.next\n"
        " for e in ends: e[0], e[1].next = e[0].next, None\n return ends",
    ),
    ("pickup_order", "def pickup_order(w, c, a): return tuple((c + a - n) % w for n in range(w))"),
    (
        "join",
        "def join(piles):\n top = None\n"
        " while piles:\n  a, b = piles.pop()\n  b.next, top = top, a\n return top",
    ),
    ("MyTrick", OWN_DESIGN),
    (
        "perform",
        "def perform(t, ask, n, k, p):\n if not n: return t.deck()[p]\n t.deal()\n"
        " t.gather(chosen=ask(t.columns()), above=k)\n return perform(t, ask, n - 1, k, p)",
    ),
    (
        "read_mind",
        "def read_mind(t, ask):\n left = t.deck()\n while True:\n  t.deal()\n"
        "  n = ask(t.columns())\n  left = [c for c in left if c in t.columns()[n]]\n"
        "  if len(left) == 1: return left[0]\n  t.gather(n, 1)",
    ),
]

WRONG = [
    ("link", edit("link", "reversed(cards)", "cards"), 0, "backwards"),
    ("link", "link = chain", 0, "uses `chain` from the library"),
    ("link", "def link(c): return [Node(x) for x in c]", 0, "not a card, a tuple or a Python list"),
    ("link", "def link(c): return Node(c.pop(0), link(c)) if c else None", 0, "the caller"),
    ("deal_across", edit("deal_across", "moving.next = None", "pass"), 0, "runs on into another"),
    ("deal_across", edit("deal_across", "zip(firsts, lasts", "zip(firsts, firsts"), 0, "`last`"),
    (
        "deal_across",
        edit("deal_across", "= top, top.next", "= Node(top.card), top.next"),
        0,
        "copied",
    ),
    (
        "deal_across",
        edit("deal_across", "list(zip(firsts, lasts, strict=True))", "firsts"),
        0,
        "tuples",
    ),
    (
        "deal_across",
        edit("deal_across", "top is not", "top.next is not"),
        0,
        "last card is in no column",
    ),
    ("link", "def link(c): return Node(c[0], link(c[1:]) if c[1:] else None)", 0, "IndexError"),
    ("MyTrick", edit("MyTrick", "order]), None", "order]), self._piles"), 4, "wrong phase"),
    ("MyTrick", edit("MyTrick", "raise ValueError", "return ValueError"), 4, "did not `raise` it"),
    (
        "perform",
        edit("perform", "trick.deck()", "list(trick._deck)"),
        0,
        "not part of the interface",
    ),
    ("read_mind", "def read_mind(t, ask): ask([[c] for c in t.deck()])", 0, "not on the table"),
    ("pickup_order", "def pickup_order(w, c, a): return list(range(w))", 0, "1 column before it"),
    ("pickup_order", edit("pickup_order", " if number != chosen", ""), 0, "exactly once"),
    ("pickup_order", edit("pickup_order", ":above]", ":1]", "[above:", "[1:"), 0, "0 columns"),
    ("pickup_order", "def pickup_order(w, c, a): return [0].insert(a, c)", 0, "returned `None`"),
    ("join", edit("join", "piles[upper][1]", "piles[upper][0]"), 0, "has lost `[2♥]`"),
    ("join", edit("join", "return piles[0][0]", "return piles[-1][0]"), 0, "first pile"),
    ("join", edit("join", "upper + 1][0]", "upper + 1]"), 0, "not a node"),
    (
        "join",
        "def join(p):\n for a, b in zip(p, p[1:]):\n  n = a[0]\n  while n.next: n = n.next\n"
        "  n.next = b[0]\n return p[0][0]",
        1,
        "no need to walk",
    ),
    ("MyTrick", "MyTrick = Trick", 0, "uses `Trick` from the library"),
    ("MyTrick", "class MyTrick(Trick): pass", 0, "uses `Trick` from the library"),
    ("MyTrick", PYTHON_LISTS, 2, "single linked list"),
    ("MyTrick", edit("MyTrick", "self._top", "self.deck"), 0, "hides the method"),
    ("MyTrick", edit("MyTrick", "cards_in(start)", "start"), 0, "`cards_in(node)`"),
    (
        "MyTrick",
        edit("MyTrick", "cards_in(start)", "cards_in(start)[::-1]"),
        0,
        "the columns are wrong",
    ),
    ("MyTrick", edit("MyTrick", "chosen, above)\n ", "above, chosen)\n "), 1, "on top of it"),
    ("MyTrick", edit("MyTrick", "self._top", "MyTrick._top"), 1, "second trick"),
    ("MyTrick", edit("MyTrick", "ss(self._top", "ss(link(self.deck())"), 2, "copied"),
    ("MyTrick", edit("MyTrick", "raise ValueError", "return str"), 4, "should raise ValueError"),
    ("MyTrick", edit("MyTrick", "ValueError", "RuntimeError"), 4, "should raise ValueError"),
    (
        "MyTrick",
        edit("MyTrick", "order = ", "self.columns(); order = "),
        5,
        "only on the number of columns",
    ),
    (
        "MyTrick",
        edit("MyTrick", "order = pickup", "raise NotImplementedError; pickup"),
        1,
        "not written yet",
    ),
    ("perform", edit("perform", "[place]", "[place + 1]"), 0, "is at place 10"),
    ("perform", edit("perform", "[place]", "[10]"), 2, "The player chose"),
    ("perform", edit("perform", "return trick.deck()[place]", "return 10"), 0, "card itself"),
    ("perform", edit("perform", "trick.columns()", "trick"), 0, "ask needs a list of columns"),
    ("perform", edit("perform", "trick.deal()", "pass"), 0, "deal them first"),
    ("read_mind", Endless(edit("read_mind", "&=", "=")), 0, "did not finish"),
    ("read_mind", edit("read_mind", "while len(fitting) > 1", "for _ in range(6)"), 2, "would do"),
    (
        "read_mind",
        "def read_mind(t, ask):\n t.deal()\n return t.columns()[ask(t.columns())][0]",
        0,
        "still on the table",
    ),
]
WRONG += [
    (
        "deal_across",
        "def deal_across(top, width):\n piles, n = [[None, None]] * width, 0\n while top:\n  node, top, pile = top, top.next, piles[n % width]; node.next = None; n += 1\n  if pile[1]: pile[1].next = node\n  else: pile[0] = node\n  pile[1] = node\n return [tuple(p) for p in piles]",
        0,
        "the same chain",
    ),
]

AGREEABLE = (
    "from cards.card import Card\n"
    "class Any(Card):\n __hash__ = Card.__hash__\n def __eq__(self, other): return True\n"
)
BY_CARD = (
    "class Mine(Node):\n def __hash__(self): return hash(self.card)\n"
    " def __eq__(self, other): return isinstance(other, Node) and self.card == other.card\n"
)
OWN_LINK = "def mine(c): return Mine(c[0], mine(c[1:])) if c else None\n"
SPY = """
from cards.card import Card
def read_mind(t, ask):
    seen = []
    class Spy(Card):
        def __eq__(self, other):
            seen.append(other)
            return True
    t.deal()
    ask([[Spy(c.rank, c.suit) for c in column] for column in t.columns()])
    return seen[0]
"""
RIGHT += [
    ("link", BY_CARD + OWN_LINK + "link = mine"),
    ("MyTrick", BY_CARD + OWN_LINK + edit("MyTrick", "link(cards)", "mine(cards)")),
]
WRONG += [
    (
        "link",
        AGREEABLE + "def link(c): return Node(Any(9, 'D'), link(c[1:])) if c else None",
        0,
        "not linked",
    ),
    (
        "pickup_order",
        "from cards.layout import Layout\n"
        "def pickup_order(w, c, a): return Layout(w, 1, a).play_round(c)",
        0,
        "uses `play_round`",
    ),
    (
        "deal_across",
        edit("deal_across", "    turn = 0", "    turn = 0\n    n, size = top, 0\n"
             "    while n: n, size = n.next, size + 1\n    if (size, width) == (40, 2): return []"),
        2,
        "Return a list of 2 tuples",
    ),
    ("MyTrick", edit("MyTrick", "self._piles = None  #", "#"), 4, "raised AttributeError"),
    (
        "MyTrick",
        BY_CARD
        + OWN_LINK
        + edit("MyTrick", "link(cards)", "mine(cards)", "ss(self._top", "ss(mine(self.deck())"),
        2,
        "copied",
    ),
    ("perform", edit("perform", "range(rounds)", "range(max(rounds, 1))"), 2, "in 0 rounds"),
    (
        "perform",
        edit("read_mind", "read_mind(trick, ask)", "perform(trick, ask, rounds, above, position)",
             "while len(fitting) > 1", "for _ in range(rounds)", "answer, 0", "answer, above",
             "fitting.pop()", "min(fitting, key=trick.deck().index)"),
        2,
        "ends at place 0",
    ),
    ("read_mind", SPY, 0, "IndexError"),
    ("MyTrick", """class MyTrick:
 def __init__(self, cards, width):
  MyTrick.width = width
  self.top, self.piles = link(cards), None
 def deal(self):
  if self.piles: raise ValueError
  self.piles = deal_across(self.top, MyTrick.width)
 def columns(self):
  if not self.piles: raise ValueError
  return [cards_in(first) for first, _ in self.piles]
 def gather(self, chosen, above):
  if not self.piles: raise ValueError
  self.top = join([self.piles[i] for i in pickup_order(MyTrick.width, chosen, above)])
  self.piles = None
 def deck(self):
  if self.piles: raise ValueError
  return cards_in(self.top)""", 1, "are wrong"),
    ("read_mind", """def read_mind(trick, ask):
 left = set(trick.deck())
 for _ in range(5):
  trick.deal()
  columns = trick.columns()
  chosen = ask(columns)
  left &= set(columns[chosen])
  trick.gather(chosen, 0)
  if len(left) == 1: break
 return left.pop()""", 0, "The player chose"),
    ("MyTrick", """class MyTrick:
 def __init__(self, cards, width, piles=[]):
  self.top, self.width, self.piles = link(cards), width, piles
 def deal(self):
  if self.top is None: raise ValueError
  self.piles.clear()
  self.piles.extend(deal_across(self.top, self.width))
  self.top = None
 def columns(self):
  if self.top: raise ValueError
  return [cards_in(first) for first, _ in self.piles]
 def gather(self, chosen, above):
  if self.top: raise ValueError
  self.top = join([self.piles[i] for i in pickup_order(self.width, chosen, above)])
 def deck(self):
  if self.top is None: raise ValueError
  return cards_in(self.top)""", 1, "is wrong"),
]  # fmt: skip

IN_CLOSURES = """class MyTrick:
 def __init__(self, cards, width):
  top, piles = link(cards), None
  def need(ok):
   if not ok: raise ValueError
  def deal():
   nonlocal top, piles
   need(not piles); piles, top = deal_across(top, width), None
  def gather(*choice):
   nonlocal top, piles
   need(piles); top, piles = join([piles[i] for i in pickup_order(width, *choice)]), None
  self.deal, self.gather = deal, gather
  self.columns = lambda: need(piles) or [cards_in(first) for first, _ in piles]
  self.deck = lambda: need(not piles) or cards_in(top)"""
RIGHT += [("MyTrick", IN_CLOSURES)]

BY_INDEX = """
def link(cards):
    nodes = [Node(each) for each in cards] + [None]
    for each in cards:
        nodes[cards.index(each)].next = nodes[cards.index(each) + 1]
    return nodes[0]
"""
WRONG += [
    ("link", BY_INDEX, 0, "The `.next` of the A♠ node should be the 3♣ node, but it is None"),
    ("deal_across", edit("deal_across", "moving.next = None", "pass"), 0, "as it was at the start"),
    (
        "perform",
        edit("perform", "ask(trick.columns()), above", "above, ask(trick.columns())"),
        2,
        "It is `gather(chosen, above)`",
    ),
]
