#!/usr/bin/env python3
"""Times `cookscope ls` on a synthetic version 11 pak, beside `repak list`.

Both must list the paths that were written before anything is timed.
"""

from __future__ import annotations

import argparse
import hashlib
import multiprocessing
import random
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import compare

KINDS = ["Textures", "Meshes", "Materials", "Audio", "Blueprints"]
FILES_IN_FOLDER = 50


def string(text: str) -> bytes:
    return struct.pack("<i", len(text) + 1) + text.encode() + b"\0"


def folders(count: int) -> list[tuple[str, list[str]]]:
    """Folders and their files, shuffled, since a real index is not sorted."""
    dice, tree = random.Random(1), []
    for folder in range(count // FILES_IN_FOLDER):
        stems = [f"A_{dice.getrandbits(48):012x}_Asset" for _ in range(FILES_IN_FOLDER // 2)]
        path = f"Game/Content/Region{folder % 40}/Set{folder // 5}/{KINDS[folder % 5]}/"
        tree.append((path, [f"{stem}.{ending}" for stem in stems for ending in ("uasset", "uexp")]))
    dice.shuffle(tree)
    return tree


def write_pak(path: Path, count: int) -> None:
    content = b"cookscope" * 7
    record = struct.pack("<qqqI20sBI", 0, len(content), len(content), 0, hashlib.sha1(content).digest(), 0, 0)
    stored, tree = record + content, folders(count)
    entries, directory = bytearray(), bytearray(struct.pack("<i", len(tree)))
    for folder, names in tree:
        directory += string(folder) + struct.pack("<i", len(names))
        for name in names:
            directory += string(name) + struct.pack("<i", len(entries))
            entries += struct.pack("<III", 0b111 << 29, len(entries) // 12 * len(stored), len(content))

    def place(offset: int, part: bytes) -> bytes:
        return struct.pack("<qq", offset, len(part)) + hashlib.sha1(part).digest()

    data = stored * (len(entries) // 12)
    index = string("../../../") + struct.pack("<iQII", len(entries) // 12, 0, 0, 1)
    index += place(len(data), bytes(directory)) + struct.pack("<i", len(entries)) + entries + bytes(4)
    footer = bytes(17) + struct.pack("<II", 0x5A6F12E1, 11) + place(len(data) + len(directory), index)
    path.write_bytes(data + directory + index + footer + bytes(160))


def prepare(path: Path, count: int, commands: dict[str, list[str]]) -> None:
    write_pak(path, count)
    written = {folder + name for folder, names in folders(count) for name in names}
    for name, command in commands.items():
        lines = subprocess.check_output(command, text=True).splitlines()
        if {line.split()[-1].removeprefix("../../../") for line in lines} - {"Path"} != written:
            sys.exit(f"{name} does not list what was written")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of cookscope")
    parser.add_argument("repak", help="a release build of repak")
    parser.add_argument("--files", type=int, default=500_000)
    parser.add_argument("--runs", type=int, default=9)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        pak = Path(folder, "Game.pak")
        commands = {"repak list": [args.repak, "list", str(pak)], "cookscope ls": [args.binary, "ls", str(pak)]}
        # In a process of its own, since a child's peak memory starts at its parent's.
        preparing = multiprocessing.Process(target=prepare, args=(pak, args.files, commands))
        preparing.start()
        preparing.join()
        if preparing.exitcode:
            sys.exit(preparing.exitcode)
        compare(commands, args.runs)


if __name__ == "__main__":
    main()
