"""The forward and backward pass of one batch.

On a GPU, steps this small spend their time launching kernels. So each shape of batch is recorded as a CUDA graph the
second time that it occurs, and replayed from then on while the host prepares the next batch.
"""

from collections.abc import Callable

import torch
from torch import Tensor

from codevecs.training.devices import Arrays, pack, unpack
from codevecs.training.runtime import Runtime

Shapes = tuple[tuple[int, ...], ...]


class Steps:
    """Calling it adds to the parameters' gradients, and gives the loss, which holds until the next call."""

    def __init__(self, loss: Callable[..., Tensor], runtime: Runtime) -> None:
        self._loss, self._runtime = loss, runtime

    def __call__(self, arrays: Arrays) -> Tensor:
        return self._run(pack(arrays, self._runtime.device), arrays)

    def _run(self, flat: Tensor, arrays: Arrays) -> Tensor:
        with self._runtime.precision():
            loss = self._loss(*unpack(flat, arrays))
        loss.backward()
        return loss.detach()


class GraphedSteps(Steps):
    """For a loss whose work depends on the shapes of its arguments and on nothing else that the host knows."""

    def __init__(self, loss: Callable[..., Tensor], runtime: Runtime) -> None:
        super().__init__(loss, runtime)
        self._seen: set[Shapes] = set()
        self.graphs: dict[Shapes, tuple[torch.cuda.CUDAGraph, Tensor, Tensor]] = {}
        # No graph needs what another left behind, so all share their working memory.
        self._stream, self._pool = torch.cuda.Stream(), torch.cuda.graph_pool_handle()

    def __call__(self, arrays: Arrays) -> Tensor:
        shapes, flat = tuple(array.shape for array in arrays), pack(arrays, self._runtime.device)
        if shapes not in self._seen:
            self._seen.add(shapes)
            return self._warm_up(flat, arrays)
        if shapes not in self.graphs:
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph, self._pool, self._stream):
                self.graphs[shapes] = graph, flat, self._run(flat, arrays)
        graph, given, loss = self.graphs[shapes]
        given.copy_(flat)
        graph.replay()
        return loss

    def _warm_up(self, flat: Tensor, arrays: Arrays) -> Tensor:
        """A real step on the stream that will record, in which the libraries choose their kernels."""
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            loss = self._run(flat, arrays)
        torch.cuda.current_stream().wait_stream(self._stream)
        return loss
