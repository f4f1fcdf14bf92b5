"""What every widget is made of."""

from .controls import push_button, slider, text_box, tick_box
from .stepped import Stepped
from .view import ARROWS, Frame, Problem, Refusal, View, explain
