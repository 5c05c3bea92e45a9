"""Fail unless each notebook is valid as written, was run by Assay, and has no cell that failed."""

import json
import sys
import warnings
from pathlib import Path

import nbformat

warnings.simplefilter("error")  # nbformat only warns of missing and repeated cell ids
assert sys.argv[1:], "no notebooks"
for path in sys.argv[1:]:
    notebook = json.loads(Path(path).read_text(encoding="utf-8"))
    nbformat.validate(notebook)
    assert notebook["metadata"]["kernelspec"]["name"] == "assay", path
    assert notebook["metadata"]["language_info"]["name"] == "starlark", path
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code" and cell["source"]]
    outputs = [output for cell in cells for output in cell["outputs"]]
    assert outputs and all(cell["execution_count"] for cell in cells), f"{path} was not run"
    assert all(output["output_type"] != "error" for output in outputs), f"a cell of {path} failed"
