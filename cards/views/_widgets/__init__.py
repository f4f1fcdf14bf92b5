"""What every widget is made of."""

from .controls import push_button, slider, text_box, tick_box
from .on_request import OnRequest
from .stepped import Slides, Stepped
from .view import ARROWS, Frame, Problem, Refusal, View, explain
