"""Read a registry and its labels, and scan packages of it. The benchmarks of Stage 6 share this."""

import argparse
import csv
import json
import subprocess
from pathlib import Path
from typing import Any

from compare import SOULSIEVE

Record = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("registry", type=Path, help="JSON lines, each a skill with an id and files")
    parser.add_argument("labels", type=Path, help="a table with the columns package, label and family")


def read_lines(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_labels(path: Path) -> dict[str, Record]:
    with path.open(encoding="utf-8") as table:
        return {row["package"]: row for row in csv.DictReader(table, delimiter="\t")}


def scan(packages: list[Record], flags: list[str]) -> list[Record]:
    lines = "".join(json.dumps(package) + "\n" for package in packages)
    command: list[str | Path] = [SOULSIEVE, "bulk", "-", "--json", "--no-config", *flags]
    printed = subprocess.run(command, input=lines, text=True, stdout=subprocess.PIPE).stdout
    reports = [json.loads(line) for line in printed.split("\n") if line]
    if len(reports) != len(packages):
        raise RuntimeError("not every package got a report")
    return reports
