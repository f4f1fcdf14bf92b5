"""The Python that runs in the page of a site. _site builds that site."""
