//! JUnit's XML, with a suite for each package.
//!
//! An error is a failed case, and what was not checked is a case in error. A warning is a case that
//! passes with output.

use std::io::{self, Write};

use soulsieve_engine::{Origin, Report, Severity, escape};

use super::Encoder;
use super::alert::{Alert, alerts_of, quotation};

pub struct TestSuites<'a>(pub &'a Origin);

impl Encoder for TestSuites<'_> {
    fn head(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"soulsieve\">")
    }

    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
        let alerts = alerts_of(self.0, report);
        let count_of = |element| alerts.iter().filter(|alert| element_of(alert) == element).count();
        let (package, tests) = (xml(&report.package), alerts.len().max(1));
        writeln!(
            out,
            r#"  <testsuite name="{package}" tests="{tests}" failures="{}" errors="{}">"#,
            count_of("failure"),
            count_of("error")
        )?;
        if alerts.is_empty() {
            writeln!(out, r#"    <testcase classname="{package}" name="scan"/>"#)?;
        }
        for alert in &alerts {
            write_case(out, &package, alert)?;
        }
        writeln!(out, "  </testsuite>")
    }

    fn tail(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "</testsuites>")
    }
}

fn element_of(alert: &Alert<'_>) -> &'static str {
    if alert.is_unchecked_part() {
        "error"
    } else if alert.severity == Severity::Error {
        "failure"
    } else {
        "system-out"
    }
}

fn write_case(out: &mut dyn Write, package: &str, alert: &Alert<'_>) -> io::Result<()> {
    let (rule, file, message) = (xml(alert.rule), xml(&alert.place.path), xml(&alert.message));
    let line = alert.exact_location().map_or(1, |location| location.line);
    // Viewers keep only one case of each name, so the name includes the fingerprint.
    let name = format!("{rule} {file}:{line} {:.8}", alert.fingerprint);
    writeln!(
        out,
        r#"    <testcase classname="{package}" name="{name}" file="{file}" line="{line}">"#
    )?;
    let element = element_of(alert);
    let attributes = if element == "system-out" {
        String::new()
    } else {
        format!(r#" type="{rule}" message="{message}""#)
    };
    write!(out, "      <{element}{attributes}>{file}:{line}: {}: {message}", alert.severity)?;
    for line in
        alert.location.map(|location| quotation(&location.excerpt)).unwrap_or_default().lines()
    {
        write!(out, "\n&gt; {}", xml(line))?;
    }
    let fix = alert.fix.map(|fix| format!("\nFix: {}", xml(fix)));
    writeln!(out, "{}</{element}>\n    </testcase>", fix.unwrap_or_default())
}

/// Escapes `text` for XML. XML cannot hold control characters or the non-characters U+FFFE and
/// U+FFFF, so they are spelled out first.
fn xml(text: &str) -> String {
    let text = escape(text).replace('\u{FFFE}', r"\u{fffe}").replace('\u{FFFF}', r"\u{ffff}");
    html_escape::encode_double_quoted_attribute(&text).into_owned()
}
