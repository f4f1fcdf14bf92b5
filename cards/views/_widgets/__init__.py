"""What every widget is made of."""

from cards.views._widgets.view import Frame, Problem, View, explain, push_button, slider
