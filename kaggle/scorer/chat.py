"""The one place that calls the Kaggle Benchmarks SDK's models."""

from typing import Any

import kaggle_benchmarks as kbench

from .running import Ask


def in_fresh_chats(llm: Any) -> Ask:
    """History builds up within a chat, which would make each row harder than the last."""

    cap_name = "max_output_tokens" if "GenAI" in type(llm).__name__ else "max_completion_tokens"

    def ask(name: str, prompt: str, cap: int) -> tuple[str, int]:
        with kbench.chats.new(name) as chat:
            reply = llm.prompt(prompt, extra_api_params={cap_name: cap})
            return str(reply or ""), chat.usage.output_tokens or 0

    return ask
