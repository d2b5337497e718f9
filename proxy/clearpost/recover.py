"""Step 3 (Lin 3.1.2): the masked LM chooses among a suspect's readings, by context times spelling."""

from clearpost.detect import evidence
from clearpost.encoder import Pass
from clearpost.masked_lm import MaskedLM
from clearpost.prepare import MODELS
from spe_edge.confidence import head
from spe_edge.reader import Reader
from spe_edge.scan import rewrite
from spe_edge.suspect import Suspect

MASKED_WORDS = 8  # for each post; past these, a suspect is recovered by spelling alone
_SETTLED = 0.9
_CONTEXT_WEIGHT = 0.8  # of the model's probability, against plain word frequency


def recover(reader: Reader, text: str, suspects: list[Suspect], seen: Pass, model: MaskedLM) -> list[Suspect]:
    """The suspects that are believed, each with its best reading first."""
    in_context, alone = head("context", MODELS / "encoder"), head("spelling")
    doubtful = sorted(
        (s for s in suspects if _is_doubtful(reader, s)),
        key=lambda s: -s.confidence * (0.1 + reader.weight(s.best.word)),
    )
    asked = {suspect.start for suspect in doubtful[:MASKED_WORDS]}
    context, places = rewrite(text, suspects) if asked else (text, [])
    kept = []
    for index, suspect in enumerate(suspects):
        if suspect.start in asked:
            fit = reread(reader, suspect, context, places[index], model)
            if in_context.believes(suspect, evidence(reader, text, suspect, seen) | fit):
                kept.append(suspect)
        elif suspect.certain or suspect.confidence >= alone.threshold:
            kept.append(suspect)
    return kept


def _is_doubtful(reader: Reader, suspect: Suspect) -> bool:
    """Spelling leaves doubt, or a far heavier reading is in the running, as "butt" is for "buttt"."""
    weights = [reader.weight(reading.word) for reading in suspect.readings]
    if not (reader.thorough or any(weights)):
        return False  # no reading can matter, so the choice is not worth a model call
    return min(suspect.confidence, suspect.share) < _SETTLED or max(weights[:2]) > weights[0] + 0.3


def reread(
    reader: Reader, suspect: Suspect, context: str, place: tuple[int, int], model: MaskedLM
) -> dict[str, float]:
    """Rank the readings anew, and say how much the context favours the best one and the word as typed."""
    words = [reading.word for reading in suspect.readings] + [suspect.text.lower()]
    lifts = [
        max(-6.0, min(fit - sum(map(reader.lexicon.as_typed, word.split())), 6.0))
        for word, fit in zip(words, model.fit(context, *place, words), strict=True)
    ]
    ranked = sorted(
        zip(suspect.readings, lifts, strict=False), key=lambda r: -r[0].score - _CONTEXT_WEIGHT * r[1]
    )
    suspect.readings = [r._replace(score=r.score + _CONTEXT_WEIGHT * lift) for r, lift in ranked]
    return {
        "reading_fit": ranked[0][1],
        "typed_fit": lifts[-1] if words[-1] in reader.lexicon.standard else 0.0,
    }
