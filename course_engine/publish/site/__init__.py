"""Builds the course as a JupyterLite site. What then runs in the page is in browser/."""
