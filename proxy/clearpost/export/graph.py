"""From a torch model to a fused ONNX graph, and from that to int8."""

from pathlib import Path
from typing import Any

import onnx
import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_by_fusion

from clearpost.export import ExportError
from clearpost.export.source import Source

INPUTS = ("input_ids", "attention_mask")


class _Logits(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        return self.model(input_ids=input_ids, attention_mask=attention_mask).logits


def write_float(source: Source, path: Path) -> None:
    # Two lengths, so that the trace keeps the padding mask.
    example = source.tokenizer(["one two three four five six", "one"], padding=True, return_tensors="pt")
    try:
        program = torch.onnx.export(
            _Logits(source.model).eval(),
            tuple(example[name] for name in INPUTS),
            input_names=INPUTS,
            output_names=["logits"],
            dynamic_shapes=[{0: "batch", 1: "tokens"}] * len(INPUTS),
            opset_version=18,
            verbose=False,
        )
    except Exception as error:  # whatever the model's own code raises while it is traced
        reason = str(error.__cause__ or error).strip().partition("\n")[0]
        raise ExportError(f"torch cannot turn {type(source.model).__name__} into ONNX: {reason}") from error
    assert program is not None
    ClearMetadataAndDocStringPass()(program.model)  # stack traces, with this machine's paths
    onnx.save(_fused(program.model_proto), path)


def write_int8(float_path: Path, path: Path, partly: bool) -> None:
    """`partly` spares the feed-forward blocks' second products, whose inputs have outliers in some models."""
    graph = onnx.load(float_path)
    narrowing = {each.name for each in graph.graph.initializer if list(each.dims[:1]) > list(each.dims[1:])}
    spared = [node.name for node in graph.graph.node if partly and narrowing.intersection(node.input)]
    quantize_dynamic(
        graph,
        path,
        nodes_to_exclude=spared,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,  # full-range int8 saturates on CPUs without VNNI
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},  # fused operators hide their types
    )


def _fused(graph: onnx.ModelProto) -> onnx.ModelProto:
    """Each layer's bias, activation and normalisation as single operators."""
    options = FusionOptions("bert")
    # A fused attention keeps its weights in float, which is slower than int8 products.
    options.enable_attention = False
    options.enable_embed_layer_norm = False  # assumes BERT's own position numbering
    fused = optimize_by_fusion(graph, "bert", optimization_options=options)
    fused.topological_sort()
    if all(opset.domain != "com.microsoft" for opset in fused.model.opset_import):
        fused.model.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))
    return fused.model
