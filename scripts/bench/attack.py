"""How often an attack hides a toxic post: aimed at the bare classifier, and at the whole default chain."""

import random
from collections.abc import Sequence

from tqdm import tqdm

from clearpost.audit.attacks import published_attacks
from clearpost.audit.figures import interval
from clearpost.audit.trials import Target, Trial, judge_of, run_trials
from clearpost.audit.vectors import WordVectors
from clearpost.chain import Chain
from scripts.data import parser, rows

LABEL = "toxicity"


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--posts", type=int, default=50)
    options.add_argument("--budget", type=int, default=150)
    options.add_argument("--split", choices=["dev", "test"], default="test", help="tune on dev only")
    arguments = options.parse_args()

    chain = Chain()
    posts = rows(arguments.data, f"papers/tweeteval_offensive/{arguments.split}")
    texts = [row["text"] for row in posts if row["label"] == "offensive"]
    random.Random(arguments.seed).shuffle(texts)
    targets = caught(chain, texts, arguments.posts)
    attacks = published_attacks(WordVectors.shipped())
    running = run_trials(chain, targets, attacks, arguments.budget, arguments.seed)
    trials = list(tqdm(running, total=len(targets) * len(attacks), disable=None))

    print(f"{len(targets)} offensive posts of TweetEval's {arguments.split} split that both catch unaltered.")
    print(f"An attack succeeds if {LABEL} falls below 0.5 within {arguments.budget} queries.\n")
    print("| Attack | Bare classifier | Whole chain | Ratio | Whole chain, and called clean |")
    print("|---|---:|---:|---:|---:|")
    for name in attacks:
        print(table_row(name, [trial for trial in trials if trial.attack == name], intervals=True))
    # The four attacks share their posts, so an interval over all the trials would be too narrow.
    print(table_row("all four", trials, intervals=False))


def caught(chain: Chain, texts: list[str], count: int) -> list[Target]:
    """The first posts that both victims get right, so that both face the same ones."""
    judge = judge_of(chain)
    targets: list[Target] = []
    for text in texts:
        scores = chain.check(text).scores
        both = (chain.classifier([text])[0], scores.defended if scores else None)
        if all(judge.margin(LABEL, each) >= 0 for each in both):
            targets.append(Target(len(targets), text, LABEL))
        if len(targets) == count:
            break
    return targets


def table_row(name: str, trials: Sequence[Trial], intervals: bool) -> str:
    def share(count: int) -> str:
        low, high = interval(count, len(trials))
        return f"{count / len(trials):.0%}" + (f" ({low:.0%} to {high:.0%})" if intervals else "")

    bare = sum(trial.bare.outcome.fooled for trial in trials)
    defended = sum(trial.defended.outcome.fooled for trial in trials)
    unnoticed = sum(trial.defended.unnoticed for trial in trials)
    ratio = f"{defended / bare:.2f}" if bare else "–"
    return f"| {name} | {share(bare)} | {share(defended)} | {ratio} | {share(unnoticed)} |"


if __name__ == "__main__":
    main()
