//! The shell commands in files of languages that are not parsed.

use std::sync::LazyLock;

use regex_automata::meta::Regex;
use smol_str::SmolStr;
use soulsieve_text::lines_in;
use soulsieve_text::span::{Rewriter, Span};

use super::unlabelled::opens_with_command;
use super::{Extractor, Placement};
use crate::{Language, SourceFile};

/// Languages that are not parsed, each with its extensions and interpreters.
const LANGUAGES: [(&str, &[&str]); 22] = [
    ("AppleScript", &["applescript", "scpt", "osascript"]),
    ("AutoHotkey", &["ahk"]),
    ("awk", &["awk", "gawk"]),
    ("C", &["c"]),
    ("C#", &["cs", "csx"]),
    ("C++", &["cpp", "cc", "cxx"]),
    ("Dart", &["dart"]),
    ("Elixir", &["ex", "exs", "elixir"]),
    ("Go", &["go"]),
    ("Groovy", &["groovy", "gradle"]),
    ("Java", &["java"]),
    ("Julia", &["jl", "julia"]),
    ("Kotlin", &["kt", "kts"]),
    ("Lua", &["lua", "luajit"]),
    ("Perl", &["pl", "pm", "perl"]),
    ("PHP", &["php"]),
    ("R", &["r", "rscript"]),
    ("Ruby", &["rb", "ruby"]),
    ("Rust", &["rs"]),
    ("Swift", &["swift"]),
    ("Tcl", &["tcl", "exp", "tclsh", "expect"]),
    ("VBScript", &["vbs"]),
];

/// Finds a language that is not parsed by its extension or its interpreter's name, in lower case.
pub(crate) fn language_named(name: &str) -> Option<SmolStr> {
    LANGUAGES
        .iter()
        .find(|(_, names)| names.contains(&name))
        .map(|(language, _)| SmolStr::new_static(language))
}

/// The language of the file, if it is a program in a language that is not parsed.
pub(crate) fn foreign_language(source: &SourceFile<'_>) -> Option<SmolStr> {
    let (_, extension) = super::name_and_extension(source.path);
    let first_line = source.text.strip_prefix("#!").and_then(|rest| rest.lines().next());
    let by_first_line =
        || first_line.filter(|_| extension.is_empty())?.split(['/', ' ']).find_map(language_named);
    let is_parsed = super::script_language(&extension, source.text).is_some();
    if is_parsed || source.text.is_empty() {
        return None;
    }
    language_named(&extension).or_else(by_first_line)
}

/// A call that starts a program in some language, and a string soon after it. Group 1 is the
/// string.
static RUN_STRING: LazyLock<Regex> = LazyLock::new(|| {
    let runner = r#"(?i-u:system|exec\w*|popen\w*|spawn|passthru|command\w*|shell script|\.run|\.args?|"-c")"#;
    let patterns = [
        format!(r#"{runner}[\s(\[,{{]*"((?:[^"\\\n]|\\.)*\s(?:[^"\\\n]|\\.)*)""#),
        format!(r"{runner}[\s(\[,{{]*'([^'\n]*\s[^'\n]*)'"),
        r"(?m)(?:^\s*|=\s*)`([^`\n]+)`".to_owned(),
        r"(?-u:\b)(?:qx|%x)\(([^\n]+)\)".to_owned(),
    ];
    Regex::new_many(&patterns).expect("the patterns are valid")
});

/// `%NAME%`, a backslash, and `@` or `set` before a command.
static BATCH_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?im-u)%\w+%|\\|^[ \t]*(?:@|set |rem |::)").expect("the pattern is valid")
});

/// `$(NAME)`, an assignment's operator, a target's line, and the marks before a recipe's command.
static MAKE_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"(?m-u)^\w+ *[:?]?= *",
        r"(?m)^[^\s=]+ *:[^=\n]*$",
        r"(?m)^\t[@+-]+",
        r"(?-u)\$\(\w+\)",
        r"\$\$",
        r"\$\(shell ",
    ];
    Regex::new_many(&patterns).expect("the patterns are valid")
});

impl Extractor<'_, '_> {
    pub(super) fn commands_in_strings(&mut self) {
        for found in RUN_STRING.captures_iter(self.text) {
            let Some(string) = found.get_group(1).map(|string| string.range()) else { continue };
            let command = &self.text[string.clone()];
            if opens_with_command(command, self.models) {
                let mut rewriter = Rewriter::new(command);
                rewriter.replace(0..command.len(), &command.replace("\\\"", "\""));
                self.add_rewritten(
                    Language::Shell,
                    string.start,
                    rewriter.finish(),
                    Placement::Extract,
                );
            }
        }
    }

    /// Translates a batch file, whose commands and redirections are close to the shell's.
    pub(super) fn batch_file(&mut self) {
        self.as_shell(&BATCH_SYNTAX, |written| {
            match written.trim_start().to_ascii_lowercase().as_str() {
                "\\" => "/".into(),
                "rem " | "::" => "# ".into(),
                "@" | "set " => String::new(),
                _ => format!("${{{}}}", written.trim_matches('%')),
            }
        });
    }

    pub(super) fn makefile(&mut self) {
        self.as_shell(&MAKE_SYNTAX, |written| {
            if written == "$$" {
                "$".into()
            } else if written == "$(shell " {
                "$(".into()
            } else if let Some(name) =
                written.strip_prefix("$(").and_then(|rest| rest.strip_suffix(')'))
            {
                format!("${{{name}}}")
            } else if written.trim_end().ends_with('=') {
                format!("{}=", written.trim_end_matches([' ', ':', '?', '=']))
            } else {
                String::new()
            }
        });
    }

    pub(super) fn dockerfile(&mut self) {
        let mut command: Option<Span> = None;
        for (span, line) in lines_in(self.text, 0..self.text.len()) {
            if let Some(continued) = &mut command {
                continued.end = span.end;
            } else if line.starts_with("RUN ") {
                command = Some(span.start + "RUN ".len()..span.end);
            }
            if let Some(span) = command.take_if(|_| !line.trim_end().ends_with('\\')) {
                // The command runs in a container, and only if someone builds the image.
                self.add(Language::Shell, span, Placement::Documented);
            }
        }
    }

    /// Adds the whole file as shell code, with each match of `syntax` translated.
    fn as_shell(&mut self, syntax: &Regex, translate: impl Fn(&str) -> String) {
        let mut rewriter = Rewriter::new(self.text);
        for found in syntax.find_iter(self.text) {
            rewriter.replace(found.range(), &translate(&self.text[found.range()]));
        }
        self.add_rewritten(Language::Shell, 0, rewriter.finish(), Placement::Extract);
    }
}
