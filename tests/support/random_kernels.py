"""Random structured kernels, as PTX and as a plain evaluation of each thread.

A thread has a few 32-bit variables. It reads a table that all share, and writes only what is its own, except through
`exchange`, which is fenced by barriers, and atomics whose order does not matter. So every schedule has one answer.
"""

import itertools
import math
import random

import numpy as np

from support import kernels

VARIABLES, TABLE, LOCAL, BINS = 6, 4096, 8, 16
MASK = 2**32 - 1
BLOCKS = [(32, 1, 1), (64, 1, 1), (96, 1, 1), (16, 4, 1), (8, 4, 2), (4, 2, 8), (48, 1, 1), (5, 7, 1), (64, 2, 1)]
CONSTANTS = [0, 1, 2, 3, 4, 5, 7, 8, 16, 31, 32, 33, 64, 255, 2**31 - 16, 2**31, MASK - 15, MASK - 1, MASK]
LEAVES = ["%tid.x", "%tid.x", "%tid.y", "%tid.z", "%laneid", "%ctaid.x", "%ntid.x", "thread", "global", "stride"]
STRIDE = 37


def signed(number):
    return number - 2**32 if number >> 31 else number


OPERATIONS = {
    "add.s32": lambda a, b: a + b,
    "sub.s32": lambda a, b: a - b,
    "mul.lo.s32": lambda a, b: a * b,
    "and.b32": lambda a, b: a & b,
    "or.b32": lambda a, b: a | b,
    "xor.b32": lambda a, b: a ^ b,
    "min.u32": min,
    "shl.b32": lambda a, b: a << b if b < 32 else 0,
    "shr.u32": lambda a, b: a >> min(b, 32),
    "shr.s32": lambda a, b: signed(a) >> min(b, 32),
    "div.u32": lambda a, b: a // b,
    "rem.u32": lambda a, b: a % b,
}
RELATIONS = {"lt": int.__lt__, "le": int.__le__, "gt": int.__gt__, "ge": int.__ge__, "eq": int.__eq__, "ne": int.__ne__}


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.block, self.grid = self.random.choice(BLOCKS), 3
        # Barriers and votes in one divergent kernel could wait for each other.
        self.waits = self.random.choice([[], ["exchange"], ["exchange"], ["ballot"], ["sum"]])
        self.counters = itertools.count(VARIABLES)
        start = [("set", index, self.expression(1, []), ("constant", 0)) for index in range(VARIABLES)]
        self.program = start + self.statements(3, list(range(VARIABLES)), in_loop=False)

    def expression(self, depth, names):
        choose = self.random.choice
        if not depth:
            variables = [("variable", choose(names))] * 3 if names else []
            return choose([("constant", choose(CONSTANTS)), *[("leaf", choose(LEAVES))] * 2, *variables])
        name, a = (
            choose([*OPERATIONS, "add.s32", "add.s32", "mul.lo.s32", "wide", "table"]),
            self.expression(depth - 1, names),
        )
        if name in ("wide", "table"):
            return (name, a, choose("su"), choose([1, 1, 2, 3]))
        if name[:3] in ("shl", "shr", "div", "rem"):
            return (name, a, ("constant", choose([1, 2, 3, 4, 5, 8, 16, 32])))
        return (name, a, self.expression(self.random.randrange(depth), names))

    def condition(self, names):
        choose = self.random.choice
        a = self.expression(choose([0, 1, 2]), names)
        if self.random.random() < 0.4:
            return (choose(["eq", "ne", "lt"]), "u", ("and.b32", a, ("constant", choose([1, 3, 32]))), ("constant", 1))
        return (choose(list(RELATIONS)), choose("su"), a, self.expression(choose([0, 0, 1]), names))

    def statements(self, depth, names, in_loop):
        return [self.statement(depth, names, in_loop) for _ in range(self.random.randint(2, 4))]

    def statement(self, depth, names, in_loop):
        kinds = ["set", "set", "guarded", "local", "count", "own", *self.waits * 2]
        kinds += ["if", "if", "loop", "loop"] * bool(depth) + ["break", "continue"] * in_loop
        kind = "exit" if self.random.random() < 0.04 else self.random.choice(kinds)
        target, value = self.random.randrange(VARIABLES), self.expression(self.random.randint(1, 3), names)
        if kind == "if":
            return (kind, self.condition(names), *(self.statements(depth - 1, names, in_loop) for _ in range(2)))
        if kind == "loop":
            counter = next(self.counters)
            start, trips = self.expression(1, names), ("and.b32", self.expression(1, names), ("constant", 3))
            body = self.statements(depth - 1, [*names, counter], in_loop=True)
            return (kind, counter, start, trips, body, self.random.choice([None, target]))
        if kind in ("break", "continue", "exit"):
            return (kind, self.condition(names))
        if kind in ("guarded", "ballot"):
            return (kind, target, value, self.condition(names))
        return (kind, target, value, self.expression(1, names))


class Writer:
    """The parameters are the results, the table, the bins and the stride."""

    def __init__(self, generator):
        self.lines, self.numbers, self.threads = [], itertools.count(), math.prod(generator.block)
        self.emit("mov.u32 %x, %tid.z; mov.u32 %y, %ntid.y; mov.u32 %z, %tid.y; mad.lo.s32 %w, %x, %y, %z")
        self.emit("mov.u32 %y, %ntid.x; mov.u32 %z, %tid.x; mad.lo.s32 %thread, %w, %y, %z")
        self.emit(f"mov.u32 %x, %ctaid.x; mad.lo.s32 %global, %x, {self.threads}, %thread; cvt.u32.u64 %stride, %d3")
        self.emit(f"mad.wide.u32 %own, %global, {4 * VARIABLES}, %d0; mov.u32 %slots, slots; mov.u64 %depot, depot")
        self.emit("mad.lo.s32 %slot, %thread, 4, %slots; st.shared.u32 [%slot], 0; bar.sync 0")
        for index in range(LOCAL):
            self.emit(f"st.local.u32 [depot+{4 * index}], {index}")
        self.statements(generator.program, None)
        for index in range(VARIABLES):
            self.emit(
                f"ld.global.u32 %x, [%own+{4 * index}]; add.s32 %x, %x, %v{index}; st.global.u32 [%own+{4 * index}], %x"
            )
        count = next(self.numbers)
        declarations = f"""
            .reg .b32 %x, %y, %z, %w, %thread, %global, %stride, %slot, %slots, %v<200>, %t<{count + 1}>;
            .reg .b64 %own, %depot, %a<{count + 1}>; .reg .pred %c<{count + 1}>;
            .shared .align 4 .b32 slots[{self.threads}]; .local .align 4 .b32 depot[{LOCAL}];\n"""
        self.ptx = kernels.kernel(declarations + "\n".join(self.lines), params=4)

    def emit(self, text):
        self.lines.append(text if text.endswith(":") else text + ";")

    def expression(self, node):
        kind, n = node[0], next(self.numbers)
        if kind == "variable":
            return f"%v{node[1]}"
        if kind in ("constant", "leaf"):
            self.emit(f"mov.u32 %t{n}, {node[1] if kind == 'constant' else '%' + node[1].lstrip('%')}")
        elif kind == "wide":
            self.emit(f"mul.wide.{node[2]}32 %a{n}, {self.expression(node[1])}, {node[3]}; add.s64 %a{n}, %a{n}, 77")
            self.emit(f"shr.u64 %a{n}, %a{n}, 8; cvt.u32.u64 %t{n}, %a{n}")
        elif kind == "table":
            # Only lanes whose index is in range load, so the others' addresses may wrap.
            index, bias = self.expression(node[1]), (TABLE // 2 if node[2] == "s" else 0)
            self.emit(f"mul.wide.{node[2]}32 %a{n}, {index}, {4 * node[3]}; add.s64 %a{n}, %d1, %a{n}")
            self.emit(f"add.s32 %x, {index}, {bias // 4}; setp.lt.u32 %c{n}, %x, {TABLE // 4}; mov.u32 %t{n}, 9")
            self.emit(f"@%c{n} ld.global.u32 %t{n}, [%a{n}+{4 * bias}]")
        else:
            self.emit(f"{kind} %t{n}, {self.expression(node[1])}, {self.expression(node[2])}")
        return f"%t{n}"

    def condition(self, node):
        n = next(self.numbers)
        self.emit(f"setp.{node[0]}.{node[1]}32 %c{n}, {self.expression(node[2])}, {self.expression(node[3])}")
        return f"%c{n}"

    def statements(self, nodes, loop):
        for node in nodes:
            self.statement(node, loop)

    def statement(self, node, loop):
        kind, n = node[0], next(self.numbers)
        if kind == "if":
            self.emit(f"@!{self.condition(node[1])} bra else{n}")
            self.statements(node[2], loop)
            self.emit(f"bra end{n}; else{n}:")
            self.statements(node[3], loop)
            self.emit(f"end{n}:")
        elif kind == "loop":
            counter = f"%v{node[1]}"
            self.emit(f"mov.u32 {counter}, {self.expression(node[2])}")
            self.emit(f"add.s32 %t{n}, {counter}, {self.expression(node[3])}; top{n}:")
            self.emit(f"setp.eq.u32 %c{n}, {counter}, %t{n}; @%c{n} bra break{n}")
            self.statements(node[4], n)
            self.emit(f"continue{n}: add.s32 {counter}, {counter}, 1; bra top{n}; break{n}:")
            if node[5] is not None:
                self.emit(f"add.s32 %v{node[5]}, %v{node[5]}, {counter}")
        elif kind in ("break", "continue", "exit"):
            self.emit(f"@{self.condition(node[1])} {'exit' if kind == 'exit' else f'bra {kind}{loop}'}")
        else:
            self.assignment(kind, n, f"%v{node[1]}", self.expression(node[2]), node)

    def assignment(self, kind, n, target, value, node):
        other = self.condition(node[3]) if kind in ("guarded", "ballot") else self.expression(node[3])
        local = f"and.b32 %x, {{}}, {LOCAL - 1}; mad.wide.u32 %a{n}, %x, 4, %depot"
        self.emit({
            "set": f"mov.u32 {target}, {value}",
            "guarded": f"@{other} add.s32 {target}, {target}, {value}",
            "own": f"st.global.u32 [%own+{4 * node[1]}], {value}",
            "local": f"{local.format(other)}; st.local.u32 [%a{n}], {value}; "
                     f"{local.format(value)}; ld.local.u32 {target}, [%a{n}]",
            "count": f"and.b32 %x, {other}, {BINS - 1}; mad.wide.u32 %a{n}, %x, 4, %d2; "
                     f"atom.global.add.u32 %x, [%a{n}], {value}",
            "exchange": f"st.shared.u32 [%slot], {value}; barrier.sync 0; rem.u32 %x, {other}, {self.threads}; "
                        f"mad.lo.s32 %x, %x, 4, %slots; ld.shared.u32 {target}, [%x]; barrier.sync 0",
            "ballot": f"vote.sync.ballot.b32 {target}, {other}, -1",
            "sum": f"redux.sync.add.u32 {target}, {value}, -1",
        }[kind])  # fmt: skip


class Thread:
    """Runs as a generator that yields at each wait."""

    def __init__(self, generator, block, thread, memory, slots):
        width, height, _ = generator.block
        index = block * math.prod(generator.block) + thread
        self.leaves = {
            "%tid.x": thread % width, "%tid.y": thread // width % height, "%tid.z": thread // (width * height),
            "%laneid": thread % 32, "%ctaid.x": block, "%ntid.x": width,
            "thread": thread, "global": index, "stride": STRIDE,
        }  # fmt: skip
        self.own, self.table, self.bins = memory[0][index], memory[1], memory[2]
        self.slots, self.local, self.variables = slots, list(range(LOCAL)), {}
        self.steps = self.run(generator.program)

    def value(self, node):
        kind = node[0]
        if kind in ("constant", "leaf", "variable"):
            return node[1] if kind == "constant" else (self.leaves if kind == "leaf" else self.variables)[node[1]]
        a = self.value(node[1])
        if kind not in ("wide", "table"):
            return OPERATIONS[kind](a, self.value(node[2])) & MASK
        extended, bias = (signed(a), TABLE // 2) if node[2] == "s" else (a, 0)
        if kind == "wide":
            return (extended * node[3] + 77) >> 8 & MASK
        return self.table[extended * node[3] + bias] if (a + bias // 4) & MASK < TABLE // 4 else 9

    def holds(self, node):
        a, b = (signed(self.value(side)) if node[1] == "s" else self.value(side) for side in node[2:])
        return RELATIONS[node[0]](a, b)

    def run(self, program):
        if (yield from self.statements(program)) != "exit":
            self.own[:] = [(old + self.variables[index]) & MASK for index, old in enumerate(self.own)]

    def statements(self, nodes):
        for node in nodes:
            if leaving := (yield from self.statement(node)):
                return leaving

    def statement(self, node):
        kind, variables = node[0], self.variables
        if kind == "if":
            return (yield from self.statements(node[2] if self.holds(node[1]) else node[3]))
        if kind == "loop":
            variables[node[1]] = self.value(node[2])
            for _ in range(self.value(node[3])):
                if (leaving := (yield from self.statements(node[4]))) == "exit":
                    return leaving
                if leaving == "break":
                    break
                variables[node[1]] = (variables[node[1]] + 1) & MASK
            if node[5] is not None:
                variables[node[5]] = (variables[node[5]] + variables[node[1]]) & MASK
            return None
        if kind in ("break", "continue", "exit"):
            return kind if self.holds(node[1]) else None
        target, value = node[1], self.value(node[2])
        other = self.holds(node[3]) if kind in ("guarded", "ballot") else self.value(node[3])
        if kind == "own":
            self.own[target] = value
        elif kind == "count":
            self.bins[other % BINS] = (self.bins[other % BINS] + value) & MASK
        elif kind == "local":
            self.local[other % LOCAL] = value
            variables[target] = self.local[value % LOCAL]
        elif kind == "exchange":
            self.slots[self.leaves["thread"]] = value
            yield 0
            variables[target] = self.slots[other % len(self.slots)]
            yield 0
        elif kind in ("ballot", "sum"):
            variables[target] = yield (other << self.leaves["%laneid"] if kind == "ballot" else value)
        else:
            variables[target] = value if kind == "set" else (variables[target] + value * other) & MASK
        return None


def inputs(generator):
    table = np.random.RandomState(1).randint(0, 100, 2 * TABLE).astype("u4")
    return np.zeros((generator.grid * math.prod(generator.block), VARIABLES), "u4"), table, np.zeros(BINS, "u4")


def evaluate(generator):
    """All threads that have not exited meet at every wait. A warp's lanes get the sum of what they brought."""
    memory, size = [array.tolist() for array in inputs(generator)], math.prod(generator.block)
    for block in range(generator.grid):
        slots = [0] * size
        running = {thread: Thread(generator, block, thread, memory, slots) for thread in range(size)}
        sums = {}
        while running:
            answers, sums = sums, {}
            for number, thread in list(running.items()):
                try:
                    brought = thread.steps.send(answers.get(number // 32))
                    sums[number // 32] = (sums.get(number // 32, 0) + brought) & MASK
                except StopIteration:
                    del running[number]
    return memory
