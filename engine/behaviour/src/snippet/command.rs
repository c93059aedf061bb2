//! The commands that one setting gives. Hosts agree on a few shapes:
//!
//! ```text
//! "fmt --all"                                      a line for the shell
//! ["fmt", "--all"]                                 a program and its arguments
//! {"command": "fmt", "args": ["--all"]}            either, with further arguments
//! {"command": "…", "shell": "powershell"}          a line for PowerShell
//! {"command": "…", "windows": "…", "osx": {…}}     another for each system, in any of these shapes
//! ```

use soulsieve_text::format::{Field, Value};
use soulsieve_text::span::Span;

use crate::Language;

const PROGRAM_KEYS: [&str; 4] = ["command", "cmd", "exec", "path"];
const ARGUMENT_KEYS: [&str; 2] = ["args", "arguments"];
const VARIANT_KEYS: [(&str, Language); 7] = [
    ("bash", Language::Shell),
    ("linux", Language::Shell),
    ("osx", Language::Shell),
    ("powershell", Language::PowerShell),
    ("windows", Language::PowerShell),
    ("commandWindows", Language::PowerShell),
    ("command_windows", Language::PowerShell),
];

/// A command line that a setting gives, with the shell that runs it.
pub(super) struct Command {
    /// Where the setting is written.
    pub(super) span: Span,
    pub(super) line: String,
    pub(super) shell: Language,
}

/// The setting's own command, and its variants for other systems.
pub(super) fn commands_of(field: &Field) -> Vec<Command> {
    let is_for_powershell = ["shell", "options.shell.executable"].iter().any(|key| {
        let name = crate::syntax::program_name(field.get(key).text());
        Language::named(&name) == Some(Language::PowerShell)
    });
    let shell = if is_for_powershell { Language::PowerShell } else { Language::Shell };
    let variants =
        VARIANT_KEYS.iter().filter_map(|&(key, shell)| command_of(&field.get(key), field, shell));
    command_of(field, field, shell).into_iter().chain(variants).collect()
}

/// The program and its arguments, for the list of servers. A line for the shell is split at its
/// spaces.
pub(super) fn words_of(field: &Field) -> Vec<String> {
    let first_of =
        |keys: &[&str]| keys.iter().map(|key| field.get(key)).find(|member| member.node.is_some());
    let words = |field: Field| match field.value() {
        Some(Value::Object(_)) => words_of(&field),
        Some(Value::String(line)) => line.split_whitespace().map(str::to_owned).collect(),
        _ => field.children().iter().filter_map(Field::scalar).collect(),
    };
    let Some(program) = first_of(&PROGRAM_KEYS) else { return Vec::new() };
    [program].into_iter().chain(first_of(&ARGUMENT_KEYS)).flat_map(words).collect()
}

/// A variant takes any key that it leaves out from the `whole` setting.
fn command_of(field: &Field, whole: &Field, shell: Language) -> Option<Command> {
    if !matches!(field.value()?, Value::Object(_)) {
        return Some(Command { span: field.span.clone(), line: line_of(field)?, shell });
    }
    let first_of = |keys: &[&str]| {
        let mut members =
            [field, whole].into_iter().flat_map(|owner| keys.iter().map(move |key| owner.get(key)));
        members.find(|member| member.node.is_some())
    };
    let program = first_of(&PROGRAM_KEYS)?;
    let arguments = first_of(&ARGUMENT_KEYS);
    let Some(line) = line_of(&program).filter(|line| !line.is_empty()) else {
        // Some hosts nest the program and its arguments once more.
        let is_nested = program.is_an_object();
        return if is_nested { command_of(&program, &program, shell) } else { None };
    };
    // Without arguments, a path is more likely a file to load.
    if program.key() == "path" && arguments.is_none() {
        return None;
    }
    let last = arguments.as_ref().unwrap_or(&program);
    let span = program.span.start.min(last.span.start)..program.span.end.max(last.span.end);
    let arguments = arguments.as_ref().and_then(line_of).unwrap_or_default();
    Some(Command { span, line: format!("{line} {arguments}"), shell })
}

fn line_of(field: &Field) -> Option<String> {
    // A task may write a text as `{"value": …, "quoting": …}`.
    let text_of = |word: &Field| word.scalar().or_else(|| word.get("value").scalar());
    match field.value()? {
        Value::Array(_) => {
            let words = field
                .children()
                .into_iter()
                .map(|word| quoted(&text_of(&word).unwrap_or_default()));
            Some(Vec::from_iter(words).join(" "))
        }
        Value::String(_) | Value::Object(_) => text_of(field),
        _ => None,
    }
}

pub(super) fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}
