//! The lock files of npm, Yarn, pnpm and Bun.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::value::RawValue;
use soulsieve_base::limits;
use soulsieve_base::yaml::without_position;
use soulsieve_text::entries;
use soulsieve_text::format::{Field, parse_json_of_any_size};
use soulsieve_text::span::Span;

use super::ManifestReader;
use crate::Ecosystem::Npm;
use crate::{Dependency, Source, Spec};

type Members<'a> = BTreeMap<Cow<'a, str>, &'a RawValue>;

/// A `package-lock.json`, or one entry of it. Each entry is parsed by itself from a slice of the
/// text, which tells where it stands.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Node<'a> {
    name: Option<String>,
    version: Option<String>,
    resolved: Option<serde_json::Value>,
    #[serde(borrow)]
    integrity: Option<&'a RawValue>,
    dev: bool,
    link: bool,
    #[serde(borrow)]
    packages: Members<'a>,
    /// In version 1 of the format these are nested entries. In later versions they are what an
    /// entry asks for.
    #[serde(borrow)]
    dependencies: Members<'a>,
    #[serde(borrow)]
    dev_dependencies: Members<'a>,
    #[serde(borrow)]
    optional_dependencies: Members<'a>,
    #[serde(borrow)]
    peer_dependencies: Members<'a>,
    #[serde(borrow)]
    requires: Option<&'a RawValue>,
}

impl Node<'_> {
    /// The names that this entry asks for from an address, or as an alias of another package.
    fn unusual_requests(&self) -> Vec<String> {
        let requires: Members<'_> =
            self.requires.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default();
        let requests = [
            &self.dependencies,
            &self.dev_dependencies,
            &self.optional_dependencies,
            &self.peer_dependencies,
            &requires,
        ];
        let is_unusual = |wanted: &str| wanted.starts_with('"') && wanted.contains([':', '/']);
        requests
            .into_iter()
            .flatten()
            .filter(|(_, wanted)| is_unusual(wanted.get()))
            .map(|(name, _)| name.to_string())
            .collect()
    }

    fn spec(&self, installed_as: &str) -> Option<Spec> {
        let mut spec = Spec::of_npm(installed_as, self.version.as_deref().unwrap_or_default())?;
        if let Some(name) = self.name.as_deref()
            && name != installed_as
            && let Some(real) = Spec::named(Npm, name)
        {
            spec.alias = Some(std::mem::replace(&mut spec.name, real.name));
        }
        spec.has_hash = self.integrity.is_some();
        match self.resolved.as_ref().and_then(serde_json::Value::as_str) {
            Some(address) => Some(spec.resolved_to(address)),
            None => Some(spec),
        }
    }
}

impl<'a> ManifestReader<'a, '_> {
    pub(super) fn package_lock(&mut self) {
        let Some(root) = self.node(self.text) else { return };
        // Version 1 of the format nests its entries, and later versions list them by path.
        let is_nested = root.packages.is_empty();
        let top = if is_nested { root.dependencies } else { root.packages };
        let mut unread: Vec<_> = top.into_iter().map(|(path, entry)| (path, entry, 0)).collect();
        let mut locked = Vec::new();
        let mut requested = FxHashSet::default();
        while let Some((path, entry, depth)) = unread.pop() {
            let Some(node) = self.node(entry.get()) else { continue };
            requested.extend(node.unusual_requests());
            let name = if is_nested {
                Some(&*path)
            } else {
                path.rsplit_once("node_modules/").map(|(_, name)| name)
            };
            if !node.link
                && let Some(spec) = name.and_then(|name| node.spec(name))
            {
                let span = self.span_of_key(&path, entry);
                let dependency = Dependency { is_dev: node.dev, ..self.locked(spec, span) };
                locked.push((depth + path.matches("node_modules/").count(), dependency));
            }
            if is_nested && depth < limits::NESTING {
                unread.extend(
                    node.dependencies.into_iter().map(|(name, entry)| (name, entry, depth + 1)),
                );
            } else if is_nested && !node.dependencies.is_empty() {
                self.collector.gap(self.file, soulsieve_text::format::Refusal::TooDeep.to_string());
            }
        }
        // The shallowest entries go first, so that they are the entries that the manifest is
        // matched with.
        locked.sort_by_key(|(depth, dependency)| (*depth, dependency.place.span.start));
        for (_, mut dependency) in locked {
            dependency.is_diverted = is_alias_or_address(&dependency.spec)
                && !requested.contains(&dependency.spec.own_key());
            self.collector.add(dependency);
        }
    }

    /// The span of the quoted `key` that stands before a value.
    fn span_of_key(&self, key: &str, value: &RawValue) -> Span {
        let value_start = self.span_of(value.get()).start;
        let end = self.text[..value_start].trim_end_matches([':', ' ']).len();
        self.text.floor_char_boundary(end.saturating_sub(key.len() + 2))..end
    }

    /// Parses a slice of the file, and notes a fault if that fails.
    fn node(&mut self, json: &'a str) -> Option<Node<'a>> {
        let error = match serde_json::from_str(json) {
            Ok(node) => return Some(node),
            Err(error) => error,
        };
        let line = json.split_inclusive('\n').nth(error.line().saturating_sub(1)).unwrap_or(json);
        let start = self.span_of(line).start;
        self.fault(start..self.text.ceil_char_boundary(start + 1), &without_position(&error));
        None
    }

    pub(super) fn yarn_lock(&mut self) {
        let begins_entry = |line: &str| !line.starts_with([' ', '#', '\r', '\n']);
        for entry in entries(self.text, 0..self.text.len(), begins_entry) {
            let text = self.text[entry.clone()].trim_end();
            let head =
                entry.start..entry.start + text.lines().next().unwrap_or_default().trim_end().len();
            if text.starts_with("__metadata") {
                continue;
            }
            match yarn_entry(text) {
                Some(spec) if matches!(spec.source, Source::Path(_)) => {}
                Some(spec) => {
                    let requests_an_address = text[..head.len()]
                        .replace("@npm:", "@")
                        .trim_end_matches(':')
                        .contains([':', '#']);
                    let is_diverted = !spec.source.is_a_registry() && !requests_an_address;
                    self.collector.add(Dependency { is_diverted, ..self.locked(spec, head) });
                }
                None => self.fault(head, "this entry is not understood"),
            }
        }
    }

    pub(super) fn pnpm_lock(&mut self) {
        let sections =
            entries(self.text, 0..self.text.len(), |line| line.starts_with(char::is_alphabetic));
        let text = self.text;
        for section in
            sections.into_iter().filter(|span| text[span.clone()].starts_with("packages:"))
        {
            let begins_entry = |line: &str| {
                line.strip_prefix("  ").is_some_and(|rest| !rest.starts_with(char::is_whitespace))
            };
            for entry in entries(text, section, begins_entry) {
                let line = text[entry.clone()].lines().next().unwrap_or_default().trim();
                for package in self.part("yaml", entry).children() {
                    if let Some((spec, is_diverted)) = pnpm_entry(&package) {
                        self.collector.add(Dependency {
                            is_diverted,
                            ..self.locked(spec, self.span_of(line))
                        });
                    }
                }
            }
        }
    }

    pub(super) fn bun_lock(&mut self) {
        let mut document = parse_json_of_any_size(self.text);
        // Bun writes trailing commas, so faults count only if nothing could be parsed.
        if document.root.is_some() {
            document.faults.clear();
        }
        for package in self.accept(document).get("packages").children() {
            let [resolution, address, ..] = &package.children()[..] else { continue };
            if let Some(spec) = Spec::of_npm_word(resolution.text())
                && !matches!(spec.source, Source::Path(_))
            {
                let was_from_a_registry = spec.source.is_a_registry();
                let spec = Spec { has_hash: true, ..spec }.resolved_to(address.text());
                let is_diverted = was_from_a_registry && !spec.source.is_a_registry();
                self.collector
                    .add(Dependency { is_diverted, ..self.locked(spec, resolution.span.clone()) });
            }
        }
    }
}

fn is_alias_or_address(spec: &Spec) -> bool {
    spec.alias.is_some() || matches!(spec.source, Source::Url(_) | Source::Git(_))
}

/// Reads an entry whose key is `name@1.0.0(peer@2)`, or before version 6 `/name/1.0.0_peer`. Also
/// returns whether the entry is diverted.
fn pnpm_entry(package: &Field) -> Option<(Spec, bool)> {
    let key = package.key().trim_start_matches('/').split('(').next()?;
    let older = || {
        let (name, version) = key.rsplit_once('/')?;
        Spec::of_npm(name, version.split('_').next()?).filter(|spec| spec.version.is_some())
    };
    let spec = older().or_else(|| Spec::of_npm_word(key))?;
    let was_from_a_registry = spec.source.is_a_registry();
    let spec = Spec { has_hash: package.get("resolution.integrity").node.is_some(), ..spec };
    let spec = spec.resolved_to(package.get("resolution.tarball").text());
    let is_diverted = was_from_a_registry && !spec.source.is_a_registry();
    Some((spec, is_diverted))
}

/// Yarn 1 writes `version "1.0.0"`, and later ones `version: 1.0.0`.
fn yarn_entry(text: &str) -> Option<Spec> {
    let (head, body) = text.split_once('\n')?;
    let request = head.split(',').next()?.trim().trim_end_matches(':').trim_matches('"');
    let field = |name: &str| {
        let value = body.lines().find_map(|line| {
            line.strip_prefix("  ")?.strip_prefix(name)?.strip_prefix([' ', ':'])
        })?;
        Some(value.trim().trim_matches('"'))
    };
    let resolution = field("resolution").filter(|text| !text.contains("@patch:"));
    let requested = Spec::of_npm_word(resolution.unwrap_or(request))?;
    let spec = Spec { version: Some(field("version")?.to_owned()), range: None, ..requested };
    let spec = Spec { has_hash: field("integrity").or(field("checksum")).is_some(), ..spec };
    match field("resolved") {
        Some(address) => Some(spec.resolved_to(address)),
        None => Some(spec),
    }
}
