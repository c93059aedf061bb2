//! What moderation needs of a report.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use soulsieve_base::{Confidence, Severity, Threat};
use soulsieve_scanner::{Finding, Report, Status};

use crate::{Mark, suspicion};
use soulsieve_similarity::path_key;

/// So many locations of each finding can link packages.
const LOCATIONS_READ: usize = 10;
const LONGEST_LABEL: usize = 100;
/// With so many signs of an attack set aside or softened by their context, a package is about attacks.
const MANY_EXCUSED: usize = 4;

/// A report's threat, with a place in the order for one that has none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    None,
    Careless,
    /// Some of it was not checked.
    Unknown,
    Suspicious,
    Hostile,
}

#[derive(Debug)]
pub struct Assessment {
    pub status: Status,
    pub threat: Option<Threat>,
    /// The highest of the findings that support its threat.
    pub confidence: Option<Confidence>,
    pub level: Level,
    /// How much its findings speak against it.
    pub points: i32,
    pub score: u8,
    /// Of its errors and warnings, the gravest first.
    pub codes: Vec<String>,
    pub(crate) is_incomplete: bool,
    /// It has an error that shows signs of an attack.
    pub(crate) fails_for_attack: bool,
    /// It quotes or describes many attacks, as a scanner does.
    pub(crate) discusses_attacks: bool,
    /// The public hosts that its code contacts.
    pub(crate) contacted: Vec<String>,
    /// Those of them that a pack lists as open to anyone, such as paste sites.
    services: Vec<String>,
    /// What its signs of an attack point at, each with the gravest threat among them.
    addresses: BTreeMap<String, Threat>,
    passages: Vec<Passage>,
    /// The keys of the files that they are in.
    pub(crate) files: Vec<[u8; 4]>,
}

/// A line with a sign of an attack.
#[derive(Debug)]
struct Passage {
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
        let public = report.behaviour.hosts.iter().filter_map(|action| {
            let kind = action
                .kind
                .as_deref()
                .filter(|kind| !["loopback", "private", "unknown"].contains(kind))?;
            Some((action.value.trim_start_matches("{}.").to_owned(), kind))
        });
        alarms.retain(|finding| finding.supported_threat() >= Threat::Suspicious);
        let discusses_attacks = excused_attacks(report) >= MANY_EXCUSED;
        let mut assessment = Self {
            status: report.status,
            threat: threat.or((!is_incomplete).then_some(Threat::None)),
            confidence: gravest.and_then(|finding| finding.confidence),
            level,
            points: suspicion::of_findings(level, &alarms, is_incomplete, discusses_attacks),
            score: report.score,
            codes,
            is_incomplete,
            fails_for_attack: alarms.iter().any(|finding| finding.severity == Severity::Error),
            discusses_attacks,
            contacted: public.clone().map(|(host, _)| host).collect(),
            services: public
                .filter(|(_, kind)| !["named", "bare-address"].contains(kind))
                .map(|(host, _)| host)
                .collect(),
            addresses: BTreeMap::new(),
            passages: Vec::new(),
            files: Vec::new(),
        };
        alarms.into_iter().for_each(|finding| assessment.note(finding));
        assessment
    }

    /// Findings come the gravest first.
    fn note(&mut self, finding: &Finding) {
        let threat = finding.supported_threat();
        self.files.extend(finding.file.as_deref().map(path_key));
        let gravest = finding
            .locations
            .iter()
            .filter(|place| place.severity.is_none_or(|own| own == finding.severity));
        for place in gravest.take(LOCATIONS_READ) {
            for address in &place.addresses {
                self.addresses.entry(address.clone()).or_insert(threat);
                // A report leaves out the host of a service that is open to anyone.
                let host = address.split_once('/').map(|(host, _)| host.to_owned());
                let is_listed = |host: &String| {
                    place.addresses.iter().any(|other| other.trim_start_matches("www.") == host)
                };
                self.services.extend(host.filter(|host| !is_listed(host)));
            }
            let Some(fingerprint) = place.fingerprint.clone() else { continue };
            let text = place.decoded.as_ref().unwrap_or(&place.excerpt.text);
            let (start, rest) = text.split_at(text.floor_char_boundary(LONGEST_LABEL));
            let words = Vec::from_iter(start.split_whitespace()).join(" ");
            let label =
                format!("{}: {words}{}", finding.code, if rest.is_empty() { "" } else { "…" });
            self.passages.push(Passage { fingerprint, label, threat });
        }
    }

    /// What its signs of an attack point at.
    pub(crate) fn flagged(&self) -> impl Iterator<Item = Mark<'_>> {
        self.marks_from(Threat::Suspicious)
    }

    /// What its hostile findings point at.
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

    pub(crate) fn passage(&self, fingerprint: &str) -> &str {
        let passage = self.passages.iter().find(|passage| passage.fingerprint == fingerprint);
        passage.map_or("", |passage| &passage.label)
    }

    /// Whether it is a host that anyone can use. A subdomain of one, such as a tunnel's, is one person's.
    pub(crate) fn is_a_service(&self, mark: Mark<'_>) -> bool {
        let Mark::Host(host) = mark else { return false };
        // Behaviour also gives a kind to a host on a list of indicators, and a finding lists such a host.
        self.services.iter().any(|service| service == host)
            && !self.addresses.contains_key(host)
            && mark.wider().is_none()
    }
}

/// How many rules about attacks matched something that its context excuses.
fn excused_attacks(report: &Report) -> usize {
    let all = report.errors.iter().chain(&report.warnings).chain(&report.suppressed);
    let excused = all
        .filter(|finding| finding.reason.is_some() && finding.threat >= Some(Threat::Suspicious));
    BTreeSet::from_iter(excused.map(|finding| &finding.code)).len()
}
