"""Clearpost: was a post disguised, what does it really say, and how harmful is it."""
