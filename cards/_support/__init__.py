"""Plumbing that knows no card: files, sheets, parallel work, and watching code run."""

from cards._support.failures import FAILURES, describe, in_library, is_unwritten, own_lines
from cards._support.files import PACKAGE, decode, read_bytes, write_whole
from cards._support.jobs import cores, in_order
from cards._support.sheets import from_text, read_sheet, write_sheet
from cards._support.text import counted, printable, table
from cards._support.tracing import traced
