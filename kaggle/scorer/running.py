"""Puts a task's rows to a model, and sums up the scores."""

import json
import math
import time
from collections.abc import Callable
from typing import Any

from .scoring import grade

# Takes a chat's name and a prompt, and gives the reply.
Ask = Callable[[str, str], str]

TRANSIENT_STATUSES = {408, 409, 429, 500, 502, 503, 504, 529}
RETRY_WAITS = [1, 4, 16]


def is_transient(error: Exception) -> bool:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    names = " ".join(kind.__name__ for kind in type(error).__mro__)
    return status in TRANSIENT_STATUSES or "Connect" in names or "Timeout" in names


def reply_to(ask: Ask, row_id: str, prompt: str) -> str:
    """A failed call or an empty reply is no score: it is tried again, and then errors the run."""
    cause = ""
    for wait in [0, *RETRY_WAITS]:
        time.sleep(wait)
        try:
            reply = ask(row_id, prompt)
        except Exception as error:
            if not is_transient(error):
                raise
            cause = str(error)
        else:
            if reply.strip():
                return reply
            cause = "the reply was empty"
    raise RuntimeError(f"No reply to row {row_id} in {1 + len(RETRY_WAITS)} tries: {cause}")


def score_rows(ask: Ask, rows: list[str], prompts: list[str]) -> list[tuple[str, float]]:
    """Each row's cluster and score. Rows and prompts come as JSON."""
    scores = []
    for text, prompt in zip(rows, prompts, strict=True):
        row: dict[str, Any] = json.loads(text)
        reply = reply_to(ask, row["metadata"]["id"], json.loads(prompt))
        scores.append((row["cluster"], grade(reply, row["key"]).score))
    return scores


def mean_score(scores: list[tuple[str, float]]) -> float:
    return math.fsum(score for _, score in scores) / len(scores)


def with_interval(scores: list[tuple[str, float]], t: float) -> tuple[float, float]:
    """The mean, and the longer side of its clustered 95% interval: Kaggle shows one width."""
    mean, rows = mean_score(scores), len(scores)
    residuals: dict[str, float] = {}
    for cluster, score in scores:
        residuals[cluster] = residuals.get(cluster, 0.0) + (score - mean) / rows
    clusters = len(residuals)
    half = t * math.sqrt(sum(r * r for r in residuals.values()) * clusters / (clusters - 1))
    unseen_rows, unseen_clusters = (1 - math.pow(0.025, 1 / n) for n in (rows, clusters))
    low = min(mean - half, mean * (1 - unseen_rows), 1 - unseen_clusters)
    high = max(mean + half, mean + (1 - mean) * unseen_rows, unseen_clusters)
    return mean, max(mean - max(low, 0.0), min(high, 1.0) - mean)
