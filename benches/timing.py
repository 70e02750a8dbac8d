"""Times commands side by side. Linux only, for the memory figure."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time


def measure(command: list[str]) -> tuple[float, float]:
    """Runs a command, and returns its seconds and its peak resident MiB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def compare(commands: dict[str, list[str]], runs: int) -> None:
    """Prints each command's median time, also as a share of the first one's, and its peak memory."""
    # The commands take turns, so that a change in the machine's load touches them alike.
    rounds = [[measure(command) for command in commands.values()] for _ in range(runs)]
    first, yardstick = next(iter(commands)), statistics.median(results[0][0] for results in rounds)
    for name, results in zip(commands, zip(*rounds, strict=True), strict=True):
        seconds = statistics.median(seconds for seconds, _ in results)
        peak = max(memory for _, memory in results)
        print(f"{name:20} {seconds:6.3f} s  {seconds / yardstick:5.2f} x {first}  {peak:5.0f} MiB")
