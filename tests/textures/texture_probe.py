"""One texture or surface experiment: its data, its kernel, and how to run it through the driver API."""

import dataclasses
import struct
from dataclasses import dataclass

import numpy as np
from support.bare_driver import PTX_HEADER, seeded

WRAP, CLAMP, MIRROR, BORDER = range(4)
FORMATS = {"u8": 1, "u16": 2, "u32": 3, "s8": 8, "s16": 9, "s32": 10, "f16": 16, "f32": 32}
AXES = {"1d": 1, "2d": 2, "3d": 3, "a1d": 1, "a2d": 2, "cube": 3, "acube": 3}
# The rows of a thread's inputs. Surface stores take their values from the rows of the gradients.
X, LAYER, LOD, DX, DY, OFFSET, ROWS = 0, 3, 4, 5, 8, 11, 14
ODD_FLOATS = [0.0, -0.0, np.inf, -np.inf, np.nan, 1e-40, -1e-40, 1e-9, -1e-9, 1.0, -1.0, 0.5, 3e38, -3e38, 65504.0]
ODD_FLOATS += [0.99999994, 2.0, 70000.3, -70000.3, 2.0**23 + 1, 2.0**31, -(2.0**31), 1e12]


@dataclass(frozen=True)
class Case:
    geometry: str
    size: tuple
    instruction: str = "tex"
    storage: str = "array"
    kind: str = "f32"
    channels: int = 4
    levels: int = 0
    fill: str = "random"
    points: str = "spread"
    count: int = 1024
    modes: tuple = (CLAMP,) * 3
    normalized: bool = False
    linear: bool = False
    mip_linear: bool = False
    as_integer: bool = False
    srgb: bool = False
    seamless: bool = False
    exact_trilinear: bool = False
    anisotropy: int = 0
    lod: tuple = (0.0, 0.0, 16.0)  # bias, lowest, highest
    border: tuple = (0.0,) * 4
    integer_points: bool = False
    offsets: bool = False
    result: str = "f32"
    access: str = ""

    @property
    def name(self):
        values = [(field, getattr(self, field.name)) for field in dataclasses.fields(self)]
        return " ".join(f"{field.name}={value}".replace(" ", "") for field, value in values if value != field.default)

    @property
    def dtype(self):
        return np.dtype(f"{self.kind[0].replace('s', 'i')}{int(self.kind[1:]) // 8}")

    @property
    def is_surface(self):
        return self.instruction.startswith("su")

    @property
    def access_shape(self):
        """The count and the bits of the values that a surface instruction moves."""
        *vector, kind, _ = self.access.split(".")
        return (int(vector[0][1]) if vector else 1), int(kind[1:])

    @property
    def access_bytes(self):
        count, bits = self.access_shape
        return count * bits // 8


def odd_floats(random, usual, one_in):
    return np.where(random.randint(0, one_in, usual.shape) == 0, random.choice(ODD_FLOATS, usual.shape), usual)


def texels(case, level=0):
    """A level's data, as (depth or layer, height, width, channel)."""
    random = seeded(f"{case.name} {level}")
    width, height, depth = case.size
    depth = max(1, depth >> level if case.geometry == "3d" else depth)
    shape = (depth, max(1, height >> level), max(1, width >> level), case.channels)
    z, y, x, channel = np.indices(shape)
    if case.fill == "index":
        return np.choose(channel, [x, y, z, level + 0 * x]).astype(case.dtype)
    if case.fill in ("even", "odd"):
        chosen = (x % 2 + y % 2 * 2 == channel) & ((z + level) % 2 == (case.fill == "odd"))
        return (chosen * (1 if case.dtype.kind == "f" else 255)).astype(case.dtype)
    if case.dtype.kind != "f":
        limits = np.iinfo(case.dtype)
        values = random.randint(limits.min, limits.max + 1, shape, dtype=np.int64)
        if case.fill == "corners":
            corners = random.choice([limits.min, limits.min + 1, 0, 1, limits.max], shape)
            values = np.where(random.randint(0, 2, shape), corners, values)
        return values.astype(case.dtype)
    values = random.uniform(-1, 1, shape)
    if case.fill == "wide":
        values = np.ldexp(values, random.randint(-14, 14, shape))
    elif case.fill == "tiny":
        values = np.ldexp(values, np.finfo(case.dtype).minexp + random.randint(-4, 6, shape))
    elif case.fill == "corners":
        values = odd_floats(random, values, 3)
    with np.errstate(over="ignore"):
        return values.astype(case.dtype)


def nudged(random, values):
    """Floats moved by up to two units in the last place."""
    values = values.astype(np.float32)
    moved = (values.view(np.int32) + random.randint(-2, 3, values.shape).astype(np.int32)).view(np.float32)
    return np.where(values == 0, values, moved)


def coordinates(case, random):
    shape = (3, case.count)
    extent = np.maximum(case.size, 1)[:, None]
    if "cube" in case.geometry:
        extent = np.ones((3, 1))
        points = random.uniform(-1, 1, shape)
        if case.points == "steps":
            points = random.randint(-4, 5, shape) / 4
    elif case.points == "inside":
        points = random.uniform(0.5, extent - 0.5, shape)
    elif case.points == "near":
        points = random.uniform(-1.5, extent + 1.5, shape)
    else:
        points = random.uniform(-1.5, 2.5, shape) * extent
        if case.points == "steps":
            step = random.choice([1, 2, 512], shape)
            points = np.round(points * step) / step
    if case.integer_points:
        return np.floor(points).astype(np.int32)
    points = points / extent if case.normalized else points
    if case.points == "corners":
        points = odd_floats(random, points, 3)
    return nudged(random, points) if case.points == "steps" else points.astype(np.float32)


def texture_inputs(case):
    random = seeded(case.name)
    rows = np.zeros((ROWS, case.count), np.uint32)
    rows[X : X + 3] = coordinates(case, random).view(np.uint32)
    rows[LAYER] = random.choice([0, 1, 2, 0, 1, 2, 3, 65536, 65537, 2**32 - 1], case.count)
    lod = random.uniform(-1, 5.5, case.count)
    gradients = np.ldexp(random.uniform(-1, 1, (6, case.count)), random.randint(-5, 1, case.count))
    if case.points == "steps":
        lod = nudged(random, np.round(lod * 512) / 512)
        gradients[[1, 2, 3, 5]] = 0
    elif case.points == "axes":
        gradients[1:] = 0
    elif case.points == "corners":
        lod, gradients = odd_floats(random, lod, 3), odd_floats(random, gradients, 8)
    if case.integer_points or case.instruction.startswith("txq"):
        rows[LOD] = random.randint(0, 7, case.count)
    else:
        rows[LOD] = lod.astype(np.float32).view(np.uint32)
    rows[DX : DX + 6] = gradients.astype(np.float32).view(np.uint32)
    rows[OFFSET:] = random.randint(-8, 8, (3, case.count)).astype(np.uint32)
    return rows


def surface_inputs(case):
    """Threads that may store to the same place store the same value, so that no order among them matters."""
    random = seeded(case.name)
    step = 1 if ".p" in case.instruction else case.access_bytes
    row = case.size[0] * (1 if ".p" in case.instruction else case.dtype.itemsize * case.channels)
    margin = 0 if case.access.endswith("trap") else 2
    x, y, z = (
        random.randint(-margin, max(extent, 1) + margin, case.count) if extent else np.zeros(case.count, int)
        for extent in (row // step, *case.size[1:])
    )
    rows = np.zeros((ROWS, case.count), np.uint32)
    rows[X : LAYER + 1] = np.array([x * step, y, z, z]).astype(np.uint32)
    values = random.randint(0, 1 << 32, (4, 4096), dtype=np.uint32)
    if case.instruction == "sust.p":
        floats = odd_floats(random, random.uniform(-2, 2, values.shape), 4).astype(np.float32).view(np.uint32)
        integers = values.view(np.int32) >> random.randint(0, 32, values.shape)
        values = floats if case.dtype.kind == "f" else integers.astype(np.uint32)
    place = (x + 64 * y + 512 * z) % 4096
    if case.instruction.startswith("sust") and case.access.endswith("clamp"):
        place[:] = 0
    rows[DX : DX + 4] = values[:, place]
    return rows


def vector(rows, prefix="i"):
    padded = [*rows, rows[-1]] if len(rows) == 3 else rows
    return "{" + ", ".join(f"%{prefix}{row}" for row in padded) + "}"


def texture_instruction(case):
    if case.instruction[2] == "q":
        return f"{case.instruction}.b32 %o0, [%handle]{f', %i{LOD}' if '.level.' in case.instruction else ''};"
    axes = range(AXES[case.geometry])
    layer = [LAYER] if case.geometry.startswith("a") else []
    results = {"f16": vector(range(4), "h"), "f16x2": vector(range(2), "o")}.get(case.result, vector(range(4), "o"))
    operands = [results, f"[%handle, {vector([*layer, *axes])}]"]
    if case.instruction == "tex.level":
        operands.append(f"%i{LOD}")
    if case.instruction == "tex.grad":
        operands += [vector([first + axis for axis in axes]) for first in (DX, DY)]
    if case.offsets:
        operands.append(vector([OFFSET + axis for axis in axes]))
    types = f"{'v2' if case.result == 'f16x2' else 'v4'}.{case.result}.{'s32' if case.integer_points else 'f32'}"
    text = f"{case.instruction}.{case.geometry}.{types} {', '.join(operands)};\n"
    return text + ("mov.b32 %o0, {%h0, %h1};\nmov.b32 %o1, {%h2, %h3};" if case.result == "f16" else "")


def surface_instruction(case):
    geometry = "a2d" if "cube" in case.geometry else case.geometry
    layer = [LAYER] if geometry.startswith("a") else []
    address = f"[%handle, {vector([*layer, *range(AXES[geometry])])}]"
    count, bits = case.access_shape
    name = f"{case.instruction}.{geometry}.{case.access}"
    registers = vector(range(count), {8: "h", 16: "h", 32: "w", 64: "d"}[bits])
    before, after = "", ""
    for index in range(count):
        if bits == 64:
            before += f"mov.b64 %d{index}, {{%i{DX + 2 * index}, %i{DX + 2 * index + 1}}};\n"
            after += f"mov.b64 {{%o{2 * index}, %o{2 * index + 1}}}, %d{index};\n"
        elif bits == 32:
            before += f"mov.b32 %w{index}, %i{DX + index};\n"
            after += f"mov.b32 %o{index}, %w{index};\n"
        else:
            before += f"cvt.u16.u32 %h{index}, %i{DX + index};\n"
            after += f"cvt.u32.u16 %o{index}, %h{index};\n"
    if case.instruction.startswith("suld"):
        return f"{name} {registers}, {address};\n{after}"
    return f"{before}{name} {address}, {registers.strip('{}') if 'sured' in name else registers};"


def ptx(case):
    loads = "".join(f"ld.global.b32 %i{row}, [%in + {row * 4}];\n" for row in range(ROWS))
    zeros = "".join(f"mov.b32 %o{row}, 0;\n" for row in range(4))
    return f"""{PTX_HEADER}.visible .entry probe(.param .u64 inputs, .param .u64 outputs, .param .u64 handle) {{
.reg .b16 %h<4>;
.reg .b32 %i<{ROWS}>, %o<4>, %w<4>, %lane, %thread;
.reg .b64 %in, %out, %handle, %d<2>;
ld.param.u64 %in, [inputs];
ld.param.u64 %out, [outputs];
ld.param.u64 %handle, [handle];
mov.u32 %lane, %tid.x;
mov.u32 %thread, %ctaid.x;
mad.lo.u32 %thread, %thread, 32, %lane;
mad.wide.u32 %in, %thread, {ROWS * 4}, %in;
mad.wide.u32 %out, %thread, 16, %out;
{loads}{zeros}{surface_instruction(case) if case.access else texture_instruction(case)}
st.global.v4.b32 [%out], {{%o0, %o1, %o2, %o3}};
ret;
}}
"""


def copy_array(driver, array, data, to_array):
    depth, height = data.shape[:2]
    row_bytes = data[0, 0].nbytes
    host_side = (0, 0, 0, 0, 1, data.ctypes.data, 0, 0, 0, row_bytes, height)
    array_side = (0, 0, 0, 0, 3, 0, 0, array, 0, 0, 0)
    sides = host_side + array_side if to_array else array_side + host_side
    driver.call("cuMemcpy3D_v2", struct.pack("25Q", *sides, row_bytes, height, depth))


def create_resource(driver, case):
    """A CUDA_RESOURCE_DESC, the handle in it, and the function that frees that."""
    element = (FORMATS[case.kind], case.channels)
    data = texels(case)
    if case.storage == "linear":
        address = driver.upload(data)
        return struct.pack("QQIIQ", 2, address, *element, data.nbytes), address, "cuMemFree_v2"
    if case.storage == "pitched":
        rows = data[0].reshape(data.shape[1], -1).view(np.uint8)
        address = driver.upload(np.pad(rows, [(0, 0), (0, 512 - rows.shape[1])]))
        return struct.pack("QQIIQQQ", 3, address, *element, *case.size[:2], 512), address, "cuMemFree_v2"
    flags = case.geometry.startswith("a") | case.is_surface << 1 | ("cube" in case.geometry) << 2
    flags |= (case.instruction.startswith("tld4") and case.geometry == "2d") << 3
    descriptor = struct.pack("3Q4I", *case.size, *element, flags, 0)
    if not case.levels:
        array = driver.create("cuArray3DCreate_v2", descriptor)
        copy_array(driver, array, data, to_array=True)
        return struct.pack("QQ", 0, array), array, "cuArrayDestroy"
    mipmap = driver.create("cuMipmappedArrayCreate", descriptor, case.levels)
    for level in range(case.levels):
        copy_array(driver, driver.create("cuMipmappedArrayGetLevel", mipmap, level), texels(case, level), to_array=True)
    return struct.pack("QQ", 1, mipmap), mipmap, "cuMipmappedArrayDestroy"


def sampler(case):
    flags = case.as_integer | case.normalized << 1 | case.srgb << 4 | case.exact_trilinear << 5 | case.seamless << 6
    words = (*case.modes, case.linear, flags, case.anisotropy, case.mip_linear)
    return struct.pack("7I7f48x", *words, *case.lod, *case.border)


def inputs(case):
    return surface_inputs(case) if case.access else texture_inputs(case)


def run(driver, case):
    """Four words for each thread or, after a store, the bytes of the surface."""
    resource, storage, free = create_resource(driver, case)
    resource = resource.ljust(144, b"\0")
    if case.is_surface:
        handle = driver.create("cuSurfObjectCreate", resource)
    else:
        handle = driver.create("cuTexObjectCreate", resource, sampler(case), 0)
    result = driver.run(ptx(case), case.count // 32, inputs(case).T, case.count * 16, handle).reshape(-1, 4)
    if case.instruction.startswith(("sust", "sured")):
        result = texels(case)
        copy_array(driver, storage, result, to_array=False)
        result = result.view(np.uint8)
    driver.call("cuSurfObjectDestroy" if case.is_surface else "cuTexObjectDestroy", handle)
    driver.call(free, storage)
    return result
