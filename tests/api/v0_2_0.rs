//! Every public item that soulsieve-engine 0.2.0 adds, with its type. Never change this file: a
//! later release adds one.

use soulsieve_engine::store::{Change, ChangeKind};
use soulsieve_engine::{
    Around, Behaviour, Confidence, Deed, Excluded, Finding, Kind, Location, Report, RuleInfo,
    ScannerBuilder, Step, Threat,
};

pub fn reports(report: Report, finding: Finding, location: Location, rule: RuleInfo) {
    let _: (Option<Threat>, Behaviour, Vec<Excluded>) =
        (report.threat, report.behaviour, report.excluded);
    let _: (Option<Threat>, Option<Confidence>, Option<u8>, Vec<Step>) =
        (finding.threat, finding.confidence, finding.triage, finding.steps);
    let _: (Vec<Step>, Option<Box<Around>>, Option<Threat>) =
        (location.steps, location.around, rule.threat);
    let _ = [Threat::None, Threat::Careless, Threat::Suspicious, Threat::Hostile];
    let _ = [Confidence::Low, Confidence::Medium, Confidence::High];
    let _ = [Kind::Plugin, Kind::AgentHome, Kind::Project];
}

pub fn parts(around: Around, excluded: Excluded, step: Step, deed: Deed) {
    let _: [Vec<String>; 2] = [around.above, around.below];
    let _: [String; 2] = [excluded.file, excluded.reason];
    let _: (String, String, usize) = (step.message, step.file, step.line);
    let _: (String, Option<String>, String, usize, bool) =
        (deed.value, deed.kind, deed.file, deed.line, deed.documented);
}

pub fn behaviour(now: Behaviour, change: &Change, builder: ScannerBuilder) {
    let _: (Behaviour, bool) = (now.since(&change.new_behaviour()), now.is_empty());
    let _: Vec<(&'static str, &[Deed])> = now.lists().collect();
    let Behaviour {
        hosts, reads, writes, environment, commands, installs, startup, cut_short, ..
    } = now;
    let _: ([Vec<Deed>; 7], Vec<String>) =
        ([hosts, reads, writes, environment, commands, installs, startup], cut_short);
    let _: (ChangeKind, ScannerBuilder) = (ChangeKind::BehaviourChanged, builder.only("SEC001"));
}

pub fn models(_: soulsieve_engine::semantic::Protocol) {}
