"""Grades a JSON list of cases from standard input with the Python scorer."""

import json
import sys

from scorer.scoring import grade_distraction, grade_geometry, grade_tracking


def grade(reply, key, cut_off):
    if "point" in key.get("queries", [{}])[0]:
        return grade_tracking(reply, key["queries"], cut_off)
    if "queries" in key:
        return grade_geometry(reply, key["queries"], cut_off)
    return grade_distraction(reply, key, cut_off)


cases = json.loads(sys.stdin.buffer.read())
grades = [grade(case["reply"], case["key"], case.get("finishReason") == "length") for case in cases]
json.dump([each._asdict() for each in grades], sys.stdout)
