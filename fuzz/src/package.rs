//! The targets for what a package can hold.

use std::sync::LazyLock;

use soulsieve_package::{Archive, Package, jsonl_lines};
use soulsieve_scanner::Scanner;
use soulsieve_text::escape;

pub fn jsonl(bytes: &[u8]) {
    for line in jsonl_lines(bytes) {
        assert_eq!(line.name(), line.into_package().name, "a shard would go by another name");
    }
}

pub fn archive(bytes: &[u8]) {
    for format in [Archive::Zip, Archive::Tar, Archive::TarGz] {
        let package = format.read("fuzzed".into(), bytes, bytes.len() as u64);
        assert!(
            !package.files.is_empty() || !package.unread.is_empty(),
            "nothing, and called clean"
        );
    }
}

pub fn scan(bytes: &[u8]) {
    scan_as(&["SOUL.md", "soul.json", "SKILL.md", "a.soul.md", "MEMORY.md", "RULES.md"], bytes);
}

pub fn code(bytes: &[u8]) {
    scan_as(
        &[
            "a.py", "a.js", "a.ts", "a.sh", "a.ps1", "a.md", "a.svg", "a.ipynb", "a.rb", "a.bat",
            "Makefile",
        ],
        bytes,
    );
}

pub fn manifests(bytes: &[u8]) {
    let names = [
        "package.json",
        "package-lock.json",
        "yarn.lock",
        "pnpm-lock.yaml",
        "bun.lock",
        "requirements.txt",
        "pyproject.toml",
        "setup.py",
        "setup.cfg",
        "Pipfile",
        "uv.lock",
        "environment.yml",
        "Cargo.toml",
        "Gemfile",
        "go.mod",
        "Dockerfile",
        "compose.yml",
        ".npmrc",
    ];
    scan_as(&names, bytes);
}

pub fn settings(bytes: &[u8]) {
    let names = [
        ".claude/settings.json",
        ".mcp.json",
        "hooks/hooks.json",
        ".claude-plugin/plugin.json",
        ".codex/config.toml",
        ".vscode/tasks.json",
        ".cursor/hooks.json",
        "openclaw.json",
    ];
    scan_as(&names, bytes);
}

/// Files that a package reads into more files, or into text.
pub fn containers(bytes: &[u8]) {
    scan_as(&["a.pdf", "a.docx", "a.odt", "a.zip", "a.tar.gz", "a.gz", "a.png", "a.woff"], bytes);
}

/// The first byte chooses the file's name.
fn scan_as(names: &[&str], bytes: &[u8]) {
    static SCANNER: LazyLock<Scanner> = LazyLock::new(Scanner::new);
    let Some((&choice, content)) = bytes.split_first() else { return };
    let report = SCANNER.scan(&Package::from_files(
        "fuzzed",
        [(names[usize::from(choice) % names.len()], content)],
    ));
    assert!(report.incomplete.iter().all(|part| part.rule.is_none()), "{:?}", report.incomplete);
    assert!(report.findings().all(|finding| escape(&finding.message) == finding.message));
}
