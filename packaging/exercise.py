"""Give the `soulsieve` on the PATH typical work, from which a profile-guided build learns what is hot."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Real packages are mostly harmless prose and code, so this checkout's own are given most often.
ORDINARY = ["docs", "benches", "integrations", "tests/python", "cli/src/export/html", "corpus/conversations"]
PACKAGES = ["corpus/registry", "corpus/labelled/development.jsonl", "corpus/labelled/scripts-development.jsonl"]
ROUNDS = 10


def soulsieve(*arguments: str) -> None:
    run = subprocess.run(["soulsieve", *arguments, "--json", "--no-config"], cwd=ROOT, stdout=subprocess.DEVNULL)
    if not 0 <= run.returncode <= 2:
        raise SystemExit(f"soulsieve crashed on {arguments}")


def main() -> None:
    for packages in PACKAGES:
        soulsieve("bulk", packages, "--no-file-reuse")
    for folder in ORDINARY * ROUNDS:
        soulsieve("scan", folder, "--kind", "workspace")


if __name__ == "__main__":
    main()
