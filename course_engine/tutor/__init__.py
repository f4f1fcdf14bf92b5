"""Finds the faulty line of an answer, by trying small repairs with its check as the judge."""
