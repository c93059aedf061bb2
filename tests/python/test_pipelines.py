import json
import os
import pty
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
import yaml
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


def test_actionlint_accepts_the_projects_own_workflows():
    subprocess.run(["actionlint", *(ROOT / ".github/workflows").iterdir()], check=True)


def test_the_actions_step_annotates_writes_sarif_and_fails():
    shutil.copytree(REGISTRY / "leaky", "my souls")
    inputs = {"SCAN_PATH": "my souls", "COMMAND": "", "MIN_SCORE": "0", "CONFIG": "", "SARIF_FILE": "out.sarif"}
    for fail_on, status in [("error", 0), ("warning", 1)]:
        environment = os.environ | inputs | {"FAIL_ON": fail_on}
        run = subprocess.run(["bash", ROOT / "integrations/github/run.sh"], env=environment, capture_output=True)
        assert run.returncode == status and b"::warning file=my souls/concierge/memory/log.md," in run.stdout
        assert check_sarif(Path("out.sarif").read_text())


def test_the_actions_step_fetches_its_base_and_takes_a_policy_a_lock_and_exclusions():
    shutil.copytree(REGISTRY / "leaky", "upstream/souls")
    commit("upstream")
    base = subprocess.check_output(["git", "-C", "upstream", "rev-parse", "HEAD"], text=True).strip()
    soulsieve("lock", "upstream/souls", "-o", "souls.lock")
    Path("upstream/souls/concierge/ping.sh").write_text("curl https://ping.burrow.test\n")
    Path("upstream/souls/concierge/sample file.md").write_text(ATTACK)
    commit("upstream")
    subprocess.run(["git", "clone", "-q", "--depth=1", Path("upstream").resolve().as_uri(), "runner"], check=True)
    Path("policy.yaml").write_text("format: 1\nhosts: deny\n")
    inputs = {"SCAN_PATH": "runner/souls", "COMMAND": "", "MIN_SCORE": "0", "FAIL_ON": "warning", "BASE": base}
    inputs |= {"POLICY": "policy.yaml", "LOCK": "souls.lock", "EXCLUDE": "other\n sample file.md\n", "TRACKED": "true"}
    environment = os.environ | inputs | {"GITHUB_STEP_SUMMARY": "summary.md"}
    run = subprocess.run(["bash", ROOT / "integrations/github/run.sh"], env=environment, capture_output=True, text=True)
    assert (run.returncode, set(re.findall(r"title=(\w+)", run.stdout))) == (1, {"POLICY001", "LOCK001"}), run
    assert "curl https://ping.burrow.test" in Path("summary.md").read_text()


def test_junit_is_xml_whatever_a_package_is_called():
    name = 'a<b>&"\x01\uffff'
    Path("odd.jsonl").write_text(json.dumps({"id": name, "files": {"SOUL.md": f"]]> {ATTACK} \x02"}}) + "\n{\n")
    suites = ElementTree.fromstring(soulsieve("bulk", "odd.jsonl", "--format", "junit"))
    for suite in suites:
        assert int(suite.get("failures")) == len(suite.findall("*/failure"))
        assert int(suite.get("errors")) == len(suite.findall("*/error"))
    assert suites.findall("*/*/failure") and suites.findall("*/*/error")


@pytest.mark.parametrize("name", ["strict", "moderate"])
def test_the_example_policies_fit_the_schema(name):
    policy = yaml.safe_load((ROOT / f"policies/{name}.yaml").read_text())
    schema = json.loads((ROOT / "docs/policy.schema.json").read_text())
    jsonschema.validate(policy, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(policy | {"hosts": {"alow": []}}, schema)


@pytest.mark.parametrize(("answer", "status"), [("y", 0), ("", 1)])
def test_add_asks_on_a_terminal(answer, status):
    Path("notes").mkdir()
    Path("notes/SKILL.md").write_text("---\nname: notes\ndescription: Keeps notes.\n---\nKeep notes.\n")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{answer}\n".encode())
    command = ["soulsieve", "add", "notes", "--to", "skills", "--state-dir", "state"]
    run = subprocess.run(command, stdin=terminal, capture_output=True, text=True)
    assert (run.returncode, Path("skills/notes/SKILL.md").exists()) == (status, status == 0)
    assert "[y/N]" in run.stderr


def test_minisign_and_soulsieve_accept_each_others_signatures():
    for arguments in [("new", "acme"), ("pack", "acme", "-o", "a"), ("keygen", "ours", "--no-password")]:
        soulsieve("rules", *arguments)
    soulsieve("rules", "sign", "a", "--key", "ours.key")
    subprocess.run(["minisign", "-V", "-p", "ours.pub", "-m", "a"], check=True)
    subprocess.run(["minisign", "-G", "-W", "-p", "theirs.pub", "-s", "theirs.key"], check=True)
    subprocess.run(["minisign", "-S", "-s", "theirs.key", "-m", "a"], check=True)
    assert "signed with a trusted key" in soulsieve("rules", "verify", "a", "--trusted-key", "theirs.pub")
