"""A two-layer BERT with random weights goes the same way as a large one, in a fraction of the time."""

import json
import re
import shutil

import onnx
import pytest
import torch
from click.testing import CliRunner
from transformers import BertConfig, BertForSequenceClassification, BertModel, BertTokenizer

from clearpost import Chain
from clearpost.cli import main
from clearpost.export import agreement, folder
from clearpost.export.source import load_source

LABELS = ["fine", "rude", "other"]
WORDS = sorted(set(re.findall(r"\w+|\S", " ".join(agreement.PROBES).lower())))
VOCABULARY = {
    word: index for index, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS])
}


def save(path, kind=BertForSequenceClassification, tokenizer=True, **settings):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    config = BertConfig(
        vocab_size=len(VOCABULARY),
        id2label=dict(enumerate(LABELS)),
        max_position_embeddings=128,
        initializer_range=0.2,  # wide enough that scores depend on the text
        **sizes,
        **settings,
    )
    kind(config).save_pretrained(path)
    if tokenizer:
        BertTokenizer(vocab=VOCABULARY).save_pretrained(path)
    return str(path)


def export(*arguments):
    return CliRunner().invoke(main, ["export", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    root = tmp_path_factory.mktemp("export")
    source = save(root / "model")
    result = export(source, root / "out", "--harm-labels", "rude")
    assert result.exit_code == 0, result.output
    return load_source(source), root / "out"


@pytest.fixture
def reused_graph(exported, monkeypatch):
    """Skips the slow trace: every model gets the first one's graph."""
    monkeypatch.setattr(
        folder, "write_float", lambda source, path: shutil.copy(exported[1] / "model.onnx", path)
    )


def test_the_chain_gives_the_originals_scores(exported):
    source, out = exported
    chain = Chain(out, "cpu")
    assert (list(chain.classifier.harm_labels), chain.classifier.exclusive) == (["rude"], True)
    for text in ("what a wonderful guitar", "you moron"):
        expected = dict(zip(LABELS, source.scores(text).tolist(), strict=True))
        assert chain.check(text).scores.original == pytest.approx(expected, abs=0.03)


def test_the_cpus_graph_is_fused_and_int8_and_names_no_path(exported):
    file = exported[1] / "model.int8.onnx"
    assert {"SkipLayerNormalization", "MatMulInteger"} <= {
        node.op_type for node in onnx.load(file).graph.node
    }
    assert b"site-packages" not in file.read_bytes()


def test_a_multi_label_model_is_scored_label_by_label(tmp_path, reused_graph):
    export(save(tmp_path / "model", problem_type="multi_label_classification"), tmp_path / "out")
    description = json.loads((tmp_path / "out/classifier.json").read_text())
    assert (description["exclusive"], description["harm_labels"]) == (False, LABELS)


def test_a_graph_that_disagrees_is_refused(tmp_path, reused_graph):
    result = export(save(tmp_path / "model", hidden_act="tanh"), tmp_path / "out")
    assert "differ from the original's" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_int8_that_strays_is_left_out(tmp_path, reused_graph, monkeypatch):
    monkeypatch.setattr(folder, "INT8_MEAN", 1e-6)
    assert "the CPU will run model.onnx" in export(save(tmp_path / "model"), tmp_path / "out").stdout
    assert [path.name for path in (tmp_path / "out").glob("*.onnx")] == ["model.onnx"]


@pytest.mark.parametrize(
    ("settings", "options", "reason"),
    [
        ({"kind": BertModel}, [], "not a trained sequence classifier"),
        ({"problem_type": "regression"}, [], "regression"),
        ({"tokenizer": False}, [], "tokenizer"),
        ({}, ["--harm-labels", "rude,toxic"], "no label toxic. Its labels are: fine, rude, other"),
    ],
)
def test_refusals_give_the_reason(tmp_path, settings, options, reason):
    result = export(save(tmp_path / "model", **settings), tmp_path / "out", *options)
    assert result.exit_code == 1
    assert reason in result.stderr
    assert not (tmp_path / "out").exists()


def test_a_folder_in_use_is_not_overwritten(tmp_path):
    source = save(tmp_path)
    assert "already exists" in export(source, source).stderr
