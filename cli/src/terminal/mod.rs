//! Everything that is printed. Styles are stripped unless the output is a terminal that wants them.

pub mod behaviour;
pub mod diff;
pub mod markdown;
pub mod outline;
pub mod patch;
mod progress;
pub mod report;
pub mod snippet;
pub mod summary;
pub mod trace;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use annotate_snippets::Level;
use anyhow::Context;
pub use progress::{Progress, while_asking};
use soulsieve_engine::printable_json;
use soulsieve_engine::{PackError, Waiver, Waivers, escape};

use crate::outcome::Outcome;

pub mod style {
    use anstyle::{AnsiColor, Style};

    pub const BOLD: Style = Style::new().bold();
    pub const DIM: Style = Style::new().dimmed();
    pub const GUTTER: Style = AnsiColor::BrightBlue.on_default().bold();
    pub const GOOD: Style = AnsiColor::Green.on_default().bold();
    pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
    pub const BAD: Style = AnsiColor::Red.on_default().bold();
}

/// Writes the command's output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::new(crate::output::styled());
    forgive_closed_pipe(write(&mut out).and_then(|()| out.flush()))
}

/// The last words of a command that did its work.
pub fn done(text: &str) -> anyhow::Result<Outcome> {
    print(|out| writeln!(out, "{text}")).map(|()| Outcome::Passed)
}

/// A reader that has seen enough, such as `head`, is no error.
pub fn forgive_closed_pipe(written: io::Result<()>) -> anyhow::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write the output"),
    }
}

pub fn json(out: &mut dyn Write, value: &impl serde::Serialize, pretty: bool) -> io::Result<()> {
    let text =
        if pretty { serde_json::to_string_pretty(value) } else { serde_json::to_string(value) }?;
    writeln!(out, "{}", printable_json(text))
}

pub fn print_error(error: &anyhow::Error) {
    let text = match error.downcast_ref::<PackError>() {
        Some(broken) => broken
            .problems
            .iter()
            .map(|problem| snippet::problem(problem, Level::ERROR))
            .collect::<Vec<_>>()
            .join("\n\n"),
        None => format!("{0}error{0:#}: {1}", style::BAD, escape(&format!("{error:#}"))),
    };
    // With standard error closed too, the exit status is all that is left to say it.
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn print_note(note: &str) {
    let _ = writeln!(anstream::stderr(), "{0}note{0:#}: {1}", style::BOLD, escape(note));
}

pub fn print_warning(warning: &str) {
    let _ = writeln!(anstream::stderr(), "{0}warning{0:#}: {1}", style::DOUBTFUL, escape(warning));
}

pub fn print_unused<'a>(waivers: impl IntoIterator<Item = &'a Waiver>) {
    for waiver in waivers {
        let place = [&waiver.package, &waiver.path]
            .into_iter()
            .flatten()
            .cloned()
            .collect::<Vec<_>>()
            .join("/");
        let why = if waiver.has_expired() {
            "has expired"
        } else {
            "is unused: no package of that name has the finding, or its text has changed"
        };
        print_note(&format!("the waiver of {} in {place} {why}", waiver.rule));
    }
}

pub fn print_lacking_a_basis(waivers: &Waivers) {
    let number = waivers.lacking_a_basis().count();
    if number > 0 {
        print_note(&format!(
            "{} would still hold if the data of its finding came from elsewhere; `soulsieve waive` adds the missing `basis`",
            count(number, "waiver")
        ));
    }
}

/// Such as "1 error" and "2 errors".
/// Asks on the terminal. Anything but a yes is a no.
pub fn agrees(question: &str) -> io::Result<bool> {
    write!(io::stderr(), "\n{question} [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(&*answer.trim().to_ascii_lowercase(), "y" | "yes"))
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn path(path: &Path) -> String {
    escape(&path.to_string_lossy()).into_owned()
}

/// A path in a command that the user may copy.
pub fn argument(given: &Path) -> String {
    let text = path(given);
    shlex::try_quote(&text).map_or(text.clone(), Into::into)
}

pub fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

pub fn share(part: usize, whole: usize) -> String {
    format!("{part}/{whole} ({:.1}%)", percent(part, whole))
}
