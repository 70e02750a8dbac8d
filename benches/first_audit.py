#!/usr/bin/env python3
"""Times a cold process up to its first sorted audit, beside md5sum of the same registry.

The project folder needs a facts.json that names its registry and its largest primary asset. The
answer is checked against that before anything is timed. Linux only, for the memory figure.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path


def measure(command: list[str]) -> tuple[float, float]:
    """Runs a command, and returns its seconds and its peak resident MiB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of cookscope")
    parser.add_argument("project", type=Path)
    parser.add_argument("--runs", type=int, default=9)
    args = parser.parse_args()

    facts = json.loads((args.project / "facts.json").read_text())
    audit = [args.binary, "audit", str(args.project), "--type", "Item", "--sort", "disk_bytes"]
    audit += ["--limit", "10"]
    commands = {
        "md5sum": ["md5sum", str(args.project / facts["registry"])],
        "audit, recorded": audit,
        "audit, computed": [*audit, "--management", "computed"],
    }
    for name, command in list(commands.items())[1:]:
        first = json.loads(subprocess.check_output([*command, "--format", "json"]))[0]
        if {key: first[key] for key in facts["largest"]} != facts["largest"]:
            sys.exit(f"{name}: got {first}, but facts.json says {facts['largest']}")

    # The commands take turns, so that a change in the machine's load touches them alike.
    rounds = [[measure(command) for command in commands.values()] for _ in range(args.runs)]
    yardstick = statistics.median(results[0][0] for results in rounds)
    for name, results in zip(commands, zip(*rounds, strict=True), strict=True):
        seconds = statistics.median(seconds for seconds, _ in results)
        peak = max(memory for _, memory in results)
        print(f"{name:16} {seconds:6.3f} s  {seconds / yardstick:5.2f} x md5sum  {peak:5.0f} MiB")


if __name__ == "__main__":
    main()
