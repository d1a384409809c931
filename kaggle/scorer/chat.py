"""The one place that calls the Kaggle Benchmarks SDK's models."""

from typing import Any

import kaggle_benchmarks as kbench

from .running import Ask


def in_fresh_chats(llm: Any) -> Ask:
    """History builds up within a chat, which would make each row harder than the last."""

    def ask(name: str, prompt: str) -> str:
        with kbench.chats.new(name):
            return str(llm.prompt(prompt) or "")

    return ask
