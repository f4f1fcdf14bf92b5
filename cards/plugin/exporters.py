"""How each program is exported, so that the site can tell whether a file is current."""

from cards.yukon.export import EXPORTER

EXPORTERS = [EXPORTER]
