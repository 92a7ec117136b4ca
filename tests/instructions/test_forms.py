"""Every instruction form gives what a real GPU gave."""

import numpy as np
import pytest
from instructions import answers, kernels, sweeps
from instructions.virtual import Virtual

BATCHES = list(kernels.batches())
# Collectives need a whole warp, and fusion is decided before shapes are.
SCALAR_BATCHES = [batch for batch in BATCHES if batch.chapter not in ("warp", "fusion")]
APPROXIMATE_BATCHES = [batch for batch in BATCHES if batch.chapter == "approximate"]


@pytest.fixture(scope="module")
def gpu():
    return Virtual()


@pytest.fixture
def exact_approx(monkeypatch):
    monkeypatch.setenv("WARPGLASS_EXACT_APPROX", "1")


def name_of(batch):
    return batch.name


def differing(results):
    expected = answers.recorded()["forms"]
    exact = {form: rows for form, rows in results.items() if not form.startswith("tanh")}
    return [form for form, rows in exact.items() if answers.digest(form, rows) != expected[form]]


@pytest.mark.parametrize("batch", BATCHES, ids=name_of)
def test_operands_that_differ_between_lanes(gpu, exact_approx, batch):
    assert differing(batch.run(gpu)) == []


@pytest.mark.parametrize("batch", SCALAR_BATCHES, ids=name_of)
def test_operands_that_a_warp_shares(gpu, exact_approx, batch):
    assert differing(batch.run(gpu, uniform=True)) == []


@pytest.mark.parametrize("name", sweeps.BINADES)
def test_every_entry_of_the_special_function_unit(gpu, exact_approx, name):
    assert answers.digest(name, [sweeps.run(gpu, name)]) == answers.recorded()["sweeps"][name]


def allowed_steps(form):
    """How many representable numbers may lie between our answer and the hardware's."""
    if "f16" in form:
        return 1
    if ".ftz.f64" in form:
        return 1 << 32  # only the high word is computed
    if form.startswith("tanh"):
        return 1 << 8  # the manual allows 1 << 12
    return 0 if form.startswith(("sin", "cos", "lg2")) else 3


@pytest.mark.parametrize("batch", APPROXIMATE_BATCHES, ids=name_of)
def test_fast_approximations_are_close_and_do_not_depend_on_shape(gpu, batch):
    vectors, scalars = batch.run(gpu), batch.run(gpu, uniform=True)
    with np.load(answers.APPROXIMATIONS) as expected:
        for form, (row,) in vectors.items():
            element = "u2" if "f16" in form else row.dtype
            ours, theirs = row.view(element), expected[form].view(element)
            assert (np.maximum(ours, theirs) - np.minimum(ours, theirs)).max() <= allowed_steps(form), form
            assert np.array_equal(row, scalars[form][0]), form
