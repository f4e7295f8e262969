"""Run chapter 14, a regression by default, with its parameters cell set for classification."""

from pathlib import Path

import nbformat
import numpy as np
import openpyxl
import pandas as pd
from nbclient import NotebookClient

CHAPTER = Path(__file__).parents[2] / "chapters" / "14-your-own-data.ipynb"


def test_chapter_runs_classification_on_edge_cases(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.normal(size=60)
    labels = np.where(x > 0, "=1+1", "$a_$").astype(object)
    labels[x.argsort()[:7]], labels[x.argmax()] = "rare", None
    table = pd.DataFrame({"<b>x</b>": x, "nearly empty": [1] + [None] * 59, "$a_$": labels})
    table.to_csv(tmp_path / "input.csv", sep=";", decimal=",")

    notebook = nbformat.read(CHAPTER, as_version=4)
    (parameters_cell,) = [
        cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])
    ]
    parameters_cell.source += '\nFILE = NEW_FILE = "input.csv"\nTARGET, LEAVE_OUT = "$a_$", []'
    NotebookClient(notebook, resources={"metadata": {"path": str(tmp_path)}}).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    sheet = openpyxl.load_workbook(tmp_path / "results/predictions-1/predictions.xlsx").active
    predicted = np.array([cell.value for cell in sheet["A"][1:]])
    assert np.mean(predicted == labels) > 0.8
