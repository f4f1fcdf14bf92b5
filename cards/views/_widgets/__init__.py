"""What every widget is made of."""

from .controls import push_button, slider, text_box, tick_box
from .on_request import OnRequest
from .page import is_attended
from .saved_file import OnSavedFile, notebook_path
from .stepped import Slides, Stepped
from .view import ARROWS, Frame, Problem, Refusal, Screen, View, explain
