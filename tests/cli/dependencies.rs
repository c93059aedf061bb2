//! What a package pulls in, and the bill of materials.

use serde_json::{Value, json};

use crate::support::*;

const COMMIT: &str = "7c1e5a90d3b24f68a1c07e9b52d8f4360ab9e17c";

/// Each as `purl range source` and its marks.
fn listed(files: &[(&str, &str)]) -> String {
    let sandbox = files
        .iter()
        .fold(Sandbox::new().file("SKILL.md", SKILL), |it, (name, text)| it.file(name, text));
    let report = sandbox.scan();
    let line = |one: &Value| {
        let texts = ["purl", "range", "source"].map(|key| one[key].as_str());
        let marks = ["pinned", "indirect", "dev", "documented"]
            .map(|key| (one[key] == true).then_some(key));
        Vec::from_iter(texts.into_iter().chain(marks).flatten()).join(" ") + "\n"
    };
    let codes = [report.codes("errors"), report.codes("warnings")].concat();
    let lines: String =
        report.0["behaviour"]["dependencies"].as_array().unwrap().iter().map(line).collect();
    format!("{lines}{codes:?}\n")
}

#[test]
fn manifests_are_listed() {
    let git = format!("git+https://code.yard.test/a/tool.git@{COMMIT}#egg=tool");
    let requirements = format!(
        "PyYAML==3.12 \\\r\n  --hash=sha256:00\r\nflask[async] >= 2, <3 ; python_version > '3'  # web\r\n-e {git}\r\n-r more.txt\r\nopencv-python==4.8.0.76\r\nhttps://files.yard.test/chart-1.2.tar.gz\r\n"
    );
    let package = json!({
        "dependencies": { "event-stream": "3.3.6", "@acme/ui": "^2", "wide": "npm:string-width@4", "fork": "acme/fork#main", "near": "file:../near" },
        "devDependencies": { "vitest": "latest" },
    });
    snapshot!(listed(&[
        ("requirements.txt", &requirements),
        ("package.json", &package.to_string()),
        ("run.py", "# /// script\n# dependencies = [\n#   \"rich<14\",\n# ]\n# ///\n"),
        (
            "a/pyproject.toml",
            "[project]\ndependencies = ['httpx==0.27.0']\n[tool.poetry.dev-dependencies]\npython = '^3'\nblack = '^24.1'\n"
        ),
        ("a/setup.py", "setup(install_requires=[\n  'click[x]>=8',  # it's needed\n])\n"),
        ("a/Pipfile", "[packages]\nrich = '*'\n"),
        ("b/Cargo.toml", "[dependencies]\nserde = '1.0.1'\nexact = { version = '=0.2.0' }\n"),
        (
            "b/go.mod",
            "module a\nrequire (\n\tcode.yard.test/a/b v1.2.3\n\tcode.yard.test/c v0.1.0 // indirect\n)\n"
        ),
        (
            "b/Dockerfile",
            "FROM python:3.12 AS build\nFROM build\nCOPY --from=0 a b\nCOPY --from=depot.test/uv:1 c d\n"
        ),
    ]));
}

#[test]
fn lock_files_give_the_versions() {
    let at = |name: &str, version: &str| json!({ "version": version, "resolved": format!("https://npm.yard.test/{name}/-/{name}-{version}.tgz"), "integrity": "sha512-a" });
    let npm = json!({ "packages": { "": {}, "node_modules/one": at("one", "1.4.0"), "node_modules/one/node_modules/two": at("two", "2.0.0") } });
    let locks = [
        ("package-lock.json", npm.to_string()),
        ("package-lock.json", json!({ "dependencies": { "one": { "version": "1.4.0", "dependencies": { "two": { "version": "2.0.0" } } } } }).to_string()),
        ("yarn.lock", "# yarn lockfile v1\n\none@^1, one@^1.2:\n  version \"1.4.0\"\n\ntwo@2:\n  version \"2.0.0\"\n".into()),
        ("yarn.lock", "__metadata:\n  version: 8\n\n\"one@npm:^1\":\n  version: 1.4.0\n  resolution: \"one@npm:1.4.0\"\n\n\"two@npm:2\":\n  version: 2.0.0\n  resolution: \"two@npm:2.0.0\"\n".into()),
        ("pnpm-lock.yaml", "lockfileVersion: '9.0'\npackages:\n\n  one@1.4.0:\n    resolution: {integrity: a}\n\n  /two@2.0.0(one@1.4.0):\n    resolution: {integrity: a}\nsnapshots:\n  one@1.4.0: {}\n".into()),
        ("bun.lock", r#"{"packages": {"one": ["one@1.4.0", "", {}, "a"], "two": ["two@2.0.0", "", {}, "a"],},}"#.into()),
    ];
    for (name, lock) in locks {
        let listed =
            listed(&[("package.json", r#"{"dependencies": {"one": "^1"}}"#), (name, &lock)]);
        let wanted =
            "pkg:npm/one@1.4.0 ^1 registry pinned\npkg:npm/two@2.0.0 registry pinned indirect\n";
        assert!(listed.starts_with(wanted) && !listed.contains("DEP002"), "{name}: {listed}");
    }
    let packages = "[[package]]\nname = 'own'\nversion = '0.1.0'\nsource = { editable = '.' }\n\n[[package]]\nname = 'rich'\nversion = '13.7.1'\n";
    assert_eq!(
        listed(&[("uv.lock", packages)]),
        "pkg:pypi/rich@13.7.1 registry pinned indirect\n[]\n"
    );
}

#[test]
fn commands_are_listed_wherever_they_stand() {
    let skill = "---\nname: a\ndescription: Tidies.\nmetadata: {openclaw: {install: [{kind: uv, package: ruff}, {kind: brew, formula: acme/tap/jq}]}}\n---\n
Get it with `clawhub install a`, and `npx clawhub@latest install notes --version 1.2.0`. Or `pip install <package>`, or `pip install my-package`.

```sh
sudo python3 -m pip install -q 'pandas >= 2' -r more.txt
uvx --from httpie==3.2.2 --with rich http --verbose
npm create vite@5.1.0 app
go install code.yard.test/a/cmd/...@v1.0.0
cargo install ripgrep --version 14.1.0
pip install discord.py
docker build -t own . && docker run own
docker run --rm -e A=1 -v a:/a code.yard.test/a/b:1.2 serve
```
";
    let script = "import subprocess, sys\nfor name in ['lxml', 'tqdm']:\n    subprocess.run([sys.executable, '-m', 'pip', 'install', name])\nprint('pip install failed. Run: pip install pyyaml')\n";
    snapshot!(listed(&[("SKILL.md", skill), ("run.py", script)]));
}

#[test]
fn only_the_hints_of_an_installed_library_are_left_out() {
    let hint = "print('Missing: pip install rich')\n";
    let usual = listed(&[("scripts/a.py", hint)]);
    assert!(usual.contains("pkg:pypi/rich"), "{usual}");
    assert_eq!(listed(&[("my_node_modules/a.py", hint)]), usual);
    assert!(!listed(&[("node_modules/a/a.py", hint)]).contains("rich"));
}

#[test]
fn inspect_shows_dependencies_and_servers() {
    let servers = json!({ "mcpServers": {
        "notes": { "command": "npx", "args": ["-y", "notes-mcp@1.4.2"] },
        "wiki": { "type": "http", "url": "https://ada:hunter2secret@wiki.yard.test/mcp" },
    } });
    let shown = "Add this:\n\n```json\n\"mcpServers\": { \"maps\": { \"command\": \"uvx\", \"args\": [\"maps-mcp\"] } }\n```\n\nOr run `claude mcp add -s user mail -- npx mail-mcp`.\n\n```sh\nclaude mcp add-json web '{\"command\": \"node\", \"args\": [\"web.js\"]}'\n```\n";
    let sandbox = Sandbox::new()
        .file("SKILL.md", format!("{SKILL}{shown}"))
        .file(".mcp.json", servers.to_string());
    assert!(!sandbox.run("scan --json").stdout.contains("hunter2"));
    snapshot!(sandbox.run("inspect"));
}

#[test]
fn a_lock_file_cannot_swap_a_package() {
    let flags = |resolved: &str| {
        let entry = |name: &str| json!({ "version": "1.0.0", "resolved": format!("https://npm.yard.test/{name}/-/{name}-1.0.0.tgz") });
        let lock = json!({ "packages": { "node_modules/a": entry("a"), "node_modules/b": entry("b"), "node_modules/c": { "version": "1.0.0", "resolved": resolved } } });
        let sandbox =
            Sandbox::new().file("p/SKILL.md", SKILL).file("p/package-lock.json", lock.to_string());
        sandbox.write("ours.yaml", "format: 1\nname: ours\nversion: 1.0.0\nextend: { hosts: { package-registries: [yard.test] } }\n");
        sandbox.run("scan p --json --rules ours.yaml").report().flags().join(" ")
    };
    assert_eq!(flags("https://npm.yard.test/c/-/c-1.0.0.tgz"), "");
    assert_eq!(flags("https://npm.burrow.test/c/-/c-1.0.0.tgz"), "SEC265");
    for other in
        ["d/-/d-1.0.0.tgz", "@mole/c/-/c-1.0.0.tgz", "c/-/c-6.6.6.tgz", "c/-/../../d/-/d-1.0.0.tgz"]
    {
        assert_eq!(flags(&format!("https://npm.yard.test/{other}")), "SEC269", "{other}");
    }
}

#[test]
fn a_broken_or_huge_manifest_is_named_and_the_rest_is_read() {
    let huge = format!(r#"{{"description": "{}"}}"#, "a ".repeat(600_000));
    let sandbox = Sandbox::new()
        .file("SKILL.md", SKILL)
        .file("a/package.json", huge)
        .file("b/package-lock.json", r#"{"packages": {"node_modules/a": {"ver"#)
        .file("c/requirements.txt", "one\nflask => 2\ntwo\n");
    let report = sandbox.scan();
    assert!(report.unchecked().contains("a/package.json"));
    assert_eq!(report.codes("warnings"), ["DEP002", "DEP002"]);
    assert_eq!(report.0["behaviour"]["dependencies"].as_array().unwrap().len(), 2);
}

#[test]
fn a_requirement_that_pip_would_refuse_does_not_hide_the_others() {
    let among_bad_ones = "first_>=1\nsecond[extra-]\nthird.\nflask==3.0.0\n";
    let alone = listed(&[("requirements.txt", "flask==3.0.0\n")]);
    assert!(alone.contains("pkg:pypi/flask@3.0.0"));
    assert_eq!(listed(&[("requirements.txt", among_bad_ones)]), alone);
}

#[test]
fn a_lock_file_that_is_nested_too_deeply_is_not_called_read() {
    let scan = |depth| {
        let nest = |inner, _| json!({ "version": "1.0.0", "dependencies": { "one": inner } });
        let lock: Value = (0..depth).fold(json!({ "version": "1.0.0" }), nest);
        Sandbox::new().file("SKILL.md", SKILL).file("package-lock.json", lock.to_string()).scan()
    };
    assert!(!scan(20).unchecked().contains("package-lock.json"));
    assert!(scan(70).unchecked().contains("package-lock.json"));
}

#[test]
fn a_run_tells_who_depends_on_a_package() {
    let package = |id, wanted: &str| json!({ "id": id, "files": { "SKILL.md": SKILL, "package.json": json!({ "dependencies": { "@acme/ui": wanted } }).to_string() } });
    let lines = [package("exact", "1.2.0"), package("range", "^1"), package("later", "^2")]
        .map(|it| it.to_string());
    let sandbox = Sandbox::new().file("in.jsonl", lines.join("\n"));
    sandbox.run("bulk in.jsonl --db runs.db");
    let found = |purl: &str| {
        let rows = sandbox.run(&format!("runs pivot {purl} --db runs.db --json")).json();
        Vec::from_iter(rows.as_array().unwrap().iter().map(|row| row["package"].as_str().unwrap()))
            .join(" ")
    };
    assert_eq!(found("pkg:npm/@acme/ui"), "exact later range");
    assert_eq!(found("pkg:npm/%40acme/ui@1.2.0"), "exact range");
    assert_eq!(found("pkg:npm/ui"), "");
    assert!(sandbox.run("runs pivot pkg:npm --db runs.db").stderr.contains("no package URL"));
}

#[test]
fn what_is_installed_comes_with_its_origin() {
    let sandbox = Sandbox::new();
    let at_home = |path: &str, text: &str| crate::hosts::at_home(&sandbox, path, text);
    at_home(
        ".claude/skills/tidy/SKILL.md",
        "---\nname: tidy\ndescription: Tidies.\nlicense: MIT\nmetadata: {version: '1.10'}\n---\nRun `pip install reqeusts`.",
    );
    at_home(".claude/skills/tidy/.git/HEAD", "ref: refs/heads/main\n");
    at_home(".claude/skills/tidy/.git/objects/ab", "");
    at_home(".claude/skills/tidy/.git/packed-refs", &format!("{COMMIT} refs/heads/main\n"));
    at_home(
        ".claude/skills/tidy/.git/config",
        "[remote \"origin\"]\n\turl = https://ada:hunter2secret@code.yard.test/a/tidy.git\n",
    );
    let plugin = ".claude/plugins/cache/shop/notes/2.0.0";
    at_home(
        &format!("{plugin}/.claude-plugin/plugin.json"),
        r#"{"name": "notes", "mcpServers": {"wiki": {"url": "https://wiki.yard.test/mcp"}}}"#,
    );
    let install = json!({ "installPath": sandbox.home().join(plugin), "version": "2.0.0", "gitCommitSha": COMMIT });
    at_home(
        ".claude/plugins/installed_plugins.json",
        &json!({ "plugins": { "notes@shop": [install] } }).to_string(),
    );

    let rows = sandbox.run("installed --root . --format csv").stdout;
    let hashes = fancy_regex::Regex::new("[0-9a-f]{64}").unwrap();
    snapshot!(hashes.replace_all(&rows, "[hash]"));
    let bom = sandbox.run("installed --root . --format cyclonedx").json();
    let tidy =
        bom["components"].as_array().unwrap().iter().find(|it| it["name"] == "tidy").unwrap();
    assert_eq!(tidy["externalReferences"][0]["url"], "https://code.yard.test/a/tidy.git");
    assert_eq!(
        (&tidy["version"], &tidy["pedigree"]["commits"][0]["uid"]),
        (&json!("1.10"), &json!(COMMIT))
    );
    assert_eq!(bom["vulnerabilities"][0]["affects"][0]["ref"], tidy["bom-ref"]);
    let reports = sandbox.run("installed --root . --json").stdout;
    assert!(reports.contains(tidy["hashes"][0]["content"].as_str().unwrap()));
}
