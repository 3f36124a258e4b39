"""The forward and backward pass of one batch, run eagerly or replayed from a CUDA graph."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor

from codevecs.training.backend import Backend
from codevecs.training.batches import pack, shapes_of, unpack

# A graph is never freed, and a decoder's has thousands of kernels. Common shapes recur first, so they get the graphs.
MAX_GRAPHS = 32


class EagerSteps:
    """Runs each batch as PyTorch usually does, one operation at a time."""

    def __init__(self, loss: Callable[[Any], Tensor], backend: Backend) -> None:
        self._loss = loss
        self._backend = backend

    def __call__(self, batch: Any) -> Tensor:
        """Add the batch's gradients to those of the parameters. The loss that it returns holds until the next call."""
        return self._forward_and_backward(pack(batch, self._backend.device), batch)

    def _forward_and_backward(self, packed: Tensor, batch: Any) -> Tensor:
        with self._backend.autocast():
            loss = self._loss(unpack(packed, batch))
        loss.backward()
        return loss.detach()


class _Recording(NamedTuple):
    graph: torch.cuda.CUDAGraph
    packed: Tensor  # Each replay reads its batch from here.
    loss: Tensor  # Each replay writes its loss here.


class GraphedSteps(EagerSteps):
    """Replays CUDA graphs, because on a GPU steps this small spend their time launching kernels.

    Each shape of batch is recorded the second time that it occurs, and is replayed from then on while the host prepares
    the next batch. So the kernels that the loss launches must depend on the batch's shapes alone, not on its values.
    Once there are `MAX_GRAPHS` graphs, any other shape runs eagerly.
    """

    def __init__(self, loss: Callable[[Any], Tensor], backend: Backend) -> None:
        super().__init__(loss, backend)
        self.graphs: dict[tuple, _Recording] = {}
        self._seen: set[tuple] = set()
        self._stream = torch.cuda.Stream()
        # No graph needs what another has left behind, so all share their working memory.
        self._pool = torch.cuda.graph_pool_handle()

    def __call__(self, batch: Any) -> Tensor:
        shapes = shapes_of(batch)
        packed = pack(batch, self._backend.device)
        if shapes not in self.graphs:
            if len(self.graphs) == MAX_GRAPHS:
                return self._run_eagerly(packed, batch)
            if shapes not in self._seen:
                self._seen.add(shapes)
                return self._run_eagerly(packed, batch)
            self.graphs[shapes] = self._record(packed, batch)
        recording = self.graphs[shapes]
        recording.packed.copy_(packed)
        recording.graph.replay()
        return recording.loss

    def _run_eagerly(self, packed: Tensor, batch: Any) -> Tensor:
        """Take a real step on the stream that records, so that the libraries can choose their kernels."""
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            loss = self._forward_and_backward(packed, batch)
        torch.cuda.current_stream().wait_stream(self._stream)
        return loss

    def _record(self, packed: Tensor, batch: Any) -> _Recording:
        """Record the kernels of a step without running them."""
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, self._pool, self._stream):
            loss = self._forward_and_backward(packed, batch)
        return _Recording(graph, packed, loss)
