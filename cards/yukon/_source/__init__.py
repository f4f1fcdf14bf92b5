"""Makes one program out of notebooks' cells, keeping each statement as it was written."""

from .choosing import needed
from .statements import Statement, is_main_block, statements_of
from .writing import FIRST_LINE, write_program
