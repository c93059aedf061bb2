//! What one report adds to a bill of materials.

use serde_json::{Value, json};
use soulsieve_engine::{
    Advisory, Dependency, Finding, McpServer, Report, Severity, Threat, escape,
};
use soulsieve_http::download::Url;

use crate::terminal::report::unchecked;

#[derive(Default)]
pub(super) struct Parts {
    pub(super) components: Vec<Value>,
    pub(super) services: Vec<Value>,
    /// Who needs what, each by its `bom-ref`.
    pub(super) needs: Vec<(String, String)>,
    /// Each with what it affects.
    pub(super) vulnerabilities: Vec<(Value, String)>,
}

impl Parts {
    /// `own` is the package's `bom-ref`.
    pub(super) fn of(report: &Report, own: &str) -> Self {
        let mut parts = Self { components: vec![package(report, own)], ..Self::default() };
        let behaviour = &report.behaviour;
        for one in &behaviour.dependencies {
            let reference =
                one.purl.clone().unwrap_or_else(|| format!("{}:{}", one.ecosystem, one.name));
            // Without a version, two ranges share one package URL.
            let reference = one
                .range
                .iter()
                .filter(|_| one.version.is_none())
                .fold(reference, |purl, range| format!("{purl} {range}"));
            parts.components.push(library(one, &reference));
            parts
                .vulnerabilities
                .extend(one.advisories.iter().map(|it| (advisory(it), reference.clone())));
            parts.needs.push((own.to_owned(), reference));
        }
        for (number, one) in behaviour.servers.iter().enumerate() {
            let reference = format!("{own}/server-{number}");
            (if one.url.is_some() { &mut parts.services } else { &mut parts.components })
                .push(server(one, &reference, report));
            parts.needs.push((own.to_owned(), reference));
        }
        for host in behaviour.hosts.iter().filter(|host| host.value != "{}") {
            let reference = format!("host:{}", host.value);
            parts.services.push(json!({ "bom-ref": reference, "name": host.value }));
            parts.needs.push((own.to_owned(), reference));
        }
        for (number, one) in report.errors.iter().chain(&report.warnings).enumerate() {
            parts
                .vulnerabilities
                .push((finding(one, &format!("{own}/finding-{number}")), own.to_owned()));
        }
        parts
    }
}

pub(super) fn properties(pairs: impl IntoIterator<Item = (&'static str, String)>) -> Value {
    pairs
        .into_iter()
        .map(|(name, value)| json!({ "name": format!("soulsieve:{name}"), "value": value }))
        .collect()
}

/// The schema allows no `null`.
fn without_unknowns(mut object: Value) -> Value {
    object
        .as_object_mut()
        .into_iter()
        .for_each(|members| members.retain(|_, value| !value.is_null()));
    object
}

fn package(report: &Report, reference: &str) -> Value {
    let about = report.provenance.as_deref().cloned().unwrap_or_default();
    let facts = [
        ("path", Some(escape(&report.package).into_owned())),
        ("kind", Some(report.kind.to_string())),
        ("status", Some(report.status.to_string())),
        ("threat", json!(report.threat).as_str().map(str::to_owned)),
        ("origin", about.origin.clone()),
        ("origin-record", about.record.clone()),
    ];
    let gaps = report.incomplete.iter().map(|part| ("not-checked", unchecked(part)));
    let kind = if about.record.as_deref() == Some("git") { "vcs" } else { "distribution" };
    let origin = about.origin.as_deref().and_then(address);
    without_unknowns(json!({
        "type": "application",
        "bom-ref": reference,
        "name": about.name.unwrap_or_else(|| escape(&report.package).into_owned()),
        "version": about.version,
        "hashes": (!about.sha256.is_empty()).then(|| json!([{ "alg": "SHA-256", "content": about.sha256 }])),
        "licenses": about.license.map(|text| json!([{ "license": license(&text) }])),
        "externalReferences": origin.map(|url| json!([{ "type": kind, "url": url }])),
        "pedigree": about.commit.map(|commit| json!({ "commits": [{ "uid": commit }] })),
        "properties": properties(facts.into_iter().filter_map(|(name, value)| Some((name, value?))).chain(gaps)),
    }))
}

/// The schema has a closed list of ids, which a newer list of SPDX's would go beyond. Only the common ones are given as such.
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

/// `None` for what the schema does not take for an address, such as one with a variable in it.
fn address(text: &str) -> Option<String> {
    let url = text
        .strip_prefix("git@")
        .map_or(text.to_owned(), |rest| format!("ssh://{}", rest.replacen(':', "/", 1)));
    let is_plain =
        url.chars().all(|c| c.is_ascii_alphanumeric() || "-._~:/?@!$&'()*+,;=".contains(c));
    (is_plain && Url::parse(&url).is_ok()).then_some(url)
}

fn library(one: &Dependency, reference: &str) -> Value {
    let range = one.range.clone().filter(|_| one.version.is_none());
    let facts = [("ecosystem", one.ecosystem.clone()), ("pinned", one.pinned.to_string())];
    without_unknowns(json!({
        "type": if one.ecosystem == "docker" { "container" } else { "library" },
        "bom-ref": reference,
        "name": one.name,
        "version": one.version,
        "purl": one.purl,
        "properties": properties(facts.into_iter().chain(range.map(|range| ("range", range)))),
    }))
}

fn server(one: &McpServer, reference: &str, report: &Report) -> Value {
    let fetched =
        report.behaviour.dependencies.iter().find(|it| one.purl.is_some() && it.purl == one.purl);
    let facts = [
        ("kind", Some("mcp-server")),
        ("command", one.command.as_deref()),
        ("url", one.url.as_deref()),
        ("package", one.purl.as_deref()),
    ];
    without_unknowns(json!({
        "type": one.command.as_ref().map(|_| "application"),
        "bom-ref": reference,
        "name": one.value,
        "version": fetched.and_then(|it| it.version.as_ref()),
        "endpoints": one.url.as_deref().and_then(address).map(|url| [url]),
        "properties": properties(facts.into_iter().filter_map(|(name, value)| Some((name, value?.to_owned())))),
    }))
}

fn advisory(one: &Advisory) -> Value {
    let source = json!({ "name": "OSV" });
    without_unknowns(json!({
        "bom-ref": format!("advisory:{} {}", one.id, one.fixed.as_deref().unwrap_or_default()).trim_end(),
        "id": one.id,
        "source": source,
        "references": Vec::from_iter(one.aliases.iter().map(|id| json!({ "id": id, "source": source }))),
        "ratings": one.malware.then(|| json!([{ "severity": "critical" }])),
        "description": one.summary,
        "recommendation": one.fixed.as_ref().map(|fixed| format!("Upgrade to {fixed}.")),
    }))
}

fn finding(one: &Finding, reference: &str) -> Value {
    let severity = match (one.severity, one.threat) {
        (Severity::Error, Some(Threat::Hostile)) => "critical",
        (Severity::Error, Some(_)) => "high",
        (_, Some(Threat::Suspicious | Threat::Careless)) => "medium",
        _ => "low",
    };
    let place = [("file", one.file.clone()), ("line", one.line.map(|line| line.to_string()))];
    without_unknowns(json!({
        "bom-ref": reference,
        "id": one.rule(),
        "source": { "name": "soulsieve" },
        "ratings": [{ "severity": severity, "method": "other" }],
        "description": one.message,
        "recommendation": one.fix,
        "properties": properties(place.into_iter().filter_map(|(name, value)| Some((name, value?)))),
    }))
}
