//! What one report adds to a bill of materials.

use serde_json::{Value, json};
use soulsieve_engine::{
    Advisory, Dependency, Finding, McpServer, Report, Severity, Threat, escape,
};
use soulsieve_http::download::Url;

use crate::terminal::labels::describe_unchecked;

/// The entries that one report adds to each list of the document.
#[derive(Default)]
pub(super) struct Parts {
    pub(super) components: Vec<Value>,
    pub(super) services: Vec<Value>,
    /// Pairs of a dependent and its dependency, each by its `bom-ref`.
    pub(super) depends_on: Vec<(String, String)>,
    /// Each vulnerability, with the `bom-ref` of what it affects.
    pub(super) vulnerabilities: Vec<(Value, String)>,
}

impl Parts {
    /// `package_ref` is the package's `bom-ref`.
    pub(super) fn of(report: &Report, package_ref: &str) -> Self {
        let mut parts = Self { components: vec![package(report, package_ref)], ..Self::default() };
        let behaviour = &report.behaviour;
        for dependency in &behaviour.dependencies {
            let reference = reference_of(dependency);
            parts.components.push(library(dependency, &reference));
            for advisory in &dependency.advisories {
                parts
                    .vulnerabilities
                    .push((vulnerability_of_advisory(advisory), reference.clone()));
            }
            parts.depends_on.push((package_ref.to_owned(), reference));
        }
        for (number, server) in behaviour.servers.iter().enumerate() {
            let reference = format!("{package_ref}/server-{number}");
            let part = mcp_server(server, &reference, report);
            if server.url.is_some() {
                parts.services.push(part);
            } else {
                parts.components.push(part);
            }
            parts.depends_on.push((package_ref.to_owned(), reference));
        }
        for host in behaviour.hosts.iter().filter(|host| host.value != "{}") {
            let reference = format!("host:{}", host.value);
            parts.services.push(json!({ "bom-ref": reference, "name": host.value }));
            parts.depends_on.push((package_ref.to_owned(), reference));
        }
        for (number, finding) in report.errors.iter().chain(&report.warnings).enumerate() {
            let reference = format!("{package_ref}/finding-{number}");
            parts
                .vulnerabilities
                .push((vulnerability_of_finding(finding, &reference), package_ref.to_owned()));
        }
        parts
    }
}

/// The `bom-ref` of a dependency.
fn reference_of(dependency: &Dependency) -> String {
    let Dependency { purl, ecosystem, name, version, range, .. } = dependency;
    let purl = purl.clone().unwrap_or_else(|| format!("{ecosystem}:{name}"));
    match (version, range) {
        // Without a version, two ranges would share one package URL.
        (None, Some(range)) => format!("{purl} {range}"),
        _ => purl,
    }
}

pub(super) fn properties(pairs: impl IntoIterator<Item = (&'static str, String)>) -> Value {
    pairs
        .into_iter()
        .map(|(name, value)| json!({ "name": format!("soulsieve:{name}"), "value": value }))
        .collect()
}

/// Removes the members that are `null`, which the schema does not allow.
fn without_nulls(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    object
}

fn package(report: &Report, reference: &str) -> Value {
    let provenance = report.provenance.as_deref().cloned().unwrap_or_default();
    let facts = [
        ("path", Some(escape(&report.package).into_owned())),
        ("kind", Some(report.kind.to_string())),
        ("status", Some(report.status.to_string())),
        ("threat", json!(report.threat).as_str().map(str::to_owned)),
        ("origin", provenance.origin.clone()),
        ("origin-record", provenance.record.clone()),
    ];
    let unchecked_parts =
        report.incomplete.iter().map(|part| ("not-checked", describe_unchecked(part)));
    let kind = if provenance.record.as_deref() == Some("git") { "vcs" } else { "distribution" };
    let origin = provenance.origin.as_deref().and_then(address);
    without_nulls(json!({
        "type": "application",
        "bom-ref": reference,
        "name": provenance.name.unwrap_or_else(|| escape(&report.package).into_owned()),
        "version": provenance.version,
        "hashes": (!provenance.sha256.is_empty()).then(|| json!([{ "alg": "SHA-256", "content": provenance.sha256 }])),
        "licenses": provenance.license.map(|text| json!([{ "license": license(&text) }])),
        "externalReferences": origin.map(|url| json!([{ "type": kind, "url": url }])),
        "pedigree": provenance.commit.map(|commit| json!({ "commits": [{ "uid": commit }] })),
        "properties": properties(facts.into_iter().filter_map(|(name, value)| Some((name, value?))).chain(unchecked_parts)),
    }))
}

/// The schema has a closed list of licence ids, and SPDX's own list may be newer and longer. So
/// only the common licences are given by id, and the others by name.
fn license(text: &str) -> Value {
    const COMMON: [&str; 12] = [
        "MIT",
        "MIT-0",
        "Apache-2.0",
        "BSD-2-Clause",
        "BSD-3-Clause",
        "ISC",
        "MPL-2.0",
        "GPL-3.0-only",
        "AGPL-3.0-only",
        "CC-BY-4.0",
        "CC0-1.0",
        "Unlicense",
    ];
    COMMON
        .iter()
        .find(|id| id.eq_ignore_ascii_case(text))
        .map_or_else(|| json!({ "name": text }), |id| json!({ "id": id }))
}

/// Returns `None` for what the schema does not take for an address, such as a URL with a variable
/// in it.
fn address(text: &str) -> Option<String> {
    let url = text
        .strip_prefix("git@")
        .map_or(text.to_owned(), |rest| format!("ssh://{}", rest.replacen(':', "/", 1)));
    let is_plain =
        url.chars().all(|c| c.is_ascii_alphanumeric() || "-._~:/?@!$&'()*+,;=".contains(c));
    (is_plain && Url::parse(&url).is_ok()).then_some(url)
}

fn library(dependency: &Dependency, reference: &str) -> Value {
    let range = dependency.range.clone().filter(|_| dependency.version.is_none());
    let facts =
        [("ecosystem", dependency.ecosystem.clone()), ("pinned", dependency.pinned.to_string())];
    without_nulls(json!({
        "type": if dependency.ecosystem == "docker" { "container" } else { "library" },
        "bom-ref": reference,
        "name": dependency.name,
        "version": dependency.version,
        "purl": dependency.purl,
        "properties": properties(facts.into_iter().chain(range.map(|range| ("range", range)))),
    }))
}

fn mcp_server(server: &McpServer, reference: &str, report: &Report) -> Value {
    let fetched = report
        .behaviour
        .dependencies
        .iter()
        .find(|dependency| server.purl.is_some() && dependency.purl == server.purl);
    let facts = [
        ("kind", Some("mcp-server")),
        ("command", server.command.as_deref()),
        ("url", server.url.as_deref()),
        ("package", server.purl.as_deref()),
    ];
    without_nulls(json!({
        "type": server.command.as_ref().map(|_| "application"),
        "bom-ref": reference,
        "name": server.value,
        "version": fetched.and_then(|dependency| dependency.version.as_ref()),
        "endpoints": server.url.as_deref().and_then(address).map(|url| [url]),
        "properties": properties(facts.into_iter().filter_map(|(name, value)| Some((name, value?.to_owned())))),
    }))
}

fn vulnerability_of_advisory(advisory: &Advisory) -> Value {
    let source = json!({ "name": "OSV" });
    without_nulls(json!({
        "bom-ref": format!("advisory:{} {}", advisory.id, advisory.fixed.as_deref().unwrap_or_default()).trim_end(),
        "id": advisory.id,
        "source": source,
        "references": Vec::from_iter(advisory.aliases.iter().map(|id| json!({ "id": id, "source": source }))),
        "ratings": advisory.malware.then(|| json!([{ "severity": "critical" }])),
        "description": advisory.summary,
        "recommendation": advisory.fixed.as_ref().map(|fixed| format!("Upgrade to {fixed}.")),
    }))
}

fn vulnerability_of_finding(finding: &Finding, reference: &str) -> Value {
    let severity = match (finding.severity, finding.threat) {
        (Severity::Error, Some(Threat::Hostile)) => "critical",
        (Severity::Error, Some(_)) => "high",
        (_, Some(Threat::Suspicious | Threat::Careless)) => "medium",
        _ => "low",
    };
    let place =
        [("file", finding.file.clone()), ("line", finding.line.map(|line| line.to_string()))];
    without_nulls(json!({
        "bom-ref": reference,
        "id": finding.rule(),
        "source": { "name": "soulsieve" },
        "ratings": [{ "severity": severity, "method": "other" }],
        "description": finding.message,
        "recommendation": finding.fix,
        "properties": properties(place.into_iter().filter_map(|(name, value)| Some((name, value?)))),
    }))
}
