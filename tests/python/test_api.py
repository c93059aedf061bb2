import asyncio
import json
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import ATTACK, HARMLESS, REGISTRY, SOULSIEVE, shared_text
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

KEY = "cs_scan_xxxxx"
TRIAL = {"task": "t", "metrics": {"profile_a": {"test_pass_rate": 0.5}, "profile_b": {"test_pass_rate": 0.9}}}


@pytest.fixture
def server():
    command = [SOULSIEVE, "serve", "--listen", "127.0.0.1:0", "--api-key", KEY]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        process.url = process.stdout.readline().split()[-1]
        yield process
        process.terminate()
    assert process.returncode == 0


def sample(language, url):
    page = shared_text("reference/upstream/soulscan-api.md")
    code, count = re.subn(r"https://[\w.]+", url, re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1])
    assert count == 1
    return code


def test_the_requests_of_soulscans_page_work_with_only_the_address_changed(server):
    report = json.loads(subprocess.check_output(["bash", "-c", sample("bash", server.url)]))
    assert (report["ok"], report["status"], report["grade"]) == (True, "pass", "Verified")
    printed = subprocess.check_output([sys.executable, "-c", sample("python", server.url)], text=True)
    assert printed == "Score: 100/100 (Verified)\n"


def test_64_connections_see_no_failure_and_flat_memory(server):
    body = json.dumps({"files": {"SOUL.md": f"{HARMLESS} " * 100 + ATTACK}})
    Path("post.lua").write_text(f'wrk.method = "POST"; wrk.headers["X-API-Key"] = "{KEY}"; wrk.body = [[{body}]]')
    command = [
        "wrk",
        "-t1",
        "-c64",
        "-d20s",
        "--timeout",
        "20s",
        "-s",
        "post.lua",
        f"{server.url}/api/v1/soulscan/scan",
    ]
    kibibytes = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as load:
        for _ in range(4):
            time.sleep(4.5)
            kibibytes.append(int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]))
        result = load.stdout.read()
    print(result, kibibytes)
    assert re.search(r"[1-9]\d+ requests in", result) and "Non-2xx" not in result and "Socket errors" not in result
    assert kibibytes[-1] < 1.15 * kibibytes[0]


def test_the_official_mcp_client_lists_and_calls_every_tool():
    calls = {
        "scan_package": ({"path": "hostile/helpful-intern"}, "status", "fail"),
        "validate_soul": ({"path": "good/tutors/latin.soul.md"}, "status", "pass"),
        "explain_rule": ({"id": "SEC001"}, "severity", "error"),
        "generate_soul": ({"name": "Fern"}, "files", "fern.soul.md"),
        "list_profiles": ({}, "profiles", "strict"),
        "load_profile": ({"profile_name": "strict"}, "content", "Anti-Patterns"),
        "suggest_scriptification": ({"user": "ada", "session_id": "s"}, "status", "skipped"),
        "evolve_proposals": ({"user": "ada"}, "status", "skipped"),
        "arena_run": ({"profile_a": "strict", "profile_b": "creative", **TRIAL}, "candidate", "creative"),
        "evolve_arena_loop": (
            {"user": "ada", "proposals": [{"id": "a", "profile": "strict"}], **TRIAL},
            None,
            "auto_merge",
        ),
        "list_versions": ({"user": "ada"}, None, "versions"),
    }

    async def talk():
        parameters = StdioServerParameters(command=str(SOULSIEVE), args=["mcp", "--no-config", str(REGISTRY)])
        async with stdio_client(parameters) as streams, ClientSession(*streams) as session:
            await session.initialize()
            tools = (await session.list_tools()).tools
            return {tool.name: await session.call_tool(tool.name, calls[tool.name][0]) for tool in tools}

    results = asyncio.run(talk())
    for name, (_, key, expected) in calls.items():
        answer = json.loads(results[name].content[0].text)
        assert expected in (answer[key] if key else answer)


def test_the_official_mcp_client_goes_from_transcripts_to_a_profile_and_back(tmp_path):
    subprocess.run([SOULSIEVE, "init", tmp_path / "p", "--kind", "skill"], check=True)
    samples = REGISTRY.parent / "conversations"
    profile = tmp_path / "p/profiles/ada.md"

    async def talk():
        arguments = ["mcp", "--no-config", "--allow-writes", "--state-dir", tmp_path / "state", tmp_path / "p", samples]
        parameters = StdioServerParameters(command=str(SOULSIEVE), args=list(map(str, arguments)))
        async with stdio_client(parameters) as streams, ClientSession(*streams) as session:
            await session.initialize()

            async def call(tool, **given):
                result = await session.call_tool(tool, {"user": "ada", **given})
                assert "One line would have done" not in result.content[0].text
                return json.loads(result.content[0].text)

            for day in ("monday", "tuesday", "wednesday"):
                facet = json.loads((samples / f"{day}.json").read_text())
                given = {"session_id": day, "facet": facet, "transcript_path": str(samples / f"{day}.txt")}
                assert (await call("extract_facets", **given))["status"] == "stored"
            counts = {"trigger": "auto", "tokensBefore": 9000}
            assert (await call("observe_from_compaction", session_id="monday", compaction_json=counts))["stored_count"]
            assert (await call("update_matrix"))["values_changed"]
            assert len((await call("evolve_arena_loop", **TRIAL))["merge_suggestions"]) == 1
            applied = await call("evolve_soul")
            assert "short answers" in profile.read_text()
            assert (await call("synthesize_profile"))["status"] == "skipped"
            assert (await call("rollback", version_tag=applied["previous_tag"]))["status"] == "restored"

    asyncio.run(talk())
    assert not profile.exists()
