"""Each attack on each post, twice: aimed at the bare classifier, and at the whole chain."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from clearpost.audit.search import Attack, Outcome, Victim, search
from clearpost.audit.truth import Judge
from clearpost.chain import Chain
from clearpost.parallel import ordered_map
from clearpost.scanning import worker_count
from spe_edge import Result


@dataclass(frozen=True)
class Target:
    line: int
    text: str
    truth: str


@dataclass(frozen=True)
class Attempt:
    """A search, and the chain's view of the text that fooled its victim, if one did."""

    outcome: Outcome
    seconds: float
    chain_result: Result | None
    chain_right: bool

    @property
    def unnoticed(self) -> bool:
        """The chain gives the wrong answer, and calls the post clean as well."""
        return self.chain_result is not None and self.chain_result.verdict == "clean" and not self.chain_right


@dataclass(frozen=True)
class Trial:
    attack: str
    target: Target
    bare: Attempt
    defended: Attempt


def judge_of(chain: Chain) -> Judge:
    classifier = chain.classifier
    return Judge(classifier.labels, classifier.harm_labels, classifier.exclusive)


def run_trials(
    chain: Chain,
    targets: Sequence[Target],
    attacks: Mapping[str, Attack],
    budget: int,
    seed: int,
    workers: int | None = None,
) -> Iterator[Trial]:
    judge = judge_of(chain)

    def run(job: tuple[str, Target]) -> Trial:
        name, target = job

        def chain_margin(result: Result) -> float:
            return judge.margin(target.truth, result.scores.defended if result.scores else None)

        def bare(texts: list[str]) -> list[float]:
            return [judge.margin(target.truth, scores) for scores in chain.classifier(texts)]

        def defended(texts: list[str]) -> list[float]:
            return [chain_margin(chain.check(text)) for text in texts]

        def attempt(victim: Victim) -> Attempt:
            start = time.perf_counter()
            outcome = search(target.text, victim, attacks[name], budget, seed)
            seconds = time.perf_counter() - start
            result = chain.check(outcome.text) if outcome.fooled else None
            return Attempt(outcome, seconds, result, result is not None and chain_margin(result) >= 0)

        return Trial(name, target, attempt(bare), attempt(defended))

    jobs = [(name, target) for target in targets for name in attacks]
    return ordered_map(run, jobs, worker_count(chain, workers))
