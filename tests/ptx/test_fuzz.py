"""Seeded mutation of sound inputs. WARPGLASS_TEST_FUZZ_ROUNDS and WARPGLASS_TEST_FUZZ_SEED vary the run."""

import os
import random
import re
from pathlib import Path

from warpglass.errors import PtxError, UnsupportedError
from warpglass.ptx import fatbin
from warpglass.ptx.link import link
from warpglass.ptx.object_files import fat_binaries as embedded

ROUNDS = int(os.environ.get("WARPGLASS_TEST_FUZZ_ROUNDS", "1500"))
SEED = int(os.environ.get("WARPGLASS_TEST_FUZZ_SEED", "1"))
GRAMMAR = (Path(__file__).parent / "grammar.ptx").read_text()
WORDS = re.findall(r"\s+|[.%$]?\w+|.", GRAMMAR)
ODDITIES = [
    "\0",
    "é",
    "²",
    "\udc80",
    "\ud800",
    '"',
    "/*",
    "\\",
    "9" * 5000,
    "-1",
    "0",
    "1e999",
    "<9999999999>",
    "{" * 99,
]
EXTREMES = [bytes(4), b"\xff" * 4, b"\xff" * 8, b"\x01", b"\x80", b"\x10", b"\xff\xff\xff\x7f"]


def mutated_text(generator):
    words = list(WORDS)
    for _ in range(generator.choice((1, 1, 2, 4))):
        start = generator.randrange(len(words))
        source = generator.randrange(len(WORDS))
        insertion = generator.choice([[], [generator.choice(ODDITIES)], [WORDS[source]], WORDS[source : source + 12]])
        words[start : start + generator.choice((0, 1, 1, 5))] = insertion
    text = "".join(words)
    return text[: generator.randrange(len(text))] if generator.random() < 0.05 else text


def mutated_bytes(generator, original):
    data = bytearray(original)
    for _ in range(generator.choice((1, 2, 8))):
        value = generator.choice([*EXTREMES, generator.randbytes(1)])
        start = generator.randrange(generator.choice((128, len(data))))
        data[start : start + len(value)] = value
    return bytes(data[: generator.randrange(len(data))] if generator.random() < 0.1 else data)


def read_whole(text):
    module = link([text])
    assert module.address_taken <= module.headers.keys()
    assert module.digest
    for name, header in module.headers.items():
        if header.defined:
            module.function(name)


def check_outcomes(read, inputs):
    """Each input is read, or refused with a position; and the mutations are neither all harmless nor all fatal."""
    refused = 0
    for item in inputs:
        try:
            read(item)
        except (PtxError, UnsupportedError) as error:
            assert isinstance(error, fatbin.NoPtxError) or re.search(r"(line|byte) \d+", str(error))
            refused += 1
    assert 0 < refused < ROUNDS


def test_ptx():
    generator = random.Random(SEED)
    check_outcomes(read_whole, (mutated_text(generator) for _ in range(ROUNDS)))


def test_fat_binaries(fat_binaries):
    generator = random.Random(SEED)
    inputs = (mutated_bytes(generator, generator.choice(list(fat_binaries.values()))) for _ in range(ROUNDS))
    check_outcomes(lambda data: read_whole(fatbin.best_ptx(data, generator.choice((75, 90)))), inputs)


def test_object_files(object_files):
    generator = random.Random(SEED)
    inputs = (mutated_bytes(generator, generator.choice(list(object_files.values()))) for _ in range(ROUNDS))
    check_outcomes(embedded, inputs)
