"""Each marked line is one finding of `check`, about the tensor that the mark describes. Nothing else is."""

from concurrent.futures import ThreadPoolExecutor

import torch
import triton
import triton.language as tl


@triton.jit
def fill(out, n):
    places = tl.arange(0, 256)
    tl.store(out + places, 1.0, mask=places < n)


@triton.jit
def overrun(out):
    tl.store(out + 1 + tl.arange(0, 128), 1.0)  # out-of-bounds: float32 tensor of shape [8, 16]


@triton.jit
def through_table(table):
    tl.store(tl.load(table).to(tl.pointer_type(tl.int32)), 1)  # use-after-free: int32 tensor of shape [77]


@triton.jit
def square(x):
    places = x + tl.arange(0, 128)
    tl.store(places, tl.load(places) * tl.load(places))  # uninitialized: float16 tensor of shape [128]


@triton.jit
def shift(x):
    places = x + tl.arange(0, 128)
    tl.store(places, tl.load(places + 1))  # race: float32 tensor of shape [129]


@triton.jit
def take_ticket(counter, out):
    ticket = tl.load(counter)  # race: int32 tensor of shape [1]
    tl.store(counter, ticket + 1)
    tl.store(out + tl.arange(0, 128), ticket)  # every warp uses its own copy of the ticket


def bounds():
    neighbours = [torch.empty(8, 16, device="cuda") for _ in range(3)]  # 512 bytes each, with no gaps
    overrun[(1,)](neighbours[1])


def lifetime():
    table = torch.tensor([torch.empty(77, dtype=torch.int32, device="cuda").data_ptr()]).cuda()
    successor = torch.zeros(77, dtype=torch.int32, device="cuda")
    through_table[(1,)](table)
    return successor


def unset():
    torch.ones(128, device="cuda").half()  # its memory is used again
    square[(1,)](torch.empty(128, dtype=torch.half, device="cuda"))
    most = torch.empty(200, device="cuda")
    fill[(1,)](most, 199)
    most[:199].sum()
    most.sum()  # uninitialized: float32 tensor of shape [200]
    moved = torch.cat([most.view(10, 20).t().double(), torch.ones(1, 10, device="cuda")])
    moved[:19].sum()
    moved.sum()  # uninitialized: float64 tensor of shape [21, 10]
    some = torch.empty(5, device="cuda")
    some[torch.tensor([0, 1, 2, 4], device="cuda")] = 1
    some[:3].sum()
    some.mul_(0)  # uninitialized: float32 tensor of shape [5]


def partly_set():
    ones, index = torch.ones(2, 2, device="cuda"), torch.tensor([0, 1], device="cuda")
    sums, maxima, matrix = (torch.empty(rows, 2, device="cuda") for rows in (4, 3, 2))
    sums.index_add_(0, index, ones)
    sums[:2].sum()  # uninitialized: float32 tensor of shape [4, 2]
    maxima.index_reduce_(0, index, ones, "amax", include_self=False)
    maxima.sum()  # uninitialized: from byte 16 of the 24-byte
    matrix[0] = 1
    torch.linalg.solve_triangular(matrix, ones, upper=True)  # uninitialized: from byte 12 of the 16-byte


def streams():
    side = torch.cuda.Stream()
    x = torch.ones(31, device="cuda")
    with torch.cuda.stream(side):
        x.sum()  # race: float32 tensor of shape [31]
    torch.cuda.synchronize()

    y = torch.ones(3000, device="cuda")
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        y.sum()
    del y  # race: float32 tensor of shape [3000]
    torch.zeros(3000, device="cuda")  # gets its memory, for lack of record_stream


def early_read():
    on_device = torch.ones(9, device="cuda")
    on_host = on_device.to("cpu", non_blocking=True)
    on_host.sum()  # race: pinned allocation by the host
    torch.cuda.synchronize()
    from_temporary = torch.ones(2000, device="cuda").to("cpu", non_blocking=True)
    from_temporary.sum()  # race: pinned allocation by the host


def within_kernels():
    shift[(1,)](torch.ones(129, device="cuda"))
    counter = torch.zeros(1, dtype=torch.int32, device="cuda")
    take_ticket[(1,)](counter, torch.empty(128, dtype=torch.int32, device="cuda"))


def beside_a_private_pool():
    with torch.cuda.use_mem_pool(torch.cuda.MemPool()), ThreadPoolExecutor() as threads:  # for this thread alone
        made = threads.submit(torch.empty, 23, device="cuda").result()
    made.sum()  # uninitialized: float32 tensor of shape [23]


for case in (bounds, lifetime, unset, partly_set, streams, early_read, within_kernels, beside_a_private_pool):
    case()
    torch.cuda.synchronize()
    torch.cuda.empty_cache()
