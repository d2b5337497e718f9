"""One module for each family of disguises. A rule turns a text, or one stretch of it, into suspects."""
