"""Puts task files through the checks that `kaggle b t push` makes before it connects."""

import ast
import json
import sys
from pathlib import Path

from kaggle.api.kaggle_api_extended import KaggleApi

for name in sys.argv[1:]:
    path = Path(name)
    source = path.read_text(encoding="ascii")
    KaggleApi._validate_task_in_file(path.stem, name, source)
    assert KaggleApi._slugify_task(path.stem) == path.stem
    notebook = KaggleApi._convert_py_to_notebook(source)
    cells = ["".join(cell["source"]) for cell in json.loads(notebook)["cells"]]
    # The notebook must be the same program as the file.
    assert ast.dump(ast.parse("\n".join(cells))) == ast.dump(ast.parse(source))
    print("accepted", path.stem, len(cells), len(notebook) < 1_000_000)
