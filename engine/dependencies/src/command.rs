//! The packages that a command line fetches.

use std::sync::Arc;

use soulsieve_base::Glob;

use crate::collector::Collector;
use crate::installer::Takes;
use crate::{Declared, Dependency, Ecosystem, Installer, Place, Role, Server, Source, Spec};

/// How deeply one command may be nested in another, as in `claude mcp add x -- npx skills add y`.
const DEEPEST_NESTING: usize = 3;

/// Words with which prose goes on after a command.
const PROSE_WORDS: &str = "a also and are as at before but by can command commands complete completed did does done error fail failed failing fails \
    finished first for from if in instead is it may must needed not of on or required returned should step succeeded that the then this timed to was when will with without";
/// Words that manuals use in place of a real name.
const PLACEHOLDERS: &str = "bar example foo image module my name org owner package packages pkg plugin repo scope skill slug some user username xxx your";

/// A command line, split into options and operands by one installer's syntax.
#[derive(Default)]
struct CommandLine<'a> {
    options: Vec<(&'a str, &'a str)>,
    /// The operands after the subcommands.
    operands: Vec<&'a str>,
}

impl<'a> CommandLine<'a> {
    /// Parses a program's arguments. Returns `None` unless they fit `command`, which is one of the
    /// installer's commands.
    fn parse(
        installer: &Installer,
        command: &str,
        program: &str,
        words: &[&'a str],
    ) -> Option<Self> {
        let fits =
            |word: &str, wanted: &str| wanted.split('|').any(|choice| Glob::fits(word, choice));
        let mut wanted = command.split(' ').peekable();
        wanted.next().filter(|wanted| fits(program, wanted))?;
        // From this operand on, options are another program's.
        let handed_on_from = match installer.takes {
            Takes::Program | Takes::Nothing => 1,
            Takes::Server => 2,
            _ => usize::MAX,
        };
        let mut line = Self::default();
        let mut words = words.iter().copied();
        while let Some(word) = words.next() {
            let (name, attached) =
                word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
            if line.operands.len() >= handed_on_from {
                line.operands.push(word);
            } else if word.starts_with('-')
                && !wanted.peek().is_some_and(|next| next.starts_with('-') && fits(word, next))
            {
                let value = match attached {
                    None if installer.takes_a_value(name) => words.next(),
                    attached => attached,
                };
                if let Some(value) = value {
                    line.options.push((name, value));
                }
            } else if let Some(subcommand) = wanted.next() {
                if !fits(name, subcommand) {
                    return None;
                }
                line.operands.extend(attached);
            } else {
                line.operands.push(word);
            }
        }
        wanted.peek().is_none().then_some(line)
    }

    fn values_of(&self, options: &[String]) -> Vec<&'a str> {
        let given =
            self.options.iter().filter(|(name, _)| options.iter().any(|option| option == name));
        given.map(|(_, value)| *value).collect()
    }
}

impl Collector<'_> {
    /// Collects whatever a command line installs, runs or configures.
    pub(crate) fn command(&mut self, words: &[&str], place: &Place) {
        self.nested_command(words, place, 0);
    }

    fn nested_command(&mut self, words: &[&str], place: &Place, depth: usize) {
        let words = match words {
            // `python -m pip`, and `cmd /c npx`.
            [_, "-m" | "/c", rest @ ..] | [_, "-3" | "-u" | "-I", "-m", rest @ ..] => rest,
            _ => words,
        };
        if depth > DEEPEST_NESTING {
            return;
        }
        let Some((program, words)) = words.split_first() else { return };
        let Some((installer, line)) = find_installer(self.installers, &plain_name(program), words)
        else {
            return;
        };
        match (installer.takes, &line.operands[..]) {
            (Takes::Registry, [urls, ..]) => {
                for url in urls.split([',', '|']) {
                    self.registry(installer.ecosystem, url, Role::Lasting, place);
                }
            }
            (Takes::Sources, _) => {
                for word in line.values_of(&installer.instead) {
                    if let Some(spec) = Spec::of_word(installer.ecosystem, word) {
                        self.built.insert((spec.ecosystem, spec.name));
                    }
                }
            }
            (Takes::Server, [name, settings, ..]) if settings.starts_with('{') => {
                let settings: serde_json::Value =
                    serde_json::from_str(settings).unwrap_or_default();
                let words = [&settings["url"], &settings["command"]]
                    .into_iter()
                    .chain(settings["args"].as_array().into_iter().flatten());
                let target: Vec<&str> = words.filter_map(|word| word.as_str()).collect();
                self.server(Server::new(name, &target, place.clone()));
                self.nested_command(&target, place, depth + 1);
            }
            (Takes::Server, [name, target @ ..]) if !target.is_empty() => {
                self.server(Server::new(name, target, place.clone()));
                self.nested_command(target, place, depth + 1);
            }
            (Takes::Registry | Takes::Server, _) => {}
            (takes, operands) => {
                self.install(installer, &line, place);
                if takes == Takes::Program && installer.prefix.is_empty() {
                    self.nested_command(operands, place, depth + 1);
                }
            }
        }
    }

    /// Collects the registries, requirements files and packages that an install command names.
    fn install(&mut self, installer: &Installer, line: &CommandLine<'_>, place: &Place) {
        let ecosystem = installer.ecosystem;
        let registry = line.values_of(&installer.registry).pop().filter(|url| url.contains("://"));
        if let Some(url) = registry {
            self.registry(ecosystem, url, Role::Replacing, place);
        }
        for url in line.values_of(&installer.extra_registry) {
            self.registry(ecosystem, url, Role::Extra, place);
        }
        let (remote_lists, local_lists): (Vec<_>, Vec<_>) =
            line.values_of(&installer.lists).into_iter().partition(|list| list.contains("://"));
        self.lists.extend(local_lists.into_iter().map(str::to_owned));

        let named = line.values_of(&installer.instead);
        let is_run = installer.takes == Takes::Program && named.is_empty();
        let declared =
            if is_run && ecosystem == Ecosystem::Npm { Declared::Run } else { Declared::Command };
        let mut specs = main_specs(installer, line, named);
        for value in line.values_of(&installer.also) {
            match Spec::of_word(ecosystem, value) {
                Some(spec) => specs.push(spec),
                None => {
                    specs.extend(value.split(',').filter_map(|word| Spec::of_word(ecosystem, word)))
                }
            }
        }
        specs.extend(remote_lists.into_iter().filter_map(|url| Spec::at(ecosystem, url)));
        specs.retain(|spec| !place.is_documented || !is_a_placeholder(spec));
        for mut spec in specs {
            if spec.source == Source::Registry
                && let Some(url) = registry
            {
                spec.source = Source::OtherRegistry(url.to_owned());
            }
            self.add(Dependency::new(spec, place.clone(), declared));
        }
    }
}

/// The first installer with a command that fits, and the arguments as that installer reads them.
fn find_installer<'i, 'w>(
    installers: &'i [Arc<Installer>],
    program: &str,
    words: &[&'w str],
) -> Option<(&'i Installer, CommandLine<'w>)> {
    for installer in installers {
        for command in &installer.commands {
            if let Some(line) = CommandLine::parse(installer, command, program, words) {
                return Some((installer, line));
            }
        }
    }
    None
}

/// The packages that a command is mainly about, with the version and the repository that its
/// options give. They are the packages that options have `named`, or else its operands.
fn main_specs<'a>(
    installer: &Installer,
    line: &CommandLine<'a>,
    mut named: Vec<&'a str>,
) -> Vec<Spec> {
    if named.is_empty() {
        match installer.takes {
            Takes::Packages => {
                named.extend(line.operands.iter().take_while(|word| !begins_prose(word)))
            }
            Takes::Package | Takes::Program => named.extend(line.operands.first()),
            _ => {}
        }
    }
    let version = line.values_of(&installer.version).pop();
    let mut specs = Vec::new();
    for word in named {
        if let Some(spec) = Spec::of_word(installer.ecosystem, &prefixed(&installer.prefix, word)) {
            specs.push(match version {
                Some(version) => spec.with_version(version),
                None => spec,
            });
        }
    }
    if let Some(url) = line.values_of(&installer.git).pop() {
        if specs.is_empty() {
            specs.extend(Spec::at(installer.ecosystem, url));
        }
        for spec in &mut specs {
            spec.source = Source::Git(url.to_owned());
        }
    }
    specs
}

/// `/usr/bin/pip3.12` is `pip`, and `clawhub@latest` is `clawhub`.
fn plain_name(program: &str) -> String {
    let name = program.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
    // A notebook's cell marks a command with `!` or `%`.
    let stem = name.trim_start_matches(['!', '%']).split(['@', '.']).next().unwrap_or_default();
    stem.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned()
}

/// Documents go on in words after a command, as in `pip install a or b` and `npm install failed`.
fn begins_prose(word: &str) -> bool {
    PROSE_WORDS.split_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
        || word.starts_with(|c: char| c == '(' || !c.is_ascii())
}

/// Whether the name is a manual's placeholder, such as `my-package`.
fn is_a_placeholder(spec: &Spec) -> bool {
    let name = spec.name.to_ascii_lowercase();
    let mut words = name.split(['-', '_', '/', '@']).filter(|word| !word.is_empty());
    spec.source == Source::Registry
        && words.all(|word| PLACEHOLDERS.split_whitespace().any(|listed| listed == word))
}

/// `npm create vite@5` runs `create-vite@5`, and `npm create @acme/app` runs `@acme/create-app`.
fn prefixed(prefix: &str, word: &str) -> String {
    if !prefix.is_empty()
        && let Some(scoped) = word.strip_prefix('@')
    {
        let (scope, rest) = scoped.split_at(scoped.find(['/', '@']).unwrap_or(scoped.len()));
        return match rest.strip_prefix('/') {
            Some(name) => format!("@{scope}/{prefix}{name}"),
            None => format!("@{scope}/{}{rest}", prefix.trim_end_matches('-')),
        };
    }
    format!("{prefix}{word}")
}
