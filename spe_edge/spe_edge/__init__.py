"""Unmask disguised posts on the device."""

from spe_edge.result import Result, Scores, Span, Swap, Vote

__all__ = ["Result", "Scores", "Span", "Swap", "Vote"]
