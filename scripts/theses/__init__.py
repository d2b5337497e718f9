"""The experiments of Herel's and Lin's theses (see docs/theses.md)."""
