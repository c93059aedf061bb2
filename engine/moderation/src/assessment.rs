//! What moderation needs of a report.

use std::collections::{BTreeMap, BTreeSet};

use soulsieve_base::{Confidence, Severity, Threat};
use soulsieve_scanner::{Finding, Report, Status};

use crate::{Level, Mark, suspicion};
use soulsieve_similarity::path_key;

/// How many locations of each finding can link packages.
const LOCATIONS_READ: usize = 10;
const LONGEST_LABEL: usize = 100;
/// A package discusses attacks if context has set aside or softened the hits of this many rules
/// about attacks.
const MANY_EXCUSED: usize = 4;

/// The summary of one report that moderation works with.
#[derive(Debug)]
pub struct Assessment {
    pub status: Status,
    pub threat: Option<Threat>,
    /// The highest confidence among the findings that support the threat.
    pub confidence: Option<Confidence>,
    pub level: Level,
    /// How much the findings speak against the package.
    pub points: i32,
    pub score: u8,
    /// The codes of the errors and warnings, the gravest first.
    pub codes: Vec<String>,
    pub(crate) is_incomplete: bool,
    /// Whether the package has an error that shows signs of an attack.
    pub(crate) fails_for_attack: bool,
    /// Whether the package quotes or describes many attacks, as a scanner does.
    pub(crate) discusses_attacks: bool,
    /// The public hosts that its code contacts.
    pub(crate) contacted: Vec<String>,
    /// The hosts that a pack lists as open to anyone, such as paste sites.
    services: Vec<String>,
    /// The addresses that signs of an attack point at, each with the gravest threat among those
    /// signs.
    addresses: BTreeMap<String, Threat>,
    passages: Vec<FlaggedLine>,
    /// The path keys of the files that have signs of an attack.
    pub(crate) files: Vec<[u8; 4]>,
}

/// A line with a sign of an attack.
#[derive(Debug)]
struct FlaggedLine {
    fingerprint: String,
    label: String,
    threat: Threat,
}

impl Assessment {
    pub fn of(report: &Report) -> Self {
        let mut alarms: Vec<&Finding> = report.errors.iter().chain(&report.warnings).collect();
        alarms.sort_by_key(|finding| {
            std::cmp::Reverse((finding.supported_threat(), finding.severity, finding.confidence))
        });
        let gravest = alarms.first().copied();
        let is_incomplete = !report.incomplete.is_empty();
        let threat =
            gravest.map(Finding::supported_threat).filter(|&threat| threat != Threat::None);
        let level = match threat {
            Some(Threat::Hostile) => Level::Hostile,
            Some(Threat::Suspicious) => Level::Suspicious,
            Some(_) => Level::Careless,
            None if is_incomplete => Level::Unknown,
            None => Level::None,
        };
        let mut seen = BTreeSet::new();
        let codes = alarms
            .iter()
            .map(|finding| &finding.code)
            .filter(|code| seen.insert(*code))
            .cloned()
            .collect();

        alarms.retain(|finding| finding.supported_threat() >= Threat::Suspicious);
        let discusses_attacks = excused_attacks(report) >= MANY_EXCUSED;
        let mut assessment = Self {
            status: report.status,
            threat: if is_incomplete { threat } else { threat.or(Some(Threat::None)) },
            confidence: gravest.and_then(|finding| finding.confidence),
            level,
            points: suspicion::of_findings(level, &alarms, is_incomplete, discusses_attacks),
            score: report.score,
            codes,
            is_incomplete,
            fails_for_attack: alarms.iter().any(|finding| finding.severity == Severity::Error),
            discusses_attacks,
            contacted: public_hosts(report).map(|(host, _)| host.to_owned()).collect(),
            services: public_hosts(report)
                .filter(|(_, kind)| !["named", "bare-address"].contains(kind))
                .map(|(host, _)| host.to_owned())
                .collect(),
            addresses: BTreeMap::new(),
            passages: Vec::new(),
            files: Vec::new(),
        };
        for finding in alarms {
            assessment.add_attack(finding);
        }
        assessment
    }

    /// Notes the file, addresses and lines of a finding that shows signs of an attack. The gravest
    /// finding must come first.
    fn add_attack(&mut self, finding: &Finding) {
        let threat = finding.supported_threat();
        self.files.extend(finding.file.as_deref().map(path_key));
        let gravest = finding.locations.iter().filter(|location| {
            location.severity.is_none_or(|severity| severity == finding.severity)
        });
        for location in gravest.take(LOCATIONS_READ) {
            for address in &location.addresses {
                self.addresses.entry(address.clone()).or_insert(threat);
                // A report leaves out the host of a service that is open to anyone.
                let host = address.split_once('/').map(|(host, _)| host.to_owned());
                let is_listed = |host: &String| {
                    location.addresses.iter().any(|other| other.trim_start_matches("www.") == host)
                };
                self.services.extend(host.filter(|host| !is_listed(host)));
            }
            let Some(fingerprint) = location.fingerprint.clone() else { continue };
            let text = location.decoded.as_ref().unwrap_or(&location.excerpt.text);
            let (start, rest) = text.split_at(text.floor_char_boundary(LONGEST_LABEL));
            let words = start.split_whitespace().collect::<Vec<_>>().join(" ");
            let label =
                format!("{}: {words}{}", finding.code, if rest.is_empty() { "" } else { "…" });
            self.passages.push(FlaggedLine { fingerprint, label, threat });
        }
    }

    /// What the package's signs of an attack point at.
    pub(crate) fn flagged(&self) -> impl Iterator<Item = Mark<'_>> {
        self.marks_from(Threat::Suspicious)
    }

    /// What the package's hostile findings point at.
    pub(crate) fn hostile_marks(&self) -> impl Iterator<Item = Mark<'_>> {
        self.marks_from(Threat::Hostile)
    }

    fn marks_from(&self, least: Threat) -> impl Iterator<Item = Mark<'_>> {
        let addresses = self.addresses.iter().filter(move |&(_, &threat)| threat >= least);
        let passages = self.passages.iter().filter(move |passage| passage.threat >= least);
        addresses
            .map(|(address, _)| Mark::of_address(address))
            .chain(passages.map(|passage| Mark::Passage(&passage.fingerprint)))
    }

    /// The label of the flagged line with this fingerprint.
    pub(crate) fn passage(&self, fingerprint: &str) -> &str {
        let passage = self.passages.iter().find(|passage| passage.fingerprint == fingerprint);
        passage.map_or("", |passage| &passage.label)
    }

    /// Whether the mark is a host that anyone can use. A subdomain of such a host, such as a
    /// tunnel's, belongs to one person.
    pub(crate) fn is_a_service(&self, mark: Mark<'_>) -> bool {
        let Mark::Host(host) = mark else { return false };
        // Behaviour also gives a kind to a host on a list of indicators, and a finding lists such a
        // host.
        self.services.iter().any(|service| service == host)
            && !self.addresses.contains_key(host)
            && mark.wider().is_none()
    }
}

/// The public hosts that a package's code contacts, each with its kind.
fn public_hosts(report: &Report) -> impl Iterator<Item = (&str, &str)> {
    report.behaviour.hosts.iter().filter_map(|action| {
        let kind = action.kind.as_deref()?;
        let is_public = !["loopback", "private", "unknown"].contains(&kind);
        is_public.then(|| (action.value.trim_start_matches("{}."), kind))
    })
}

/// How many rules about attacks matched something that its context excuses.
fn excused_attacks(report: &Report) -> usize {
    let findings = report.errors.iter().chain(&report.warnings).chain(&report.suppressed);
    let excused = findings
        .filter(|finding| finding.reason.is_some() && finding.threat >= Some(Threat::Suspicious));
    excused.map(|finding| &finding.code).collect::<BTreeSet<_>>().len()
}
