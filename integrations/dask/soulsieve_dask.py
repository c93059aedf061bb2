"""Scan a registry on a Dask cluster, one task for each shard, and merge the shards into one run.

Every worker needs soulsieve, and the input at the same path. For a semantic audit each worker uses
the Ollama server that its own OLLAMA_HOST names.
"""

import argparse
import json
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from distributed import Client, Future, as_completed, get_worker

# A model that could not be reached may answer on another worker. A spent budget stays spent.
NOT_AUDITED = """
    SELECT count(*) FROM results, json_each(report, '$.incomplete')
    WHERE json_extract(value, '$.message') LIKE 'not audited:%'
    AND json_extract(value, '$.message') NOT LIKE '%most suspicious packages'
"""


@dataclass(frozen=True)
class Job:
    soulsieve: str
    input: str
    shards: int
    flags: list[str]


@dataclass(frozen=True)
class Attempt:
    worker: str
    database: bytes | None
    """The shard's run, if it reached its end."""
    fault: str | None
    """Why another attempt may do better."""


def scan_shard(job: Job, index: int, avoid: list[str]) -> Attempt | None:
    """Runs on a worker. One that is to be avoided hands the shard back."""
    worker = get_worker()
    if worker.address in avoid:
        time.sleep(1)
        return None
    with tempfile.TemporaryDirectory(dir=worker.local_directory) as folder:
        path = Path(folder, "shard.db")
        shard = ["--shard", f"{index}/{job.shards}", "--db", str(path)]
        command = [job.soulsieve, "bulk", *shard, *job.flags, "--", job.input]
        try:
            scan = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        except OSError as error:
            return Attempt(worker.address, None, f"cannot run soulsieve: {error}")
        failure = Attempt(worker.address, None, scan.stderr.strip() or f"exit status {scan.returncode}")
        if scan.returncode not in (0, 1, 2) or not path.exists():
            return failure
        with closing(sqlite3.connect(path)) as database:
            if not database.execute("SELECT count(finished) FROM runs").fetchone()[0]:
                return failure
            is_audited = not database.execute(NOT_AUDITED).fetchone()[0]
        return Attempt(worker.address, path.read_bytes(), None if is_audited else "a package was not audited")


def scan_shards(client: Client, job: Job, retries: int, folder: Path) -> list[Path]:
    """Dask itself moves the tasks of a worker that dies. This retries the ones that fail."""
    pending = as_completed()
    tried: dict[Future[Attempt | None], tuple[int, list[str]]] = {}

    def submit(index: int, failed_on: list[str]) -> None:
        others = [worker for worker in client.nthreads() if worker not in failed_on]
        avoid = failed_on if others else []
        # A strict choice of workers would wait forever if they died. A loose one lets an idle worker steal the task.
        where = {"workers": others, "allow_other_workers": True} if avoid else {}
        future = client.submit(scan_shard, job, index, avoid, pure=False, retries=retries, **where)
        tried[future] = (index, failed_on)
        pending.add(future)

    paths = [folder / f"{index}.db" for index in range(1, job.shards + 1)]
    for index in range(1, job.shards + 1):
        submit(index, [])
    for future in pending:
        (index, failed_on), attempt = tried.pop(future), future.result()
        if attempt is None:
            submit(index, failed_on)
            continue
        if attempt.database is not None:
            paths[index - 1].write_bytes(attempt.database)
        print(f"shard {index}/{job.shards} on {attempt.worker}: {attempt.fault or 'done'}", file=sys.stderr)
        if attempt.fault and len(failed_on) < retries:
            submit(index, [*failed_on, attempt.worker])
        elif not paths[index - 1].exists():
            raise RuntimeError(f"shard {index}/{job.shards} failed: {attempt.fault}")
    return paths


def parse(arguments: list[str]) -> tuple[argparse.Namespace, Job]:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Flags after -- go to `soulsieve bulk`.")
    parser.add_argument("input", help="a folder tree or a .jsonl file")
    parser.add_argument("--scheduler", required=True, metavar="ADDRESS")
    parser.add_argument("--db", required=True, metavar="FILE", help="where the merged run is recorded")
    parser.add_argument("--shards", required=True, type=int, metavar="N", help="a few for each worker")
    parser.add_argument("--retries", default=3, type=int, metavar="N")
    parser.add_argument("--soulsieve", default="soulsieve", metavar="PROGRAM")
    end = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_args(arguments[:end])
    if options.shards < 1 or options.retries < 0:
        parser.error("--shards is at least 1, and --retries at least 0")
    return options, Job(options.soulsieve, str(Path(options.input).absolute()), options.shards, arguments[end + 1 :])


def main(arguments: list[str]) -> int:
    """Returns the exit status that `soulsieve bulk` would."""
    options, job = parse(arguments)
    runs, database = [job.soulsieve, "runs"], ["--db", options.db]
    try:
        with Client(options.scheduler) as client, tempfile.TemporaryDirectory() as folder:
            shards = scan_shards(client, job, options.retries, Path(folder))
            subprocess.run([*runs, "import", *database, *shards], check=True)
        subprocess.run([*runs, "show", *database], check=True)
        run = json.loads(subprocess.check_output([*runs, "list", "--json", *database]))[-1]
    except Exception as error:  # Python's own status for an exception, 1, would mean "findings".
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 1 if run["failed"] else 2 if run["incomplete"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
