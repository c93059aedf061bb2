"""Measure how often `--triage` ranks a true finding above a false one.

A finding counts as true in a package that is labelled malicious or risky, and as false in a harmless one. Each
package gives its gravest finding. Flags that this script does not know, such as the model's, go to soulsieve.
"""

import argparse
import random
from collections import Counter
from typing import Any

from labelled_registry import Record, add_arguments, read_labels, read_lines, scan

SEED = 36
OF_EACH_KIND = 30
# One campaign holds nine in ten of the malicious packages, and must not decide the figure.
MOST_OF_ONE_FAMILY = 6
# A CPU takes a minute for this many bytes. The question was worded on the packages that have more.
MOST_BYTES = 10_000


def security_findings(skills: list[Record], flags: list[str]) -> dict[str, list[Record]]:
    """Those of each package that has any, the gravest first."""
    found = {
        report["package"]: [one for one in report["errors"] + report["warnings"] if "confidence" in one]
        for report in scan(skills, flags)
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
    add_arguments(parser)
    options, flags = parser.parse_known_args()
    labels = read_labels(options.labels)
    skills = [skill for skill in read_lines(options.registry) if skill["id"] in labels]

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
