"""What a results folder remembers: the work, the results, and what people decided."""

from .decisions import Decision, Kind, Subject
from .journal import Journal
from .locks import locked
from .record import FORMAT, Damaged, Record, digest, standing_key
from .stored import handin_from, stored_handin
