"""The `%%cuda` magic and the API's results, in a notebook that is really executed."""

import html

import nbformat
import pytest
from nbclient import NotebookClient

PROGRAM = """#include <stdio.h>
#include <stdlib.h>
#include "greeting.h"
__global__ void store(int* values, long index) { values[index] = 1; }
int main(int count, char** arguments) {
    int* values;
    cudaMalloc(&values, 16);
    store<<<1, 1>>>(values, atol(arguments[1]));
    cudaDeviceSynchronize();
    cudaFree(values);
    printf("%s %s\\n", GREETING, arguments[count - 1]);
}
"""
CELLS = {
    "load": "%load_ext warpglass",
    "run": f"%%cuda -- 0 'two words; $HOME'\n{PROGRAM}",
    "fault": f"%%cuda run -- {1 << 44}\n{PROGRAM}",
    "status": "print(_exit_code)",
    "check": f"%%cuda check -- 4\n{PROGRAM}",
    "profile": f"%%cuda profile -- 0\n{PROGRAM}",
    "broken": "%%cuda\nint main() {\n  oops;\n}",
    "api": """import warpglass as wg
gpu = wg.Device()
module = gpu.compile("__global__ void poke(int* values, long index) { values[index] = 1; }")
with gpu.profile() as profiled:
    module.poke[1, 1](gpu.zeros(4, "i4"), 0)
profiled""",
    "api check": """with gpu.check(raises=False) as checked:
    module.poke[1, 1](gpu.zeros(4, "i4"), 4)
checked""",
    "api fault": "module.poke[1, 1](None, 0)\ngpu.synchronize()",
    "api reset": "gpu.reset()\nprint(gpu.array([7])[0])",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    (folder / "greeting.h").write_text('#define GREETING "hello"\n')
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in CELLS.values()])
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
            patch.setenv(variable, str(folder / "jupyter"))
        client = NotebookClient(notebook, timeout=300, allow_errors=True, resources={"metadata": {"path": folder}})
        client.execute()
    return {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True)}


def text(outputs, stream):
    return "".join(output.text for output in outputs if output.get("name") == stream)


def page(outputs):
    (data,) = (output.data for output in outputs if "data" in output)
    return html.unescape(data["text/html"])


def test_a_cell_runs_with_its_arguments_and_the_notebooks_headers(outputs):
    assert text(outputs["run"], "stdout") == "hello two words; $HOME\n"
    assert text(outputs["run"], "stderr") == ""


def test_a_fault_names_the_cells_own_line(outputs):
    assert "warpglass: cell.cu:5: in kernel store" in text(outputs["fault"], "stderr")
    assert text(outputs["status"], "stdout") == "1\n"


def test_a_compiler_error_names_the_cells_own_line(outputs):
    assert 'cell.cu(3): error: identifier "oops"' in text(outputs["broken"], "stderr")


def test_reports_are_drawn_in_the_cell(outputs):
    assert "out-of-bounds" in page(outputs["check"])
    assert "cell.cu:5" in page(outputs["check"])
    assert "store" in page(outputs["profile"])
    assert text(outputs["profile"], "stdout") == "hello 0\n"


def test_the_apis_results_draw_themselves(outputs):
    assert "poke" in page(outputs["api"])
    assert "out-of-bounds" in page(outputs["api check"])


def test_only_the_apis_fault_raises_and_the_notebook_lives_on(outputs):
    errors = {name: output.ename for name in CELLS for output in outputs[name] if output.output_type == "error"}
    assert errors == {"api fault": "CudaError"}
    assert text(outputs["api reset"], "stdout") == "7\n"
