"""Builds the course as a JupyterLite site. What then runs in the page is in _browser."""

from .building import make_site
