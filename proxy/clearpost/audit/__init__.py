"""Attacking a classifier, bare and behind the chain, to measure what the defence is worth."""
