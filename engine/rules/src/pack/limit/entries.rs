//! The entries that a limit looks at. Unlike a report's lists, these are never cut short.

use std::collections::{HashMap, HashSet};

use soulsieve_behaviour::{Address, Fact, FactId, FactKind, Trait};
use soulsieve_dependencies::{Place, Source, command_without_keys};
use soulsieve_package::{FileId, normalise};
use soulsieve_text::span::Span;

use super::Limited;
use crate::hit::{COMPUTED, NamedHost, ScanContext, Unknown, UnknownKind, file_of};
use crate::pack::Knowledge;

/// One thing that a package does or is.
#[derive(Default)]
pub(super) struct Entry {
    pub(super) value: String,
    /// A sentence that says so.
    pub(super) in_words: String,
    /// For a host.
    pub(super) address: Option<Address>,
    /// For a command: the program and its arguments.
    pub(super) words: Vec<String>,
    /// For a server: what the package calls it.
    pub(super) label: Option<String>,
    pub(super) file: Option<FileId>,
    pub(super) span: Option<Span>,
    pub(super) fact: Option<FactId>,
    pub(super) is_documented: bool,
}

impl Entry {
    fn new(verb: &str, value: &str, file: Option<FileId>, span: Span) -> Self {
        let in_words = format!("{verb} {value}");
        Self {
            value: value.to_owned(),
            in_words,
            file,
            span: file.map(|_| span),
            ..Self::default()
        }
    }

    fn of_fact(verb: &str, (id, fact): (FactId, &Fact)) -> Self {
        Self {
            address: fact.address.clone(),
            fact: Some(id),
            is_documented: fact.traits.has(Trait::Documented),
            ..Self::new(verb, fact.gist(), Some(file_of(fact.site.file)), fact.site.span.clone())
        }
    }

    fn at_place(verb: &str, value: &str, place: &Place) -> Self {
        let entry = Self::new(verb, value, Some(place.file), place.span.clone());
        Self { fact: place.fact, is_documented: place.is_documented, ..entry }
    }

    fn of_named_host(NamedHost { address, site, fact, is_documented }: NamedHost) -> Self {
        let entry = Self::new(
            "Hands a program the host",
            &address.host,
            Some(file_of(site.file)),
            site.span,
        );
        Self { address: Some(address), fact, is_documented, ..entry }
    }

    fn of_unknown(one: Unknown<'_>) -> Self {
        let in_words = match one.kind {
            UnknownKind::Library => format!("Uses the unknown library {}", one.value),
            UnknownKind::Host => "Contacts a computed host".to_owned(),
            UnknownKind::Command => "Runs a computed command or computed code".to_owned(),
            UnknownKind::Language => format!("Has code in {}", one.value),
            UnknownKind::Syntax => "Has code that does not parse".to_owned(),
            UnknownKind::Entangled => "Has code too entangled to follow in detail".to_owned(),
        };
        let entry = Self::new("", one.value, Some(file_of(one.site.file)), one.site.span);
        Self { in_words, fact: one.fact, is_documented: one.is_documented, ..entry }
    }
}

/// Of secrets, only those that `matter` are looked into.
pub(super) fn of(
    limited: Limited,
    context: &ScanContext,
    knowledge: &Knowledge,
    matter: &dyn Fn(&Entry) -> bool,
) -> Vec<Entry> {
    let facts =
        |kind| context.analysis.facts.iter_enumerated().filter(move |(_, fact)| fact.kind == kind);
    let chosen = |kind, verb, is_wanted: &dyn Fn(FactId, &Fact) -> bool| {
        let wanted = facts(kind).filter(|(id, fact)| is_wanted(*id, fact));
        Vec::from_iter(wanted.map(|one| Entry::of_fact(verb, one)))
    };
    let unknown = |is_wanted: fn(UnknownKind) -> bool| {
        context
            .unknowns()
            .into_iter()
            .filter(|one| is_wanted(one.kind))
            .map(Entry::of_unknown)
            .collect()
    };
    let foreign = |kind, verb| {
        let mut entries = chosen(kind, verb, &|_, _| true);
        entries.retain(matter);
        let own = own_keys(entries.iter().filter_map(|entry| entry.fact), context, knowledge);
        entries.retain(|entry| entry.fact.is_none_or(|fact| !own.contains(&fact)));
        entries
    };
    let has_no_start = |_, fact: &Fact| fact.gist().starts_with(COMPUTED);
    let is_any_variable = |fact: &Fact| matches!(fact.gist(), "*" | COMPUTED);
    match limited {
        Limited::Hosts => {
            let mut entries =
                chosen(FactKind::Contacts, "Contacts", &|_, fact| fact.address.is_some());
            entries.extend(suppliers(context));
            // Most of them are contacted on the same line, and that says more.
            let contacted: HashSet<_> =
                entries.iter().map(|entry| (entry.file, entry.value.clone())).collect();
            let named = context.named_hosts().into_iter().map(Entry::of_named_host);
            entries.extend(
                named.filter(|entry| !contacted.contains(&(entry.file, entry.value.clone()))),
            );
            entries
        }
        Limited::Reads => chosen(FactKind::Reads, "Reads", &|_, _| true),
        Limited::Writes => {
            let mut entries = chosen(FactKind::Writes, "Writes", &|_, _| true);
            entries.extend(chosen(FactKind::Deletes, "Deletes", &|_, _| true));
            entries
        }
        Limited::Variables => {
            chosen(FactKind::Environment, "Takes the variable", &|_, fact| !is_any_variable(fact))
        }
        Limited::Commands => {
            facts(FactKind::Runs).filter_map(|one| command(context, one)).collect()
        }
        Limited::Startup => chosen(FactKind::Starts, "Sets to start by itself", &|_, _| true),
        Limited::Grants => {
            let grants = context.subject.grants();
            grants
                .map(|(file, field, value)| {
                    Entry::new("Asks for", &value, Some(file), field.span.clone())
                })
                .collect()
        }
        Limited::Servers => servers(context),
        Limited::Licenses => vec![license(context)],
        Limited::Publishers => {
            let publisher = context.subject.package.publisher.as_deref().unwrap_or("unknown");
            vec![Entry::new("Its publisher is", publisher, anchor(context), 0..0)]
        }
        Limited::Unpinned => unpinned(context),
        Limited::ForeignFiles => foreign(FactKind::Reads, "Reads"),
        Limited::ForeignVariables => foreign(FactKind::Environment, "Takes the variable"),
        Limited::ComputedHosts => unknown(|kind| kind == UnknownKind::Host),
        Limited::ComputedCommands => unknown(|kind| kind == UnknownKind::Command),
        Limited::ComputedReads => chosen(FactKind::Reads, "Reads the computed path", &has_no_start),
        Limited::ComputedWrites => {
            let mut entries = chosen(FactKind::Writes, "Writes the computed path", &has_no_start);
            entries.extend(chosen(FactKind::Deletes, "Deletes the computed path", &has_no_start));
            entries
        }
        Limited::ComputedVariables => {
            let mut entries = chosen(FactKind::Environment, "", &|_, fact| is_any_variable(fact));
            entries
                .iter_mut()
                .for_each(|entry| entry.in_words = "May take any variable".to_owned());
            entries
        }
        Limited::UnknownLibraries => unknown(|kind| kind == UnknownKind::Library),
        Limited::UnknownCode => unknown(UnknownKind::is_unread_code),
    }
}

/// The hosts that it has an installer ask in place of the user's own registry.
fn suppliers(context: &ScanContext) -> impl Iterator<Item = Entry> {
    let direct =
        context.inventory.dependencies.iter().filter(|one| !one.spec.source.is_a_registry());
    let direct = direct.filter_map(|one| Some((one.spec.source.url()?, &one.place)));
    let registries = context.inventory.registries.iter().map(|one| (&*one.url, &one.place));
    direct.chain(registries).map(|(url, place)| {
        let address = Address::parse(url, Some("ssh"));
        let host = address.as_ref().map_or(COMPUTED, |address| &address.host);
        let entry = Entry::at_place("Takes packages from", host, place);
        Entry { address, ..entry }
    })
}

/// `None` if the program is computed, or is a script of the package, whose own commands count instead.
fn command(context: &ScanContext, (id, fact): (FactId, &Fact)) -> Option<Entry> {
    let words = fact.words();
    let program = *words.first()?;
    let (path, fault) = normalise(program.trim_start_matches("{}/"));
    // The computed start of `{}/usr/bin/env` may be the package's folder, and may be nothing.
    let may_be_the_systems =
        program.starts_with(COMPUTED) && path.split('/').any(|part| matches!(part, "bin" | "sbin"));
    let is_a_path_in_it = fault.is_none() && program.contains('/') && !may_be_the_systems;
    let own_file = is_a_path_in_it.then(|| context.subject.package.find(&path)).flatten();
    let is_followed =
        |file| context.analysis.coverage.iter().any(|code| file_of(code.file) == file);
    (program != COMPUTED && !own_file.is_some_and(is_followed)).then(|| Entry {
        // An option before a subcommand keeps a pattern from fitting, so the message shows it.
        in_words: match words[..] {
            [_, option, ..] if option.starts_with('-') => {
                // What follows a short option's letter may be a password.
                let name = if option.starts_with("--") {
                    option.split('=').next()
                } else {
                    option.get(..2)
                };
                format!("Runs {program} {}", name.unwrap_or_default())
            }
            _ => format!("Runs {}", fact.gist()),
        },
        words: words.iter().copied().map(str::to_owned).collect(),
        ..Entry::of_fact("Runs", (id, fact))
    })
}

fn servers(context: &ScanContext) -> Vec<Entry> {
    let servers = context.inventory.servers.iter().map(|one| Entry {
        label: Some(one.name.clone()),
        ..Entry::at_place("Sets up the MCP server", &command_without_keys(&one.target), &one.place)
    });
    servers.collect()
}

fn license(context: &ScanContext) -> Entry {
    match context.subject.claimed_license() {
        Some(claim) => {
            Entry::new("Its licence is", &claim.text, Some(claim.file), claim.field.span.clone())
        }
        None => Entry::new("Its licence is", "none", anchor(context), 0..0),
    }
}

/// The file whose start stands for the whole package.
fn anchor(context: &ScanContext) -> Option<FileId> {
    let with_text = || context.subject.package.files.position(|file| file.is_read());
    context.subject.main_file().or_else(with_text)
}

fn unpinned(context: &ScanContext) -> Vec<Entry> {
    let dependencies = context.inventory.dependencies.iter().filter(|one| {
        !one.is_superseded && !one.spec.is_pinned() && !matches!(one.spec.source, Source::Path(_))
    });
    dependencies
        .map(|one| Entry::at_place("Installs an unpinned", &one.spec.name, &one.place))
        .collect()
}

/// Those of the files and variables that hold the package's own keys.
///
/// A key is its own if the package contacts the service that the key belongs to, and sends it nowhere else. A `.env`
/// of the working folder is where a package is told to keep its keys.
fn own_keys(
    secrets: impl Iterator<Item = FactId>,
    context: &ScanContext,
    knowledge: &Knowledge,
) -> HashSet<FactId> {
    let facts = &context.analysis.facts;
    let services: HashMap<&str, &Address> =
        facts.iter().filter_map(|fact| Some((fact.gist(), fact.address.as_ref()?))).collect();
    let mut has_a_service: HashMap<&str, bool> = HashMap::new();
    let mut own = HashSet::new();
    for (id, fact) in secrets.map(|id| (id, &facts[id])) {
        let is_served = || services.values().any(|address| knowledge.is_used_with(fact, address));
        if is_own_settings(&fact.value)
            || *has_a_service.entry(&fact.value).or_insert_with(is_served)
        {
            own.insert(id);
        }
    }
    for flow in &context.analysis.flows {
        let (source, sink) = (&facts[flow.from], &facts[flow.to]);
        // A library that is handed one variable is taken to sign in with it.
        let leaves = sink.kind == FactKind::Contacts
            || sink.kind == FactKind::Escapes && source.kind == FactKind::Reads;
        // One setting out of such a file is a key like any other.
        let is_picked_out = !flow.is_whole && is_own_settings(&source.value);
        if leaves
            && !is_picked_out
            && own.contains(&flow.from)
            && knowledge.is_foreign(source, sink)
        {
            own.remove(&flow.from);
        }
    }
    own
}

fn is_own_settings(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.starts_with(".env") && !path.starts_with(['~', '/']) && !path.contains("..")
}
