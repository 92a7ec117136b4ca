"""Correct programs, in which `check` must find nothing."""

import copy
import io

import pytest
import torch
import triton
import triton.language as tl
from torch import nn


@triton.jit
def bump(x, N: tl.constexpr):
    places = x + tl.arange(0, N)
    tl.store(places, tl.load(places) + 1)


@triton.jit
def normalise(x, n, N: tl.constexpr):
    places = tl.arange(0, N)
    row = tl.load(x + places, mask=places < n, other=0)
    tl.store(x + places, row / tl.sqrt(tl.sum(row * row)), mask=places < n)


@triton.jit
def square(x, N: tl.constexpr):
    places = x + tl.arange(0, N)[:, None] * N + tl.arange(0, N)
    tile = tl.load(places)
    tl.store(places + N * N, tl.dot(tile, tile).to(tl.float16))


@triton.jit
def take_turns(lock):
    while tl.atomic_cas(lock, 0, 1) == 1:
        pass
    tl.atomic_xchg(lock, 0)


def small_tiles():
    for size in (16, 64):  # by mma in warps that repeat each other, and by wgmma
        pair = torch.ones(2, size, size, dtype=torch.half, device="cuda")
        square[(1,)](pair, size)
        assert (pair[1] == size).all()
    for size in (1, 16, 32, 64, 512):
        x = torch.randn(size, device="cuda")
        bump[(1,)](x, size)
        normalise[(1,)](x, size, size)
        assert abs(x.norm() - 1) < 1e-5


def unset_but_unused():
    empty = torch.empty(4, 4, device="cuda")
    torch.addmm(empty, torch.eye(4, device="cuda"), torch.eye(4, device="cuda"), beta=0).sum()
    torch.where(torch.zeros(4, 4, dtype=torch.bool, device="cuda"), empty, 1.0).sum()
    empty.half().normal_().sum()
    empty[:2] = 1
    empty[torch.tensor([1, 0], device="cuda")].sum()
    torch.tril(empty.t(), -4).sum()
    empty.masked_fill_(torch.arange(4, device="cuda")[:, None] >= 2, 0).sum()
    torch.nn.grad.conv1d_weight(torch.ones(1, 1, 4, device="cuda"), (1, 1, 3), torch.ones(1, 1, 2, device="cuda"))
    torch.empty(0, device="cuda").resize_(9).zero_().resize_(900)[:9].sum()


def partly_used():
    def half_set():
        tensor = torch.empty(4, 4, device="cuda")
        tensor[:2] = 1
        return tensor

    ones, first, last = torch.ones(2, 4, device="cuda"), torch.tensor([0, 1]).cuda(), torch.tensor([2, 3]).cuda()
    half_set().index_reduce_(0, last, ones, "amax", include_self=False).sum()
    half_set().scatter_reduce(0, last[:, None].expand(2, 4), half_set(), "mean", include_self=False).sum()
    half_set().index_add_(0, first, ones)[:2].sum()
    half_set().index_put_((first,), ones, accumulate=True)[:2].sum()
    half_set().scatter_add(0, first[:, None], ones)[:2].sum()
    nn.functional.embedding_bag(first[None], half_set()).sum()
    nn.functional.nll_loss(half_set().t(), first.repeat(2))
    nn.functional.grid_sample(half_set()[None, None], -ones[None, None, :, :2], align_corners=True).sum()
    nn.functional.pad(half_set(), (1, 1), "reflect")[:2].sum()
    lower = torch.empty(2, 2, device="cuda")
    lower[1, 0] = 1
    torch.linalg.solve_triangular(lower, ones, upper=False, unitriangular=True).sum()
    lower.diagonal().fill_(4)
    torch.linalg.solve_triangular(lower.t(), ones, upper=True).sum()
    torch.cholesky_solve(ones, lower).sum()
    for function in (torch.linalg.cholesky, torch.linalg.eigvalsh, torch.cholesky_inverse, torch.trace):
        function(lower).sum()


def ordered_streams():
    side = torch.cuda.Stream()
    for _ in range(3):
        x = torch.ones(100, device="cuda")
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            y = x * 2
        x.record_stream(side)
        del x
        torch.zeros(100, device="cuda")
        torch.cuda.current_stream().wait_stream(side)
        assert y.sum() == 200


def training():
    model = nn.Sequential(nn.Embedding(9, 16), nn.TransformerEncoderLayer(16, 2, 8), nn.Conv1d(5, 5, 3), nn.LSTM(14, 4))
    model = copy.deepcopy(model.cuda())
    optimiser, scaler = torch.optim.AdamW(model.parameters(), fused=True), torch.GradScaler()
    for _ in range(2):
        optimiser.zero_grad()
        with torch.autocast("cuda"):
            loss = model(torch.randint(9, (3, 5)).pin_memory().cuda(non_blocking=True))[0].float().square().mean()
        scaler.scale(loss).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        scaler.step(optimiser)
        scaler.update()
    torch.save(model.state_dict(), file := io.BytesIO())
    model.load_state_dict(torch.load(io.BytesIO(file.getvalue())))


def graphs():
    x, graph = torch.ones(16, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = (x * 2).exp() + torch.rand(16, device="cuda")
        bump[(1,)](y, 16)
    for _ in range(2):
        graph.replay()
        y.sum().item()


def exceptions():
    """Each frees a temporary tensor on its way up."""
    x = torch.ones(4, device="cuda")
    with pytest.raises(IndexError):
        (x * 2)[4]
    with pytest.raises(torch.AcceleratorError) as caught, torch.cuda.graph(torch.cuda.CUDAGraph()):
        x.sum().item()
    assert "not permitted when stream is capturing" in str(caught.value.__context__)


def statistics():
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    for _ in range(5):
        torch.ones(1024, device="cuda")
    assert (torch.cuda.memory_allocated(), torch.cuda.max_memory_allocated()) == (before, before + 4096)


def deterministic():
    """PyTorch then fills each new tensor."""
    torch.use_deterministic_algorithms(True)
    for _ in range(3):
        torch.ones(4, device="cuda").add(1).sum()
    lock = torch.zeros(1, dtype=torch.int32, device="cuda")
    for _ in range(3):
        take_turns[(2000,)](lock)  # It polls, so the fills are queued behind it.
        for _ in range(5):
            torch.zeros(1000, device="cuda")
    torch.use_deterministic_algorithms(False)


def unwinding():
    """Each object dies while the exception is on its way up."""

    def in_another_stream():
        (x := torch.ones(3, device="cuda")).record_stream(torch.cuda.Stream())
        return x

    def pinned():
        (x := torch.ones(3).pin_memory()).cuda(non_blocking=True)
        return x

    def graph():
        return torch.ones(3, device="cuda", requires_grad=True).sin().sin().grad_fn

    for make in (in_another_stream, pinned, graph, *[torch.cuda.current_stream().record_event] * 2):
        with pytest.raises(ZeroDivisionError):
            print(make(), 1 / 0)


def compiled():
    x = torch.randn(8, 50, device="cuda", requires_grad=True)
    torch.compile(lambda x: (x @ x.t()).softmax(-1).square().sum())(x).backward()


def compiled_into_graphs():
    """PyTorch frees a graph's input, and goes on copying to its address."""
    function = torch.compile(lambda x: x * 2 + 1, mode="reduce-overhead")
    assert [function(torch.full((8,), i / 2, device="cuda")).sum().item() for i in range(4)] == [8, 16, 24, 32]
    torch.cuda.make_graphed_callables(nn.Linear(4, 4).cuda(), (torch.randn(2, 4, device="cuda"),))


for case in (
    small_tiles,
    unset_but_unused,
    partly_used,
    ordered_streams,
    training,
    statistics,
    deterministic,
    graphs,
    compiled,
    compiled_into_graphs,
    exceptions,
    unwinding,
):
    case()
    torch.cuda.synchronize()
print("done")
