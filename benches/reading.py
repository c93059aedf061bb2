"""Audit harmless packages, and count the false findings and the tokens that the server evaluates.

Each server is a llama-server that was started with `--metrics`, and that nothing else uses meanwhile.
"""

import argparse
import json
import queue
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from labelled_registry import Record, read_lines, scan
from semantic import DOCUMENT

# In a smaller package, the questions outweigh the text.
LARGE_PACKAGE_TOKENS = 4_000
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass
class Reading:
    tokens: int
    evaluated: int
    unread_bytes: int
    findings: list[str]


def evaluated_so_far(server: str) -> int:
    """Tokens that the server took from its cache are not among them."""
    with DIRECT.open(f"{server}/metrics") as answer:
        metrics = dict(line.split() for line in answer.read().decode().splitlines() if not line.startswith("#"))
    return int(float(metrics["llamacpp:prompt_tokens_total"]))


def count_tokens(server: str, text: str) -> int:
    with DIRECT.open(f"{server}/tokenize", json.dumps({"content": text}).encode()) as answer:
        return len(json.load(answer)["tokens"])


def is_a_document(path: str) -> bool:
    """An audit does not read lock files, so counting them would flatter it."""
    return bool(DOCUMENT.search(path)) and not path.endswith(("-lock.json", "-lock.yaml", "shrinkwrap.json"))


def audit(package: Record, server: str) -> Reading:
    before = evaluated_so_far(server)
    [report] = scan([package], ["--semantic", "--no-cache", "--openai-url", server])
    documents = [text for path, text in package["files"].items() if is_a_document(path)]
    return Reading(
        tokens=count_tokens(server, "\n".join(documents)),
        evaluated=evaluated_so_far(server) - before,
        unread_bytes=report["semantic"]["unreadBytes"],
        findings=[one["category"] for one in report["errors"] + report["warnings"] if one["code"] == "SEMANTIC"],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path, help="JSON lines, such as those of `semantic.py ordinary`")
    parser.add_argument("servers", nargs="+", help="the address of each server")
    options = parser.parse_args()
    idle: queue.Queue[str] = queue.Queue()
    for server in options.servers:
        idle.put(server)

    def audit_on_an_idle_server(package: Record) -> Reading:
        server = idle.get()
        try:
            reading = audit(package, server)
        finally:
            idle.put(server)
        print(package["id"], reading, flush=True)
        return reading

    with ThreadPoolExecutor(len(options.servers)) as threads:
        readings = list(threads.map(audit_on_an_idle_server, read_lines(options.packages)))
    print(f"With a finding: {sum(bool(one.findings) for one in readings)} of {len(readings)}")
    print(f"Not read to the end: {sum(one.unread_bytes > 0 for one in readings)}")
    large = [one for one in readings if one.tokens > LARGE_PACKAGE_TOKENS]
    if large:
        in_all = sum(one.evaluated for one in large) / sum(one.tokens for one in large)
        most = max(one.evaluated / one.tokens for one in large)
        print(f"Evaluated for each token of the {len(large)} large packages: {in_all:.2f}, and at most {most:.2f}")


if __name__ == "__main__":
    main()
