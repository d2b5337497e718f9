"""Place the default classifier's 0.5, by the false alarms that it raises on ordinary validation posts."""

import numpy as np

from clearpost.encoder import LABELS, ForumEncoder
from clearpost.prepare import MODELS
from scripts import corpus
from scripts.bench.sets import Sets
from scripts.build_letters import save
from scripts.data import parser
from scripts.teach import Teacher

_SHARE_OF_DETOXIFYS = 0.9
_SPAM_ALARMS = 0.005


def main() -> None:
    options = parser(__doc__).parse_args()
    sets = Sets(options.data, True, 400, options.seed)
    texts = [" ".join(text.split()[:60]) for name in corpus.ORDINARY[:5] for text in sets.texts(name)]
    shifts = dict.fromkeys(LABELS, 0.0)
    scores, teacher = ForumEncoder("cpu", shifts)(texts), Teacher()
    theirs = float(np.mean([teacher(text)[0] >= 0.5 for text in texts]))
    for label, alarms in (("toxicity", _SHARE_OF_DETOXIFYS * theirs), ("spam", _SPAM_ALARMS)):
        edge = np.quantile([row[label] for row in scores], 1 - alarms)
        shifts[label] = round(float(np.log((1 - edge) / edge)), 2)
    save("shifts", shifts, MODELS / "encoder")
    print(f"Detoxify flags {theirs:.1%} of {len(texts)} posts. Shifts: {shifts}")


if __name__ == "__main__":
    main()
