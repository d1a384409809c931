"""Runs many task files, each in a process of its own, but loads the SDK's dependencies only once.

Standard input is a JSON list of runs, each with its file, folder and variables.
It prints their exit codes.
"""

import gc
import json
import os
import runpy
import sys

import kaggle_benchmarks  # noqa: F401

# Each task would otherwise load the client again, and compile the scorer's patterns.
import openai.resources  # noqa: F401
import scorer.scoring  # noqa: F401


def run(task):
    os.chdir(task["folder"])
    os.environ.update(task["env"])
    # The SDK reads its variables as it loads, so it is loaded again.
    for name in [name for name in sys.modules if name.startswith("kaggle_benchmarks")]:
        del sys.modules[name]
    os.dup2(2, 1)
    runpy.run_path(task["file"], run_name="__main__")


# A child that collects garbage would copy all of this memory.
gc.freeze()
codes = []
for task in json.load(sys.stdin):
    child = os.fork()
    if child == 0:
        run(task)
        os._exit(0)
    codes.append(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
print(json.dumps(codes))
