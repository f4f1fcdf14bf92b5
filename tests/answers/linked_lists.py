from functools import partial

from helpers import Endless, model

edit = partial(model, "01_linked_lists")

RIGHT = [
    ("length", "def length(h): return 0 if h is None else 1 + length(h.next)"),
    ("push", "def push(h, c):\n n = Node(c)\n n.next = h\n return n"),
    (
        "card_at",
        "def card_at(h, p): return h and (h.card if p == 0 else card_at(h.next, p - 1))",
    ),
    (
        "splice_after",
        "def splice_after(n, p):\n if p:\n  rest = p.next\n  p.next, n.next = n.next, p\n"
        "  splice_after(p, rest)",
    ),
    (
        "deal_two",
        "def deal_two(h):\n if not h: return [None, None]\n b, a = deal_two(h.next)\n"
        " h.next = a\n return [h, b]",
    ),
    (
        "deal_two",
        "def deal_two(h):\n ends = [Node(None), Node(None)]\n tops, i = list(ends), 0\n"
        " while h:\n  ends[i].next = h\n  ends[i], h, i = h, h.next, 1 - i\n"
        " ends[0].next = ends[1].next = None\n return tops[0].next, tops[1].next",
    ),
    (
        "reverse",
        "def reverse(h):\n if not h or not h.next: return h\n top = reverse(h.next)\n"
        " h.next.next, h.next = h, None\n return top",
    ),
    ("find_bug", "bug_deck, bug_card = hand('KD 10c'), card('TC')"),
    (
        "remove",
        "def remove(d, t):\n n = top = Node(None, d.head)\n"
        " while n.next and n.next.card != t: n = n.next\n"
        " if n.next: n.next = n.next.next\n while n.next: n = n.next\n"
        " d.head = top.next\n d.tail = n if d.head else None",
    ),
    (
        "sort_by_rank",
        "def merge(a, b):\n if not a or not b: return a or b\n"
        " if a.card.rank >= b.card.rank: a, b = b, a\n a.next = merge(a.next, b)\n return a\n"
        "def sort_by_rank(h):\n"
        " return merge(*map(sort_by_rank, deal_two(h))) if h and h.next else h",
    ),
]

WRONG = [
    ("length", edit("length", "node is not", "node.next is not"), 0, "One short"),
    ("length", edit("length", "return count", "print(count)"), 0, "Your code printed: 1"),
    (
        "length",
        Endless(edit("length", "count + 1, node.next", "count + 1, node")),
        0,
        "did not finish",
    ),
    ("length", "def length(h): return len(cards_in(h))", 0, "uses `cards_in` from the library"),
    ("length", "def length(h): return 1 + length(h)", 0, "calls itself for ever"),
    (
        "length",
        "def length(h):\n n = 1\n while h.next: h.next, n = h.next.next, n + 1\n return n",
        0,
        "changed the chain",
    ),
    ("push", "def push(h, c): Node(c, h)", 0, "never returns a value"),
    ("push", "def push(h, c): return Node(c)", 0, "does not lead to the old head"),
    ("push", "def push(h, c): return Node(h, c)", 0, "The order is `Node(card, next)`"),
    ("push", "def push(h, c):\n Node(c, h)\n return h", 0, "returned the old head"),
    ("push", "def push(h, c): c.next = h", 0, "and not a node"),
    (
        "remove",
        edit("remove", "card != target", "card.rank != target.rank"),
        0,
        "rank and its suit",
    ),
    ("find_bug", "bug_deck, bug_card = 'AS 2H', '3C'", 0, "not in that deck"),
    ("card_at", edit("card_at", "else head.card", "else head"), 0, "That is a node"),
    ("card_at", edit("card_at", "place > 0", "place > 1"), 0, "top card is at place 0"),
    (
        "card_at",
        edit("card_at", "None if head is None else ", ""),
        1,
        "is None there, so it has no `.card`",
    ),
    ("splice_after", "def splice_after(n, p): n.next = p", 0, "must hang from the end"),
    ("splice_after", "def splice_after(n, p): n = p", 0, "Nothing changed"),
    ("splice_after", "def splice_after(n, p): p.next, n.next = n.next, p", 0, "not its first"),
    ("splice_after", "def splice_after(n, p):\n n.next = p\n p.next = n.next", 0, "in a circle"),
    ("splice_after", edit("splice_after", "if packet is None", "if False"), 1, "the empty chain"),
    ("deal_two", "def deal_two(h): return h, h.next", 0, "share a node"),
    ("deal_two", edit("deal_two", "= head, head.next", "= head.next, head"), 0, "swapped"),
    ("deal_two", "def deal_two(h): return h", 0, "Return two heads"),
    (
        "deal_two",
        "def deal_two(h):\n a = b = None\n while h: a, b, h = b, Node(h.card, a), h.next\n"
        " return a, b",
        0,
        "copied",
    ),
    ("reverse", edit("reverse", "return turned", "return head"), 0, "the empty chain"),
    ("reverse", edit("reverse", "= head, rest", "= head, head.next"), 0, "has lost `[2♥]`"),
    ("reverse", edit("reverse", "head.next = turned", "head.card = card('9D')"), 0, "moved cards"),
    (
        "reverse",
        "def reverse(h):\n all = [None]\n while h: all, h = [*all, h], h.next\n"
        " for a, b in zip(all, all[1:]): b.next = a\n return all[-1]",
        2,
        "`all` is a Python list",
    ),
    (
        "reverse",
        "def reverse(h):\n if not h or not h.next: return h\n top = n = reverse(h.next)\n"
        " while n.next: n = n.next\n n.next, h.next = h, None\n return top",
        2,
        "One walk",
    ),
    ("find_bug", "bug_deck, bug_card = 'AS 2H', 'AS'", 0, "gets that one right"),
    ("find_bug", "bug_deck, bug_card = 'AS', 'AS'", 0, "gets that one right"),
    ("find_bug", "bug_deck, bug_card = 'AS 2H 3C', '3C'", 1, "smaller deck"),
    ("find_bug", "bug_deck, bug_card = 'ace', 3", 0, "cannot be read"),
    ("remove", "remove = faulty_remove", 0, "uses `faulty_remove`"),
    ("remove", edit("remove", "if current is deck.tail", "if True"), 0, "`deck.tail` is wrong"),
    ("remove", edit("remove", "current is deck.tail", "not deck.head"), 0, "`deck.tail` is wrong"),
    ("remove", edit("remove", "!= target", "is not target"), 0, "`is` is stricter"),
    (
        "sort_by_rank",
        edit("sort_by_rank", "end.next = other", "end.next = None"),
        0,
        "has lost `[2♥]`",
    ),
    ("sort_by_rank", edit("sort_by_rank", "rank < one", "rank > one"), 0, "lowest rank goes first"),
    ("sort_by_rank", edit("sort_by_rank", ".rank", ""), 0, "'<' not supported"),
    (
        "sort_by_rank",
        "def put(n, h):\n if not h or n.card.rank < h.card.rank:\n  n.next = h\n  return n\n"
        " at = h\n while at.next and at.next.card.rank <= n.card.rank: at = at.next\n"
        " n.next, at.next = at.next, n\n return h\n"
        "def sort_by_rank(h):\n done = None\n"
        " while h:\n  n, h = h, h.next\n  done = put(n, done)\n return done",
        1,
        "pointer steps",
    ),
]

AGREEABLE = "class Any(Card):\n __hash__ = Card.__hash__\n def __eq__(self, other): return True\n"
INSERTION = WRONG[-1][1].replace("def sort_by_rank", "def slowly")


def only_when_short(question, otherwise, most=52):
    """The model answer, which does `otherwise` on a chain of more than `most` cards."""
    size = "def size(h):\n n = 0\n while h: h, n = h.next, n + 1\n return n\n"
    source = size + edit(question, question, "short")
    return f"{source}\ndef {question}(h): return short(h) if size(h) <= {most} else {otherwise}"


RIGHT += [
    (
        "push",
        "class Mine(Node):\n def __eq__(self, other): return False\ndef push(h, c): return Mine(c, h)",
    ),
]
WRONG += [
    ("reverse", only_when_short("reverse", "None"), 2, "This chain has 200 cards"),
    ("reverse", only_when_short("reverse", "h"), 2, "No arrow has changed"),
    ("reverse", only_when_short("reverse", "chain(cards_in(h)[::-1])"), 0, "from the library"),
    ("sort_by_rank", only_when_short("sort_by_rank", "None"), 1, "This chain has 400 cards"),
    ("sort_by_rank", only_when_short("sort_by_rank", "h"), 1, "This chain has 400 cards"),
    (
        "sort_by_rank",
        INSERTION + "\ndef sort_by_rank(h):\n n, top = 0, h\n while top: top, n = top.next, n + 1\n"
        " if n <= 52: return slowly(h)\n nodes = []\n while h:\n  nodes.append(h)\n  h = h.next\n"
        " for node in sorted(nodes, key=lambda n: -n.card.rank): node.next, top = top, node\n"
        " return top",
        1,
        "`nodes` is a Python list",
    ),
    ("sort_by_rank", edit("sort_by_rank", "end.next = one", "merged.next = one"), 0, "has lost"),
    ("push", AGREEABLE + "def push(h, c): return Node(Any(9, 'D'), h)", 0, "not linked"),
    ("length", "def length(h):\n if h: vars(h.card)['rank'] = 9\n return 1", 0, "moved cards"),
]

WRONG += [
    ("remove", """def remove(deck, target):
 if deck.head and deck.head.card == target:
  while deck.head and deck.head.card == target:
   deck.head = deck.head.next
  if deck.head is None: deck.tail = None
  return
 node = deck.head
 while node and node.next:
  if node.next.card == target:
   node.next = node.next.next
   if node.next is None: deck.tail = node
   return
  node = node.next""", 0, "empty chain"),
    ("sort_by_rank", """def sort_by_rank(head, rest=None):
 if head is None: return rest
 low = high = None
 node = head.next
 while node:
  after = node.next
  if node.card.rank < head.card.rank: node.next, low = low, node
  else: node.next, high = high, node
  node = after
 head.next = sort_by_rank(high, rest)
 return sort_by_rank(low, head)""", 1, "pointer steps"),
]  # fmt: skip
