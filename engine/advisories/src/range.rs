//! OSV's ranges: a timeline of the versions at which a fault came and went.
//!
//! ```text
//! introduced 0, fixed 1.2, introduced 2.0, last_affected 2.3    holds 1.1 and 2.3, and neither 1.2 nor 2.4
//! ```

use serde::{Deserialize, Serialize};
use soulsieve_dependencies::{Ecosystem, Version};

/// OSV's stand-in for a version that sorts before every other.
const BEGINNING: &str = "0";

#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Range(Vec<Event>);

/// What happens at one version. Of two events at the same version, the later variant here wins.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    Fixed(String),
    Introduced(String),
    LastAffected(String),
    Limit(String),
}

impl Range {
    pub(crate) fn contains_everything(&self) -> bool {
        matches!(&self.0[..], [Event::Introduced(start)] if start == BEGINNING)
    }

    /// The versions at which the fault was introduced.
    pub(crate) fn starts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|event| {
            if let Event::Introduced(start) = event { Some(&**start) } else { None }
        })
    }

    pub(crate) fn contains(&self, ecosystem: Ecosystem, version: &Version) -> bool {
        let timeline = self.timeline(ecosystem).unwrap_or_default();
        let here = Some(version);
        let mut limits =
            timeline.iter().filter(|(_, event)| matches!(event, Event::Limit(_))).peekable();
        let is_before_a_limit =
            limits.peek().is_none() || limits.any(|(at, _)| at.is_none() || here < at.as_ref());
        if !is_before_a_limit {
            return false;
        }
        let mut is_affected = false;
        for (at, event) in &timeline {
            match event {
                Event::Introduced(_) if here >= at.as_ref() => is_affected = true,
                Event::Fixed(_) if here >= at.as_ref() => is_affected = false,
                Event::LastAffected(_) if here > at.as_ref() => is_affected = false,
                _ => {}
            }
        }
        is_affected
    }

    /// The first fix after a version, parsed and as written.
    pub(crate) fn fix_after(
        &self,
        ecosystem: Ecosystem,
        version: &Version,
    ) -> Option<(Version, &str)> {
        self.timeline(ecosystem)?.into_iter().find_map(|(at, event)| match event {
            Event::Fixed(text) => Some((at.filter(|at| at > version)?, &**text)),
            _ => None,
        })
    }

    /// The events in the order of their versions. The beginning and an endless limit have no
    /// version. Returns `None` if a version cannot be parsed.
    fn timeline(&self, ecosystem: Ecosystem) -> Option<Vec<(Option<Version>, &Event)>> {
        let mut timeline = Vec::new();
        for event in &self.0 {
            let at = match event {
                Event::Introduced(text) if text == BEGINNING => None,
                Event::Limit(text) if text.contains('*') => None,
                Event::Introduced(text)
                | Event::Fixed(text)
                | Event::LastAffected(text)
                | Event::Limit(text) => Some(Version::parse(ecosystem, text)?),
            };
            timeline.push((at, event));
        }
        timeline.sort();
        Some(timeline)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held(ecosystem: Ecosystem, events: &str, versions: &str) -> String {
        let range: Range = serde_json::from_str(events).unwrap();
        let held = versions
            .split(' ')
            .filter(|text| range.contains(ecosystem, &Version::parse(ecosystem, text).unwrap()));
        held.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn events_count_in_the_order_of_their_versions() {
        let events = r#"[{"last_affected": "2.3"}, {"introduced": "2.0"}, {"fixed": "1.10"}, {"introduced": "0"}]"#;
        assert_eq!(
            held(Ecosystem::Pypi, events, "0.0a1 1.9 1.10rc1 1.10 2.0 2.3.0 2.3.post1"),
            "0.0a1 1.9 1.10rc1 2.0 2.3.0"
        );
        let limited = r#"[{"introduced": "1.0.0"}, {"limit": "2.0.0"}]"#;
        assert_eq!(
            held(Ecosystem::Golang, limited, "v1.0.0-beta v1.0.0+incompatible v2.0.0"),
            "v1.0.0+incompatible"
        );
    }
}
