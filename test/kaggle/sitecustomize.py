"""Loaded into every Python process of the tests: refuses other hosts, and cuts waits short."""

import gc
import sys
import time


def refuse_other_hosts(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in (
        None,
        "localhost",
        "127.0.0.1",
        "::1",
    ):
        raise PermissionError(f"Tests may not reach {arguments[0]}")


sys.addaudithook(refuse_other_hosts)

# The SDK makes many lasting objects as it loads, which the collector would go through many times.
gc.set_threshold(100_000)

real_sleep = time.sleep
time.sleep = lambda seconds: real_sleep(min(seconds, 0.05))
