//! CycloneDX 1.6: one bill of materials for all packages.
//!
//! A library or a host that several packages share stands once, so nothing is written before the last package is known.

mod parts;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use parts::{Parts, properties};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use soulsieve_engine::{Report, Scanner, escape};

use super::Encoder;
use crate::terminal;

/// The `bom-ref` of what was scanned.
const INPUT: &str = "input";

pub struct Bom<'a> {
    title: String,
    scanner: &'a Scanner,
    gathered: Mutex<Gathered>,
}

/// Each part by its `bom-ref`.
#[derive(Default)]
struct Gathered {
    packages: usize,
    components: BTreeMap<String, Box<RawValue>>,
    services: BTreeMap<String, Box<RawValue>>,
    needs: BTreeMap<String, BTreeSet<String>>,
    /// With what each affects.
    vulnerabilities: BTreeMap<String, (Value, BTreeSet<String>)>,
    incomplete: Vec<String>,
}

impl<'a> Bom<'a> {
    pub fn new(title: &str, scanner: &'a Scanner) -> Self {
        Self { title: escape(title).into_owned(), scanner, gathered: Mutex::default() }
    }

    fn gathered(&self) -> MutexGuard<'_, Gathered> {
        self.gathered.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn metadata(&self) -> Value {
        let packs = self
            .scanner
            .packs()
            .into_iter()
            .map(|pack| ("rule-pack", format!("{}@{}", pack.name, pack.version)));
        let used = self.scanner.advisories();
        let advisories = used.iter().map(|one| {
            format!("{}: {} records, the newest of {}", escape(&one.name), one.records, one.newest)
        });
        let advisories = advisories
            .chain(used.is_empty().then(|| "none".to_owned()))
            .map(|text| ("advisories", text));
        json!({
            "timestamp": format!("{:.0}", jiff::Timestamp::now()),
            "tools": { "components": [{ "type": "application", "name": "soulsieve", "version": env!("CARGO_PKG_VERSION") }] },
            "component": { "type": "application", "bom-ref": INPUT, "name": self.title },
            "properties": properties(packs.chain(advisories)),
        })
    }
}

impl Gathered {
    fn add(&mut self, report: &Report) {
        // JSON lines may repeat a name, so each package has a number.
        self.packages += 1;
        let own = format!("package-{}:{}", self.packages, escape(&report.package));
        self.incomplete.extend((!report.incomplete.is_empty()).then(|| own.clone()));
        let Parts { components, services, needs, vulnerabilities } = Parts::of(report, &own);
        for (kept, new) in [(&mut self.components, components), (&mut self.services, services)] {
            for part in new {
                let reference = part["bom-ref"].as_str().unwrap_or_default().to_owned();
                serde_json::value::to_raw_value(&part)
                    .into_iter()
                    .for_each(|raw| _ = kept.entry(reference.clone()).or_insert(raw));
            }
        }
        for (from, to) in needs.into_iter().chain([(INPUT.to_owned(), own)]) {
            self.needs.entry(from).or_default().insert(to);
        }
        for (vulnerability, affected) in vulnerabilities {
            let reference = vulnerability["bom-ref"].as_str().unwrap_or_default().to_owned();
            self.vulnerabilities
                .entry(reference)
                .or_insert((vulnerability, BTreeSet::new()))
                .1
                .insert(affected);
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

    fn passes_on(&self, entry: &[u8]) -> bool {
        serde_json::from_slice(entry).into_iter().for_each(|report| self.gathered().add(&report));
        false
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
        let Gathered { components, services, needs, vulnerabilities, incomplete, .. } =
            std::mem::take(&mut *self.gathered());
        let affecting = |(mut vulnerability, affected): (Value, BTreeSet<String>)| {
            vulnerability["affects"] = affected.iter().map(|it| json!({ "ref": it })).collect();
            vulnerability
        };
        let document = Document {
            bom_format: "CycloneDX",
            spec_version: "1.6",
            version: 1,
            metadata: self.metadata(),
            components: components.into_values().collect(),
            services: services.into_values().collect(),
            dependencies: needs
                .into_iter()
                .map(|(from, to)| json!({ "ref": from, "dependsOn": to }))
                .collect(),
            compositions: Vec::from_iter(
                (!incomplete.is_empty())
                    .then(|| json!({ "aggregate": "incomplete", "assemblies": incomplete })),
            ),
            vulnerabilities: vulnerabilities.into_values().map(affecting).collect(),
        };
        terminal::json(out, &document, false)
    }
}
