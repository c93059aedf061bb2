//! CycloneDX 1.6: one bill of materials for all packages.
//!
//! A library or a host that several packages share is listed once, so nothing is written before the
//! last package is known.

mod parts;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use parts::{Parts, properties};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use soulsieve_engine::{AdvisoryCollection, Report, Scanner, escape};

use super::Encoder;
use crate::terminal;

/// The `bom-ref` of what was scanned.
const INPUT: &str = "input";

/// Collects the parts of every report, and writes them as one document at the end.
pub struct Bom<'a> {
    title: String,
    scanner: &'a Scanner,
    collected: Mutex<Collected>,
}

/// The parts of the document that are known so far, each by its `bom-ref`.
#[derive(Default)]
struct Collected {
    packages: usize,
    components: BTreeMap<String, Box<RawValue>>,
    services: BTreeMap<String, Box<RawValue>>,
    depends_on: BTreeMap<String, BTreeSet<String>>,
    /// Each vulnerability, with the `bom-ref` of everything that it affects.
    vulnerabilities: BTreeMap<String, (Value, BTreeSet<String>)>,
    incomplete: Vec<String>,
}

impl<'a> Bom<'a> {
    pub fn new(title: &str, scanner: &'a Scanner) -> Self {
        Self { title: escape(title).into_owned(), scanner, collected: Mutex::default() }
    }

    fn collected(&self) -> MutexGuard<'_, Collected> {
        self.collected.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn metadata(&self) -> Value {
        let mut facts = Vec::new();
        for pack in self.scanner.packs() {
            facts.push(("rule-pack", format!("{}@{}", pack.name, pack.version)));
        }
        let collections = self.scanner.advisories();
        for AdvisoryCollection { name, records, newest, .. } in &collections {
            facts.push((
                "advisories",
                format!("{}: {records} records, the newest of {newest}", escape(name)),
            ));
        }
        if collections.is_empty() {
            facts.push(("advisories", "none".to_owned()));
        }
        json!({
            "timestamp": format!("{:.0}", jiff::Timestamp::now()),
            "tools": { "components": [{ "type": "application", "name": "soulsieve", "version": env!("CARGO_PKG_VERSION") }] },
            "component": { "type": "application", "bom-ref": INPUT, "name": self.title },
            "properties": properties(facts),
        })
    }
}

impl Collected {
    fn add(&mut self, report: &Report) {
        // JSON lines may repeat a name, so each package has a number.
        self.packages += 1;
        let package_ref = format!("package-{}:{}", self.packages, escape(&report.package));
        if !report.incomplete.is_empty() {
            self.incomplete.push(package_ref.clone());
        }
        let Parts { components, services, depends_on, vulnerabilities } =
            Parts::of(report, &package_ref);
        for (kept, new) in [(&mut self.components, components), (&mut self.services, services)] {
            for part in new {
                let reference = part["bom-ref"].as_str().unwrap_or_default().to_owned();
                if let Ok(raw) = serde_json::value::to_raw_value(&part) {
                    kept.entry(reference).or_insert(raw);
                }
            }
        }
        for (from, to) in depends_on.into_iter().chain([(INPUT.to_owned(), package_ref)]) {
            self.depends_on.entry(from).or_default().insert(to);
        }
        for (vulnerability, affected) in vulnerabilities {
            let reference = vulnerability["bom-ref"].as_str().unwrap_or_default().to_owned();
            let (_, all_affected) =
                self.vulnerabilities.entry(reference).or_insert((vulnerability, BTreeSet::new()));
            all_affected.insert(affected);
        }
    }
}

impl Encoder for Bom<'_> {
    fn lists_everything(&self) -> bool {
        true
    }

    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
        out.write_all(report.to_json().as_bytes())
    }

    fn defer_entry(&self, entry: &[u8]) -> bool {
        if let Ok(report) = serde_json::from_slice(entry) {
            self.collected().add(&report);
        }
        true
    }

    fn tail(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(serde::Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Document {
            bom_format: &'static str,
            spec_version: &'static str,
            version: u32,
            metadata: Value,
            components: Vec<Box<RawValue>>,
            services: Vec<Box<RawValue>>,
            dependencies: Vec<Value>,
            compositions: Vec<Value>,
            vulnerabilities: Vec<Value>,
        }
        let Collected { components, services, depends_on, vulnerabilities, incomplete, .. } =
            std::mem::take(&mut *self.collected());
        let with_affected = |(mut vulnerability, affected): (Value, BTreeSet<String>)| {
            vulnerability["affects"] =
                affected.iter().map(|reference| json!({ "ref": reference })).collect();
            vulnerability
        };
        let mut compositions = Vec::new();
        if !incomplete.is_empty() {
            compositions.push(json!({ "aggregate": "incomplete", "assemblies": incomplete }));
        }
        let document = Document {
            bom_format: "CycloneDX",
            spec_version: "1.6",
            version: 1,
            metadata: self.metadata(),
            components: components.into_values().collect(),
            services: services.into_values().collect(),
            dependencies: depends_on
                .into_iter()
                .map(|(from, to)| json!({ "ref": from, "dependsOn": to }))
                .collect(),
            compositions,
            vulnerabilities: vulnerabilities.into_values().map(with_affected).collect(),
        };
        terminal::json(out, &document, false)
    }
}
