"""The Python that runs in the page of a site. publish/site builds that site."""
