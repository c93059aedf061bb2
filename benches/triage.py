"""Measure how often `--triage` ranks a true finding above a false one.

A finding counts as true in a package that is labelled malicious or risky, and as false in a harmless one. Each
package gives its gravest finding. Flags that this script does not know, such as the model's, go to soulsieve.
"""

import argparse
import csv
import json
import os
import random
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

Record = dict[str, Any]

SOULSIEVE = Path(os.environ.get("SOULSIEVE", Path(__file__).resolve().parents[1] / "target/release/soulsieve"))
SEED = 36
OF_EACH_KIND = 30
# One campaign holds nine in ten of the malicious packages, and must not decide the figure.
MOST_OF_ONE_FAMILY = 6
# A CPU takes a minute for this many bytes. The question was worded on the packages that have more.
MOST_BYTES = 10_000


def security_findings(skills: list[Record], flags: list[str]) -> dict[str, list[Record]]:
    """Those of each package that has any, the gravest first."""
    lines = "".join(json.dumps(skill) + "\n" for skill in skills)
    command: list[str | Path] = [SOULSIEVE, "bulk", "-", "--json", "--no-config", *flags]
    printed = subprocess.run(command, input=lines, text=True, stdout=subprocess.PIPE).stdout
    reports = [json.loads(line) for line in printed.split("\n") if line]
    if len(reports) != len(skills):
        raise RuntimeError("not every package got a report")
    found = {
        report["package"]: [one for one in report["errors"] + report["warnings"] if "confidence" in one]
        for report in reports
    }
    return {package: findings for package, findings in found.items() if findings}


def choose(skills: list[Record], labels: dict[str, Record]) -> list[Record]:
    found = security_findings(skills, [])
    random.Random(SEED).shuffle(skills)
    taken: Counter[str | bool] = Counter()
    chosen = []
    for skill in (skill for skill in skills if skill["id"] in found):
        paths = {finding.get("file") for finding in found[skill["id"]]}
        size = sum(len(skill["files"].get(path, "")) for path in paths)
        family, is_true = labels[skill["id"]]["family"], labels[skill["id"]]["label"] != "harmless"
        has_room = taken[is_true] < OF_EACH_KIND and (not is_true or taken[family] < MOST_OF_ONE_FAMILY)
        if has_room and size <= MOST_BYTES:
            taken.update([family, is_true])
            chosen.append(skill)
    return chosen


def share_in_order(true: list[Any], false: list[Any]) -> float:
    """A tie counts half."""
    return float(sum((high > low) + (high == low) / 2 for high in true for low in false)) / (len(true) * len(false))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry", type=Path, help="JSON lines, each a skill with an id and files")
    parser.add_argument("labels", type=Path, help="a table with the columns package, label and family")
    options, flags = parser.parse_known_args()
    with options.labels.open(encoding="utf-8") as table:
        labels = {row["package"]: row for row in csv.DictReader(table, delimiter="\t")}
    with options.registry.open(encoding="utf-8") as lines:
        skills = [skill for skill in map(json.loads, lines) if skill["id"] in labels]

    found = security_findings(choose(skills, labels), ["--triage", *flags])
    true = [findings[0] for package, findings in found.items() if labels[package]["label"] != "harmless"]
    false = [findings[0] for package, findings in found.items() if labels[package]["label"] == "harmless"]
    print(f"{len(true)} true and {len(false)} false findings")
    by_model = [[finding["triage"] for finding in side] for side in (true, false)]
    by_rules = [[finding["severity"] == "error" for finding in side] for side in (true, false)]
    print(f"In order by the model: {share_in_order(*by_model):.0%}")
    print(f"In order by severity alone: {share_in_order(*by_rules):.0%}")


if __name__ == "__main__":
    main()
