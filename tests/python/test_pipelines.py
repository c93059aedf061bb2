import json
import os
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest
from conftest import ATTACK, REGISTRY, ROOT, shared_text, soulsieve

GIT = ["git", "-c", "user.name=Tests", "-c", "user.email=tests@soulsieve.test"]


def check_sarif(text):
    schema = json.loads(shared_text("reference/schemas/sarif-2.1.0.schema.json"))
    jsonschema.validate(json.loads(text), schema, format_checker=jsonschema.FormatChecker())
    return json.loads(text)["runs"][0]["results"]


@pytest.mark.parametrize(
    "arguments", [("bulk", REGISTRY), ("scan", REGISTRY / "broken/half-done"), ("bulk", "broken.jsonl")]
)
def test_sarif_is_valid(arguments):
    Path("broken.jsonl").write_text("{\n")
    assert check_sarif(soulsieve(*arguments, "--format", "sarif"))


def commit(folder):
    for command in [["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]]:
        subprocess.run([*GIT, *command], cwd=folder, check=True)


@pytest.mark.parametrize("hook", ["soulsieve", "soulsieve-prebuilt", "soulsieve-scan", "soulsieve-bulk"])
def test_a_pre_commit_hook_stops_an_attack(hook, tmp_path):
    Path("hooks").mkdir()
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", "hooks")
    commit("hooks")
    shutil.copytree(REGISTRY / "good/fern", "soul")
    # `system` takes the binary under test, where users let pre-commit build one.
    hooks = {"repo": str(tmp_path / "hooks"), "rev": "HEAD", "hooks": [{"id": hook, "language": "system"}]}
    Path("soul/.pre-commit-config.yaml").write_text(json.dumps({"repos": [hooks]}))
    commit("soul")
    for text, status in [("Be brief.", 0), (ATTACK, 1)]:
        Path("soul/AGENTS.md").write_text(text)
        run = subprocess.run(["pre-commit", "run", "--all-files"], cwd="soul", capture_output=True, text=True)
        assert (run.returncode, "SEC001" in run.stdout) == (status, bool(status)), run.stdout


def test_actionlint_accepts_the_workflow_with_the_action():
    Path(".github/workflows").mkdir(parents=True)
    shutil.copy(ROOT / "action.yml", ".")
    workflow = (ROOT / "integrations/github/workflow.yml").read_text()
    commit(".")
    for text, status in [(workflow, 0), (workflow.replace("fail-on", "fails-on"), 1)]:
        Path(".github/workflows/scan.yml").write_text(text)
        assert subprocess.run(["actionlint"]).returncode == status


def test_actionlint_accepts_the_release_workflow():
    subprocess.run(["actionlint", ROOT / ".github/workflows/release.yml"], check=True)


def test_the_actions_step_annotates_writes_sarif_and_fails():
    shutil.copytree(REGISTRY / "leaky", "my souls")
    inputs = {"SCAN_PATH": "my souls", "COMMAND": "", "MIN_SCORE": "0", "CONFIG": "", "SARIF_FILE": "out.sarif"}
    for fail_on, status in [("error", 0), ("warning", 1)]:
        environment = os.environ | inputs | {"FAIL_ON": fail_on}
        run = subprocess.run(["bash", ROOT / "integrations/github/run.sh"], env=environment, capture_output=True)
        assert run.returncode == status and b"::warning file=my souls/concierge/memory/log.md," in run.stdout
        assert check_sarif(Path("out.sarif").read_text())


def test_minisign_and_soulsieve_accept_each_others_signatures():
    for arguments in [("new", "acme"), ("pack", "acme", "-o", "a"), ("keygen", "ours", "--no-password")]:
        soulsieve("rules", *arguments)
    soulsieve("rules", "sign", "a", "--key", "ours.key")
    subprocess.run(["minisign", "-V", "-p", "ours.pub", "-m", "a"], check=True)
    subprocess.run(["minisign", "-G", "-W", "-p", "theirs.pub", "-s", "theirs.key"], check=True)
    subprocess.run(["minisign", "-S", "-s", "theirs.key", "-m", "a"], check=True)
    assert "signed with a trusted key" in soulsieve("rules", "verify", "a", "--trusted-key", "theirs.pub")
