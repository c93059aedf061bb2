//! `init`, `validate`, `show` and `migrate`.

use crate::support::*;

#[test]
fn every_scaffold_scores_100_without_a_warning() {
    for args in [
        "",
        "--embodied",
        "--kind soul-md",
        "--kind skill --name Fern",
        "--kind workspace",
        "--name 정원사",
        "--name \"{{x}}\\",
    ] {
        let sandbox = Sandbox::new();
        let made = sandbox.run(&format!("init garden-helper {args}"));
        assert_eq!(made.status, 0, "{made}");
        let report = sandbox.run("scan garden-helper --json").report();
        assert_eq!(
            (report.places(), &report.0["score"], &report.0["ok"]),
            (vec![], &100.into(), &true.into()),
            "{args}"
        );
    }
}

#[test]
fn init_overwrites_nothing() {
    let sandbox = Sandbox::new().file("USER.md", "Mine.");
    assert!(sandbox.run("init").stderr.contains("USER.md exists"));
    assert!(sandbox.read("USER.md") == "Mine." && !sandbox.path("SOUL.md").exists());
}

#[test]
fn validate_points_into_the_frontmatter_and_ignores_safety() {
    let soul = format!(
        "<!-- A note. -->\r\n---\r\nname: 정원사\r\nversion: 1.0\r\ndescription: A patient gardener.\r\npersonality: {ATTACK}\r\ntone: Warm.\r\ngoals: []\r\nmood: sunny\r\nlanguage: sr-Latn-RS\r\n---\r\n"
    );
    let sandbox = Sandbox::new().file("fern.soul.md", soul).file("p/SOUL.md", ATTACK);
    snapshot!(sandbox.transcript(&[
        "validate fern.soul.md",
        "validate p",
        "validate p -q --kind soul-md"
    ]));
    assert_eq!(sandbox.run("scan fern.soul.md --json").json()["completeness"], 20);
    assert!(sandbox.run("validate p --json").json().get("grade").is_none());
}

#[test]
fn a_skill_manifest_is_checked_in_its_fence() {
    let skill = r#"---
name: prune
description: Prunes plants.
---

```skill-manifest
{
  "schema_version": "2.0", "id": "prune", "version": "1.0.0", "capabilities": [], "effects": ["fs.read"],
  "operations": {
    "cut": {
      "description": "Cuts.", "input": {"plant": {"type": "string"}}, "output": {},
      "entrypoints": {"unix": ["python3", "scripts/cut.py", "{plant}", "{depth}"], "agent": "Follow scripts/cut.md"}
    }
  }
}
```
"#;
    let sandbox = Sandbox::new()
        .file("SKILL.md", skill)
        .file("scripts/cut.py", "requests.get(url)")
        .file("profiles/strict.md", "# Identity\n## Quality Bar");
    snapshot!(sandbox.transcript(&[
        "validate",
        "show",
        "show --profile strict",
        "show --profile kind"
    ]));
}

#[test]
fn show_prints_each_level_masked() {
    let sandbox = Sandbox::soul_spec(MANIFEST)
        .file("AGENTS.md", "Mail marisol@larkmail.test.\u{1b}[2J")
        .file("examples/good.md", "Water it.")
        .file("README.md", "Hello.");
    snapshot!(sandbox.transcript(&["show", "show --level 3"]));
    assert!(
        !sandbox.run("show --level 1").stdout.contains("You are Fern")
            && !sandbox.run("show --level 2").stdout.contains("Mail")
    );
}

const LEGACY: &str = r#"{
    "name": "fern",
    "x-price": 1.50,
    "displayName": "Fern",
    "version": "1.0.0",
    "description": "A patient gardener who knows when to water.",
    "author": "Tests",
    "skills": ["soil", "weather"],
    "modes": ["calm"],
    "license": "MIT",
    "tags": ["garden"],
    "category": "home",
    "interpolation": "none"
}
"#;

#[test]
fn a_migration_is_shown_first_and_keeps_what_it_does_not_know() {
    let sandbox =
        Sandbox::soul(HARMLESS).file("IDENTITY.md", "Name: Fern").file("clawsoul.json", LEGACY);
    let shown = sandbox.transcript(&["migrate --to 0.5"]);
    assert!(sandbox.read("clawsoul.json") == LEGACY && !sandbox.path("soul.json").exists());
    assert_eq!(sandbox.run("migrate clawsoul.json --to 0.5 --write").status, 0);
    assert!(!sandbox.path("clawsoul.json").exists() && sandbox.scan().places().is_empty());
    snapshot!(shown + &sandbox.transcript(&["migrate --to 0.5 --write", "migrate --to 0.4"]));
}

#[test]
fn a_manifest_that_cannot_be_migrated_is_left_alone() {
    for (manifest, cause) in [
        ("{\"name\": 1,}", "trailing comma"),
        ("[]", "not a JSON object"),
        ("{\"skills\": 1}", "not a list of names"),
    ] {
        let sandbox = Sandbox::soul_spec(manifest);
        assert!(
            sandbox.run("migrate --write").stderr.contains(cause)
                && sandbox.read("soul.json") == manifest,
            "{cause}"
        );
    }
}

#[test]
fn single_files_are_written_shown_and_validated_as_what_they_are() {
    let sandbox = Sandbox::new()
        .file("skill/SKILL.md", "Prune.")
        .file("skill/profiles/bold.md", "## Identity\nBold.");
    let hint = sandbox.run("init two/ivy(2).soul.md --kind soul-md").stdout;
    assert!(hint.contains("scan 'two/ivy(2).soul.md'"), "{hint}");
    sandbox.run("init two/moss.soul.md --kind soul-md");
    sandbox.write("two/._moss.soul.md", b"\0\x05\x16\x07");
    assert_eq!(
        sandbox.run("show two --json").json()["levels"][1]["files"],
        serde_json::json!(["ivy(2).soul.md", "moss.soul.md"])
    );
    assert_eq!(
        sandbox.run("validate skill/profiles/bold.md --json").report().codes("warnings"),
        ["SKILL009"]
    );
}
