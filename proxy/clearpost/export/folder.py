"""Writing the classifier's folder: all of it, or nothing."""

import json
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from tokenizers import Tokenizer

from clearpost.export import ExportError
from clearpost.export.agreement import Reference
from clearpost.export.graph import write_float, write_int8
from clearpost.export.source import Source, load_source

FLOAT_LARGEST = 0.001
# Rounding moves a score most where the model is undecided. Within 0.4, a sure answer keeps its side.
INT8_LARGEST, INT8_MEAN = 0.4, 0.03


def export_classifier(
    name: str,
    out: Path,
    harm_labels: Sequence[str] | None = None,
    multi_label: bool = False,
    say: Callable[[str], None] = print,
) -> None:
    """Export the classifier at a hub name or in a folder to the new folder `out`."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ExportError(f"{out} already exists. Name a new or empty folder.")
    source = load_source(name, multi_label)
    harm = _harm_labels(source, harm_labels)
    say(f"Labels: {', '.join(source.labels)} ({'one wins' if source.exclusive else 'each scored alone'})")
    say(f"Harm labels: {', '.join(harm) or 'none, so a vote may lower any score (see --harm-labels)'}")

    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=f".{out.name}.") as scratch:
        folder = Path(scratch, "classifier")
        folder.mkdir()
        _write_description(source, harm, folder)
        _write_graphs(source, folder, say)
        if out.exists():
            out.rmdir()
        folder.rename(out)


def _harm_labels(source: Source, wanted: Sequence[str] | None) -> list[str]:
    labels = source.labels
    if wanted is None:  # a yes-or-no label is most likely a harm
        return [] if source.exclusive else labels
    if unknown := [label for label in wanted if label not in labels]:
        raise ExportError(
            f"The model has no label {', '.join(unknown)}. Its labels are: {', '.join(labels)}."
        )
    return [label for label in labels if label in wanted]


def _write_description(source: Source, harm_labels: list[str], folder: Path) -> None:
    tokenizer = Tokenizer.from_str(source.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_truncation()  # a saved limit would hide the end of a long post
    tokenizer.no_padding()
    tokenizer.save(str(folder / "tokenizer.json"))
    description = {
        "labels": source.labels,
        "harm_labels": harm_labels,
        "exclusive": source.exclusive,
        "max_tokens": source.max_tokens,
        "pad_id": source.tokenizer.pad_token_id,
    }
    (folder / "classifier.json").write_text(json.dumps(description, indent=2) + "\n", encoding="utf-8")


def _write_graphs(source: Source, folder: Path, say: Callable[[str], None]) -> None:
    exact, rounded = folder / "model.onnx", folder / "model.int8.onnx"
    write_float(source, exact)
    reference = Reference(source)
    agreement = reference.compare(exact)
    if not agreement.largest <= FLOAT_LARGEST:  # also true of NaN
        raise ExportError(
            f"The exported model's scores differ from the original's by up to {agreement.largest:.3f}. "
            "It may need inputs other than input_ids and attention_mask, or padding on the left."
        )
    say(f"model.onnx agrees with the original to {agreement.largest:.6f}.")

    for partly in (False, True):
        write_int8(exact, rounded, partly)
        agreement = reference.compare(rounded)
        figures = f"{agreement.mean:.3f} on average, {agreement.largest:.3f} at most"
        if agreement.largest <= INT8_LARGEST and agreement.mean <= INT8_MEAN:
            spared = ", with its most sensitive layers in float," if partly else ""
            say(f"model.int8.onnx{spared} differs by {figures}.")
            return
    rounded.unlink()
    say(f"int8 changes this model's scores too much ({figures}), so the CPU will run model.onnx.")
