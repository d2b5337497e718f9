"""Accuracy and speed beside the peers, all measured in this run."""

from importlib import import_module

from scripts.bench.sets import Sets
from scripts.data import parser

_PARTS = ("recovery", "families", "classifier", "vote", "speed")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", choices=_PARTS, default=_PARTS)
    arguments.add_argument(
        "--size", type=int, default=2000, help="the most posts taken from one ordinary set"
    )
    arguments.add_argument("--tuning", action="store_true", help="use the parts that may be studied")
    options = arguments.parse_args()
    options.work.mkdir(exist_ok=True)
    sets = Sets(options.data, options.tuning, options.size, options.seed)
    for name in options.only:
        import_module(f"scripts.bench.{name}").report(sets, options.work)


if __name__ == "__main__":
    main()
