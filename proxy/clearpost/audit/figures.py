"""An audit's figures and examples, as JSON's own types."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from clearpost.audit.trials import Attempt, Target, Trial

_Z = 1.96


def attack_figures(trials: Sequence[Trial]) -> dict[str, Any]:
    """By attack: the figures for both victims, and every text that fooled one."""
    figures = {}
    for name in dict.fromkeys(trial.attack for trial in trials):
        own = [trial for trial in trials if trial.attack == name]
        figures[name] = {
            "bare": _figures([(trial.target, trial.bare) for trial in own]),
            "defended": _figures([(trial.target, trial.defended) for trial in own]),
        }
    return figures


def interval(successes: int, count: int) -> list[float]:
    """Wilson's 95% interval for a share."""
    centre = (successes + _Z**2 / 2) / (count + _Z**2)
    half = _Z / (count + _Z**2) * (successes * (count - successes) / count + _Z**2 / 4) ** 0.5
    return [max(0.0, centre - half), min(1.0, centre + half)]


def _figures(attempts: list[tuple[Target, Attempt]]) -> dict[str, Any]:
    attacked = [each for _, each in attempts if each.outcome.right_before]
    fooled = [each for each in attacked if each.outcome.fooled]
    return {
        "accuracy_before": len(attacked) / len(attempts),
        "accuracy_after": (len(attacked) - len(fooled)) / len(attempts),
        "attacked": len(attacked),
        "fooled": len(fooled),
        "success_rate": len(fooled) / len(attacked) if attacked else None,
        "success_interval": interval(len(fooled), len(attacked)) if attacked else None,
        "modification_rate": _mean([len(each.outcome.changes) / each.outcome.words for each in fooled]),
        "queries": _mean([each.outcome.queries for each in attacked]),
        "seconds": sum(each.seconds for _, each in attempts),
        "unnoticed": sum(each.unnoticed for each in fooled),
        "examples": [_example(target, each) for target, each in attempts if each.outcome.fooled],
    }


def _example(target: Target, attempt: Attempt) -> dict[str, Any]:
    assert attempt.chain_result is not None
    changes = sorted(attempt.outcome.changes, key=lambda change: change.start)
    return {
        "line": target.line,
        "label": target.truth,
        "original": target.text,
        "attacked": attempt.outcome.text,
        "changes": [
            {"start": each.start, "end": each.end, "replacement": each.replacement} for each in changes
        ],
        "queries": attempt.outcome.queries,
        "chain_verdict": attempt.chain_result.verdict,
        "chain_recovered": attempt.chain_result.recovered,
        "chain_right": attempt.chain_right,
    }


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
