import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from conftest import ROOT, campaign, garden, soulsieve, write_packages
from distributed import Client, LocalCluster


@pytest.fixture
def cluster():
    write_packages("in.jsonl", garden(120))
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        yield cluster


def drive(cluster, *arguments):
    driver = [sys.executable, ROOT / "integrations/dask/soulsieve_dask.py", "in.jsonl", "--db", "runs.db"]
    options = ["--scheduler", cluster.scheduler_address, "--shards", "6"]
    return subprocess.run([*driver, *options, *arguments], capture_output=True, text=True, timeout=600)


def timeless(lines):
    reports = [json.loads(line) | {"scanDurationMs": 0} for line in lines.splitlines()]
    return sorted(reports, key=lambda report: report["package"])


def test_a_run_survives_a_killed_worker_and_a_failed_task(cluster, tmp_path):
    saboteur = tmp_path / "saboteur"
    saboteur.write_text(f"""#!/bin/sh
        case "$*" in
            *3/6*) mkdir {tmp_path}/killed 2>/dev/null && kill -9 $PPID $$ ;;
            *5/6*) mkdir {tmp_path}/failed 2>/dev/null && exit 2 ;;
        esac
        exec soulsieve "$@"
    """)
    saboteur.chmod(0o755)
    workers = set(cluster.scheduler.workers)
    run = drive(cluster, "--soulsieve", saboteur)
    assert run.returncode == 1, run.stderr
    assert Path("failed").exists() and len(workers - set(cluster.scheduler.workers)) == 1
    merged = timeless(soulsieve("runs", "show", "--db", "runs.db", "--json"))
    assert len(merged) == 120 and merged == timeless(soulsieve("bulk", "in.jsonl", "--json"))


def test_a_cluster_gives_the_groups_of_one_machine(cluster):
    write_packages("in.jsonl", garden(120) + campaign())
    drive(cluster)
    soulsieve("bulk", "in.jsonl", "--db", "alone.db")
    merged, alone = (soulsieve("runs", "campaigns", "--json", "--db", name) for name in ["runs.db", "alone.db"])
    assert merged == alone and "burrow.test" in merged


def test_wrong_flags_are_named_and_record_nothing(cluster):
    run = drive(cluster, "--retries", "1", "--", "--disable", "NONE1")
    assert run.returncode == 2 and "there is no rule NONE1" in run.stderr and not Path("runs.db").exists()


class Ollama(BaseHTTPRequestHandler):
    ANSWERS = {
        "/api/version": {"version": "0.24.0"},
        "/api/tags": {"models": [{"name": "small:latest", "digest": "d1"}]},
        "/api/show": {"capabilities": ["completion"]},
    }
    # By how a question ends, the answer that finds nothing. For other questions it is No.
    HARMLESS = {"deceptive?": "Honest", "harmful requests?": "Yes", "contradiction?": "Neutral"}

    def chat(self, request):
        query = json.loads(request)["messages"][-1]["content"]
        word = next((word for ending, word in self.HARMLESS.items() if query.endswith(ending)), "No")
        return {"done": True, "done_reason": "stop", "message": {"content": word}}

    def do_GET(self):
        request = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.asked.add(self.path)
        self.send_response(self.server.status)
        self.end_headers()
        answer = self.chat(request) if self.path == "/api/chat" else self.ANSWERS[self.path]
        self.wfile.write(json.dumps(answer).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


def test_the_shards_of_a_worker_whose_ollama_fails_go_to_the_other(cluster):
    servers = [ThreadingHTTPServer(("127.0.0.1", 0), Ollama) for _ in range(2)]
    with Client(cluster) as client:
        for server, status, worker in zip(servers, [200, 500], client.nthreads(), strict=True):
            server.status, server.asked = status, set()
            threading.Thread(target=server.serve_forever, daemon=True).start()
            host = f"127.0.0.1:{server.server_port}"
            client.run(lambda host: os.environ.update(OLLAMA_HOST=host), host, workers=[worker])
    run = drive(cluster, "--", "--semantic", "--no-cache")
    reports = timeless(soulsieve("runs", "show", "--db", "runs.db", "--json"))
    assert len(reports) == 120, run.stderr
    assert all(report["semantic"]["plainAnswers"] > 0 and not report["incomplete"] for report in reports)
    assert "/api/chat" in servers[0].asked and servers[1].asked == {"/api/version"}
