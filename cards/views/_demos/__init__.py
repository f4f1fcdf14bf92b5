"""The pages for the projector."""

from .projector import Projector
