from functools import partial

from helpers import model

edit = partial(model, "10_tradeoffs")

GENERAL = """
def walk(t, k, m):
    owner, field = t, f"first_by_{k}"
    while (n := getattr(owner, field)) and getattr(n.member, f"{k}_order") < getattr(m, f"{k}_order"):
        owner, field = n, f"next_by_{k}"
    return owner, field, n
def link(t, k, node):
    owner, field, after = walk(t, k, node.member)
    setattr(node, f"next_by_{k}", after); setattr(owner, field, node)
def unlink(t, k, m):
    owner, field, node = walk(t, k, m)
    setattr(owner, field, getattr(node, f"next_by_{k}")); setattr(node, f"next_by_{k}", None)
    return node
"""
EACH = "def merge(t, o):\n while o.first_by_name:\n  m = o.first_by_name.member\n  for k in {}: link(t, k, unlink(o, k, m))"
RECURSIVE = """
def join(a, b, k):
    if not a or not b: return a or b
    if getattr(b.member, k + "_order") < getattr(a.member, k + "_order"): a, b = b, a
    setattr(a, "next_by_" + k, join(getattr(a, "next_by_" + k), b, k))
    return a
def merge(t, o):
    t.first_by_name, t.first_by_city = join(t.first_by_name, o.first_by_name, "name"), join(t.first_by_city, o.first_by_city, "city")
"""

RIGHT = [
    ("grid", edit("grid", '"n log n"', '"O(N*lg(N))"', '"log n"', '"Θ(log2 n)"', '"n"', '"linear"')),
    ("conditions", "def gave_at_least(a):\n def f(m): return not m.total_donations < a\n return f\ndef unpaid_in(y): return lambda m: (m.last_fee or date.min) < date(y, 1, 1)"),
    ("all_of", "def all_of(*cs): return lambda m: not cs or (cs[0](m) and all_of(*cs[1:])(m))"),
    ("mailing_list", "def mailing_list(p, c, l): return map(l, sorted(p.where(c), key=lambda m: m.city_order))"),
    ("insert", GENERAL + "def insert(t, m):\n n = ThreadedNode(m); link(t, 'city', n); link(t, 'name', n)"),
    ("remove", GENERAL + "def remove(t, m): unlink(t, 'city', m); unlink(t, 'name', m)"),
    ("change_city", GENERAL + "def change_city(t, m, c):\n n = unlink(t, 'city', m); unlink(t, 'name', m); n.member = replace(m, city=c); link(t, 'city', n); link(t, 'name', n)"),
    ("workloads", edit("workloads", '{"by_city": 1}', '{"by_city": 9, "add": 2, "remove": 2}', '"donate"', '"find"')),
    ("insert", "def rec(n, new, k):\n if not n or getattr(new.member, k + '_order') < getattr(n.member, k + '_order'): setattr(new, 'next_by_' + k, n); return new\n setattr(n, 'next_by_' + k, rec(getattr(n, 'next_by_' + k), new, k)); return n\n"
     "def insert(t, m):\n n = ThreadedNode(m); t.first_by_name = rec(t.first_by_name, n, 'name'); t.first_by_city = rec(t.first_by_city, n, 'city')"),
    ("merge", RECURSIVE),
]  # fmt: skip

WRONG = [
    ("grid", edit("grid", 'remove_rates = ["n", "n", "n"', 'remove_rates = ["n", "n", "1"'), 4, "first it must walk"),
    ("grid", edit("grid", 'remove_rates = ["n", "n"', 'remove_rates = ["n", "log n"'), 4, "everyone after it moves"),
    ("grid", edit("grid", '"log n"', '"fast"'), 3, "is not one of"),
    ("grid", edit("grid", '["n", "n", "n", "n"]', "..."), 3, "list of four"),
    ("conditions", edit("conditions", ">=", ">"), 0, "Exactly the amount is enough"),
    ("conditions", edit("conditions", "total_donations", "last_donation"), 0, "said False"),
    ("conditions", edit("conditions", "is None or", "is not None and"), 1, "has never paid"),
    ("conditions", "def gave_at_least(a): return True", 0, "not a function"),
    ("all_of", edit("all_of", "all(", "any("), 0, "Every condition"),
    ("all_of", "def all_of(*cs): return lambda m: bool(cs) and all(c(m) for c in cs)", 0, "none to fail"),
    ("all_of", "def all_of(*cs):\n cs = iter(cs)\n return lambda m: all(c(m) for c in cs)", 0, "first time"),
    ("mailing_list", edit("mailing_list", "by_city", "by_surname"), 0, "not in the order"),
    ("mailing_list", edit("mailing_list", "label(member)", "member"), 0, "each one's label"),
    ("mailing_list", edit("mailing_list", "party.by_city()", "sorted(party._array, key=lambda m: m.city_order)"), 0, "public operations"),
    ("mailing_list", "def mailing_list(p, c, l): return [l(m) for m in sorted(p.where(c), key=lambda m: m.city)]", 0, "not in the order"),
    ("conditions", edit("conditions", "member.last_fee is None or ", ""), 1, "has never paid"),
    ("change_city", edit("change_city", "node.member = replace(member, city=city)", "node.member.city = city"), 0, "never changes"),
    ("merge", RECURSIVE.replace("    if not a or", "    sorted([])\n    if not a or"), 1, "Python's sort"),
    ("insert", GENERAL + "def insert(t, m): link(t, 'name', ThreadedNode(m))", 0, "not on the city thread"),
    ("insert", GENERAL + "def insert(t, m): link(t, 'name', ThreadedNode(m)); link(t, 'city', ThreadedNode(m))", 0, "two nodes"),
    ("insert", edit("insert", "threads.first_by_city = node", "pass"), 1, "belongs at the front"),
    ("insert", edit("insert", "name_order", "surname"), 2, "out of order"),
    ("insert", edit("insert", "node.next_by_name = after", "node.next_by_name = node"), 0, "in a loop"),
    ("remove", GENERAL + "def remove(t, m): unlink(t, 'name', m)", 0, "still leads to their node"),
    ("remove", edit("remove", ".member == member", ".member.surname == member.surname"), 2, "A namesake"),
    ("remove", edit("remove", "= before.next_by_city.next_by_city", "= None"), 0, "not on the city thread"),
    ("change_city", GENERAL + "def change_city(t, m, c): walk(t, 'name', m)[2].member = replace(m, city=c)", 0, "city thread is out of order"),
    ("change_city", edit("change_city", "node.member = replace(member, city=city)", "pass"), 0, "No node holds"),
    ("change_city", GENERAL + "def change_city(t, m, c):\n n = ThreadedNode(replace(m, city=c))\n for k in 'name', 'city': unlink(t, k, m); link(t, k, n)", 0, "in a new node"),
    ("workloads", edit("workloads", '"remove": 50, ', ""), 3, "as many members leave"),
    ("workloads", edit("workloads", '{"add": 50, "remove": 50, "where": 1}', "..."), 3, "a dict, or None"),
    ("workloads", edit("workloads", "None", '{"where": 1}'), 3, "does not take the fewest"),
    ("workloads", edit("workloads", '{"add": 50, "remove": 50, "where": 1}', "None"), 3, "can win"),
    ("workloads", edit("workloads", ', "by_surname": 1', ""), 3, "at least one mailing"),
    ("merge", GENERAL + EACH.format("('name', 'city')"), 1, "One pass along each"),
    ("merge", GENERAL + EACH.format("['name']"), 0, "not on the city thread"),
    ("merge", edit("merge", "setattr(last, link, left or right)", "setattr(last, link, None)"), 0, "not on the surname thread"),
]  # fmt: skip

AGREEABLE = "class Any(Member):\n def __eq__(self, other): return True\n"
ALL_ALIKE = "class Mine(ThreadedNode):\n def __hash__(self): return 0\n def __eq__(self, other): return True\n"
RIGHT += [("insert", ALL_ALIKE + edit("insert", "ThreadedNode(", "Mine("))]
WRONG += [
    ("conditions", edit("conditions", "last_fee.year < year", "last_fee <= date(year - 1, 1, 1)"), 1, "date(1995, 12, 31)"),
    ("mailing_list", edit("mailing_list", "label(member)", "member.surname"), 0, "lambda m: m.city)"),
    ("mailing_list", edit("mailing_list", "condition(member)", "member.city != 'Ottawa'"), 0, "!= 'Banff'"),
    ("insert", edit("insert", "after.member.name_order", "after.member.name"), 2, "out of order"),
    ("insert", edit("insert", "after.member.city_order < member.city_order", "(folded(after.member.city), after.member.name_order) < (folded(member.city), member.name_order)", "def insert", "from cards.members import folded\ndef insert"), 2, 'province="NS"'),
    ("remove", edit("remove", "!= member", "is not member"), 0, "is None there, so it has no `.member`"),
    ("change_city", edit("change_city", "!= member", "is not member"), 0, "is None there, so it has no `.member`"),
    ("change_city", AGREEABLE + GENERAL + "def change_city(t, m, c): walk(t, 'name', m)[2].member = Any(m.surname, '', number=m.number)", 0, "No node holds"),
    ("insert", ALL_ALIKE + GENERAL + "def insert(t, m): link(t, 'name', Mine(m)); link(t, 'city', Mine(m))", 0, "two nodes"),
    ("merge", GENERAL + EACH.format("('name', 'city')").replace(" while o.first_by_name:", " n, node = 0, o.first_by_name\n while node: n, node = n + 1, node.next_by_name\n while n < 99 and o.first_by_name:"), 1, "too many to draw"),
    ("conditions", """def gave_at_least(amount):
 return lambda m: int(m.total_donations) >= amount
def unpaid_in(year):
 return lambda m: m.last_fee is None or m.last_fee.year < year""", 0, "in all"),
    ("conditions", """def gave_at_least(amount):
 return lambda m: m.total_donations + m.last_donation >= amount
def unpaid_in(year):
 return lambda m: m.last_fee is None or m.last_fee.year < year""", 0, "in all"),
    ("change_city", """def change_city(threads, member, city):
 before, node = None, threads.first_by_city
 while node.member != member:
  before, node = node, node.next_by_city
 if before: before.next_by_city = node.next_by_city
 else: threads.first_by_city = node.next_by_city
 node.member = replace(member, city=city)
 if city <= member.city: before = None
 after = before.next_by_city if before else threads.first_by_city
 while after and after.member.city_order < node.member.city_order:
  before, after = after, after.next_by_city
 node.next_by_city = after
 if before: before.next_by_city = node
 else: threads.first_by_city = node""", 2, "out of order"),
    ("change_city", """def change_city(threads, member, city):
 before, node = None, threads.first_by_city
 while node.member != member:
  before, node = node, node.next_by_city
 if before: before.next_by_city = node.next_by_city
 else: threads.first_by_city = node.next_by_city
 node.member = replace(member, city=city.title())
 before = None
 after = before.next_by_city if before else threads.first_by_city
 while after and after.member.city_order < node.member.city_order:
  before, after = after, after.next_by_city
 node.next_by_city = after
 if before: before.next_by_city = node
 else: threads.first_by_city = node""", 2, "No node holds"),
]  # fmt: skip
