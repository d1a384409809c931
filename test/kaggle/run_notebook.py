"""Runs a task file as Kaggle does: as the notebook that its CLI makes of it."""

import sys
from pathlib import Path

import nbclient
import nbformat
from kaggle.api.kaggle_api_extended import KaggleApi

notebook = KaggleApi._convert_py_to_notebook(Path(sys.argv[1]).read_text(encoding="ascii"))
nbclient.execute(nbformat.reads(notebook, as_version=4))
