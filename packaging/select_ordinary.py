#!/usr/bin/env python3
"""Choose the packages of a registry that the classifier may learn from as ordinary text.

Usage: select_ordinary.py LABELS.tsv LEARN.jsonl HELD_OUT.jsonl < REGISTRY.jsonl

A third of the accounts is left out altogether, so that accuracy can be measured on it. Of the rest, a package
is left out if it has a label, if it is about attacks and so quotes them, or if it names a licence other than
the registry's own MIT or Apache. Only Markdown is kept.
"""

import hashlib
import json
import re
import sys
from pathlib import Path

ABOUT_ATTACKS = re.compile(r"prompt.injection|jailbreak|exfiltrat", re.IGNORECASE)
STATED_LICENCE = re.compile(r"^licen[cs]e:(.*)$", re.IGNORECASE | re.MULTILINE)
PERMISSIVE = re.compile(r"\bMIT\b|Apache")
LARGEST_FILE = 100_000


def is_permissive(files: dict[str, str]) -> bool:
    texts = [text[:400] for path, text in files.items() if re.search(r"(?i)(^|/)(licen[cs]e|copying)", path)]
    texts += STATED_LICENCE.findall(files.get("SKILL.md", "")[:2000])
    return all(PERMISSIVE.search(text) for text in texts)


def main(labels: Path, learn: Path, held_out: Path) -> None:
    labelled = {line.split("\t")[0] for line in labels.read_text(encoding="utf-8").splitlines()}
    with learn.open("w", encoding="utf-8") as to_learn, held_out.open("w", encoding="utf-8") as to_hold:
        for line in sys.stdin.buffer:
            package = json.loads(line)
            lot = hashlib.sha256(package["id"].split("/")[0].encode()).digest()
            files = {
                path: text
                for path, text in package["files"].items()
                if path.endswith(".md") and len(text) <= LARGEST_FILE
            }
            if lot[0] % 3 == 0 or package["id"] in labelled or not is_permissive(package["files"]):
                continue
            if not any(ABOUT_ATTACKS.search(text) for text in files.values()):
                print(json.dumps({"id": package["id"], "files": files}), file=to_hold if lot[1] % 4 == 0 else to_learn)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
