#!/usr/bin/env python3
"""Times a cold process up to its first sorted audit, beside md5sum of the same registry.

The project folder needs a facts.json that names its registry and its largest primary asset. The
answer is checked against that before anything is timed. 
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from pathlib import Path

from timing import compare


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
    compare(commands, args.runs)


if __name__ == "__main__":
    main()
