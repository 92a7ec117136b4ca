"""Launching a kernel: from its configuration and parameters to a job in the native scheduler."""

from __future__ import annotations

import ctypes
import functools
import threading
import weakref
from typing import TYPE_CHECKING, Any

from warpglass import settings
from warpglass.abi import structs
from warpglass.abi.constants import FaultKind
from warpglass.debuginfo.names import brief
from warpglass.errors import CudaError, WarpglassError, require
from warpglass.machine.launch.config import LaunchConfig
from warpglass.machine.launch.occupancy import resident_blocks
from warpglass.machine.launch.programs import program_numbered
from warpglass.machine.launch.progress import announced
from warpglass.machine.launch.validation import validate
from warpglass.machine.scheduler.clock import untimed
from warpglass.machine.scheduler.engine import Queue
from warpglass.machine.scheduler.library import native
from warpglass.platform.own_threads import OwnThread

if TYPE_CHECKING:
    from warpglass.machine.launch.kernel import Kernel
    from warpglass.machine.launch.programs import Program
    from warpglass.machine.streams.stream import Stream

_MOST_VALID_CONFIGS = 256

# By the key in their records. A module is unloaded only when its launches are over.
_kernels: weakref.WeakValueDictionary[int, Kernel] = weakref.WeakValueDictionary()
_installing = threading.Lock()


class Launch:
    """It is validated when it is made, never changes, and can be submitted any number of times."""

    __slots__ = ("_records", "config", "kernel", "params")

    def __init__(self, kernel: Kernel, config: LaunchConfig, params: bytes) -> None:
        if kernel.required_cluster and not config.cluster:
            config = config._replace(cluster=kernel.required_cluster)
        self.kernel, self.config, self.params = kernel, config, params
        if len(params) < kernel.param_bytes:
            raise CudaError("cudaErrorInvalidValue", "the kernel has more parameters than were given")
        records = kernel.valid_configs.get(config)
        if records is None:
            validate(kernel, config)
            if len(kernel.valid_configs) >= _MOST_VALID_CONFIGS:
                kernel.valid_configs.clear()
            records = kernel.valid_configs[config] = {}
        self._records = records  # for the scheduler, by program; under None, that of an unobserved launch

    def with_attributes_of(self, other: LaunchConfig) -> Launch:
        """The same launch, but cooperative and in clusters as that one is."""
        config = self.config._replace(cooperative=other.cooperative, cluster=other.cluster)
        return Launch(self.kernel, config, self.params)

    def submit(self, stream: Stream) -> None:
        """See `Work`."""
        device = stream.device
        if device.before_launch:
            for update in list(device.before_launch):
                update()
        if device.observers:
            self._submit_observed(stream.queue, stream)
        else:
            stream.queue.launch(self._records.get(None) or self._bind(None), self.params)

    def _submit_observed(self, queue: Queue, stream: Stream | None) -> None:
        """A launch from the device has no stream, and comes here even with no observer."""
        kernel, observers = self.kernel, self.kernel.device.observers
        probes = [probe for observer in observers for probe in observer.probes(stream, kernel)]
        program = kernel.program(self.config.block, probes, self.config.cluster, self.config.grid)
        record = structs.Launch.from_buffer_copy(self._records.get(program) or self._bind(program))
        for observer in observers:
            record.hooks = observer.launching(stream, self, program) or record.hooks
            record.stepper = observer.stepper(self, program) or record.stepper
        queue.launch(record, self.params)
        if stream is not None:
            for observer in observers:
                observer.launched(stream, self, program)

    @untimed()
    def _bind(self, observed: Program | None) -> structs.Launch:
        """The record for the scheduler, with the addresses of what the code needs."""
        kernel, config, module = self.kernel, self.config, self.kernel.module
        program = observed or kernel.program(config.block, cluster=config.cluster)
        description, engine = program.description, module.engine
        fits = description.program["local_bytes"] <= 2 * module.spec.max_local_bytes_per_thread
        require(fits, "the kernel needs more local memory than a thread can have")
        if engine.on_launch:
            engine.on_launch()
        if description.uses_heap:
            engine.state.heap_start, engine.state.heap_bytes = kernel.device.limits.provide_heap()
        with _installing:
            _install_callbacks()
        _kernels[id(kernel)] = kernel
        addresses = [module.symbol(name)[0] for name in description.symbols]
        symbols = (ctypes.c_uint64 * len(addresses))(*addresses)
        record = structs.Launch(
            program=program.address,
            symbols=ctypes.addressof(symbols),
            grid=config.grid,
            cluster=config.cluster or (0, 0, 0),
            dynamic_shared_bytes=config.shared_bytes,
            multiprocessors=module.spec.multiprocessors,
            clock_khz=module.spec.clock_khz,
            is_cooperative=config.cooperative,
            kernel_key=id(kernel),
            schedule_seed=settings.integer("SCHEDULE_SEED", default=-1, least=0, most=2**63) + 1,
        )
        record.kept_alive = symbols
        return self._records.setdefault(observed, record)


@functools.cache
def _install_callbacks() -> tuple[object, ...]:
    """What the scheduler must ask Python while a kernel runs. The cache keeps the callbacks alive."""
    u32, u64, launches = ctypes.c_uint32, ctypes.c_uint64, ctypes.POINTER(structs.ChildLaunch)
    callbacks = (
        ctypes.CFUNCTYPE(u64, u64, u32, u32)(_resident_blocks),
        ctypes.CFUNCTYPE(None, u64, ctypes.c_void_p, launches, u64)(_launch_children),
        ctypes.CFUNCTYPE(None, u32, ctypes.c_bool)(_improve_code),
    )
    native().wg_set_callbacks(*callbacks)
    return callbacks


def _improve_code(number: int, waits: bool) -> None:
    program = program_numbered(number)
    assert program is not None
    if waits:
        with untimed(), announced(f"optimising {brief(program.kernel)}"):
            program.improve(in_background=False)
    else:
        OwnThread(target=program.improve, kwargs={"in_background": True}, daemon=True).start()


def _resident_blocks(key: int, threads: int, shared_bytes: int) -> int:
    kernel = _kernels[key]
    try:
        return resident_blocks(kernel, threads, shared_bytes)
    except WarpglassError:  # ptxas refuses PTX that we run, so the other limits must do
        spec = kernel.module.spec
        return spec.multiprocessors * min(spec.max_blocks_per_sm, spec.max_threads_per_sm // threads)


def _launch_children(key: int, queue_handle: int, launches: Any, count: int) -> None:
    module = _kernels[key].module
    queue = Queue(module.engine, queue_handle)
    try:
        for child in launches[:count]:
            with untimed():  # it may load the device runtime
                kernel = module.kernel_at(child.function)
            params = ctypes.string_at(child.params, child.param_bytes).ljust(kernel.param_bytes, b"\0")
            config = LaunchConfig(tuple(child.grid), tuple(child.block), child.shared_bytes)
            Launch(kernel, config, params)._submit_observed(queue, None)
    except WarpglassError as error:
        module.engine.child_error = error
        native().wg_engine_fail(module.engine.handle, FaultKind.CHILD_LAUNCH)
