"""Build the compact GloVe table that `clearpost audit` ships with."""

from pathlib import Path

import numpy as np

from clearpost.audit.vectors import SHIPPED, WordVectors
from scripts.data import parser, rows

WORDS = 33_000
LEVELS = 15  # each side of zero: five bits a number


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--out", type=Path, default=SHIPPED)
    arguments = options.parse_args()
    table = [row for row in rows(arguments.data, "papers/glove/6b_50d_top50k") if row["word"].isalpha()][
        :WORDS
    ]
    words, exact = [row["word"] for row in table], np.array([row["vector"] for row in table])
    # Only directions matter, so each row is scaled to its own largest number and no scale is kept.
    rounded = np.rint(exact / np.abs(exact).max(axis=1, keepdims=True) * LEVELS).astype(np.int8)
    np.savez_compressed(
        arguments.out, words=np.frombuffer("\n".join(words).encode(), np.uint8), vectors=rounded
    )

    before, after = WordVectors(words, exact), WordVectors(words, rounded)
    kept = [len(set(before.nearest(word, 10)) & set(after.nearest(word, 10))) for word in words[::30]]
    print(f"{len(words):,} words, {arguments.out.stat().st_size:,} bytes")
    print(f"Of a word's 10 nearest, rounding keeps {np.mean(kept):.1f} (on {len(kept):,} words)")


if __name__ == "__main__":
    main()
