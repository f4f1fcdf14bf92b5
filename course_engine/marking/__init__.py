"""The page on which people mark written answers, in a browser or in a notebook."""
