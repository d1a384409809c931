"""Puts a task's rows to a model, and sums up the scores."""

import json
import math
import time
from collections.abc import Callable
from typing import Any

# Takes a chat's name, a prompt and the output cap. Gives the reply, and the tokens that it took.
Ask = Callable[[str, str, int], tuple[str, int]]
# Takes a reply, its row's key, and whether it was cut off.
Scorer = Callable[[str, dict[str, Any], bool], float]

TRANSIENT_STATUSES = {408, 409, 429, 500, 502, 503, 504, 529}
RETRY_WAITS = [1, 4, 16]
CAP_SLACK = 2


def is_transient(error: Exception) -> bool:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    names = " ".join(kind.__name__ for kind in type(error).__mro__)
    return status in TRANSIENT_STATUSES or "Connect" in names or "Timeout" in names


def reply_to(ask: Ask, row_id: str, prompt: str, cap: int) -> tuple[str, bool] | None:
    """The reply, and whether it was cut off. A lasting outage or empty reply gives none."""
    cause = ""
    for wait in [0, *RETRY_WAITS]:
        time.sleep(wait)
        try:
            reply, tokens = ask(row_id, prompt, cap)
        except Exception as error:
            if not is_transient(error):
                raise
            cause = str(error)
        else:
            cut_off = abs(tokens - cap) <= CAP_SLACK
            if reply.strip() or cut_off:
                return reply, cut_off
            cause = "the reply was empty"
    print(f"Row {row_id} is left out. It got no reply in {1 + len(RETRY_WAITS)} tries: {cause}")
    return None


def score_rows(
    ask: Ask, score: Scorer, rows: list[str], prompts: list[str]
) -> list[tuple[str, float]]:
    """The cluster and score of each row that got a reply. Rows and prompts come as JSON."""
    scores = []
    for text, prompt in zip(rows, prompts, strict=True):
        row: dict[str, Any] = json.loads(text)
        if reply := reply_to(ask, row["metadata"]["id"], json.loads(prompt), row["cap"]):
            scores.append((row["cluster"], score(reply[0], row["key"], reply[1])))
    if 2 * len(scores) < len(rows):
        raise RuntimeError(f"Only {len(scores)} of {len(rows)} rows got a reply: too few to score.")
    return scores


def mean_score(scores: list[tuple[str, float]]) -> float:
    return math.fsum(score for _, score in scores) / len(scores)


def with_interval(scores: list[tuple[str, float]], t: dict[int, float]) -> tuple[float, float]:
    """The mean, and the longer side of its clustered 95% interval: Kaggle shows one width."""
    mean, rows = mean_score(scores), len(scores)
    residuals: dict[str, float] = {}
    for cluster, score in scores:
        residuals[cluster] = residuals.get(cluster, 0.0) + (score - mean) / rows
    clusters = len(residuals)
    if clusters < 3:
        return mean, max(mean, 1 - mean)
    half = t.get(clusters, max(t.values())) * math.sqrt(
        sum(r * r for r in residuals.values()) * clusters / (clusters - 1)
    )
    unseen_rows, unseen_clusters = (1 - math.pow(0.025, 1 / n) for n in (rows, clusters))
    low = min(mean - half, mean * (1 - unseen_rows), 1 - unseen_clusters)
    high = max(mean + half, mean + (1 - mean) * unseen_rows, unseen_clusters)
    return mean, max(mean - max(low, 0.0), min(high, 1.0) - mean)
