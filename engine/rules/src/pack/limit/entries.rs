//! The entries that a limit looks at. Unlike a report's lists, these are never cut short.

use std::collections::{HashMap, HashSet};

use soulsieve_behaviour::{Address, Fact, FactId, FactKind, Trait};
use soulsieve_dependencies::{Place, Source, command_without_keys};
use soulsieve_package::{FileId, normalise};
use soulsieve_text::span::Span;

use crate::definition::Limited;
use crate::hit::{COMPUTED, NamedHost, ScanContext, Unknown, UnknownKind, file_of};
use crate::knowledge::Knowledge;

/// One thing that a package does or is.
#[derive(Default)]
pub(super) struct Entry {
    pub(super) value: String,
    /// A sentence that says what the package does or is, such as `Reads ~/.ssh/id_rsa`.
    pub(super) description: String,
    /// For a host: its parsed address.
    pub(super) address: Option<Address>,
    /// For a command: the program and its arguments.
    pub(super) words: Vec<String>,
    /// For an MCP server: the name that the package gives it.
    pub(super) label: Option<String>,
    pub(super) file: Option<FileId>,
    pub(super) span: Option<Span>,
    pub(super) fact: Option<FactId>,
    pub(super) is_documented: bool,
}

impl Entry {
    fn new(verb: &str, value: &str, file: Option<FileId>, span: Span) -> Self {
        let description = format!("{verb} {value}");
        Self {
            value: value.to_owned(),
            description,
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

    fn of_unknown(unknown: Unknown<'_>) -> Self {
        let description = match unknown.kind {
            UnknownKind::Library => format!("Uses the unknown library {}", unknown.value),
            UnknownKind::Host => "Contacts a computed host".to_owned(),
            UnknownKind::Command => "Runs a computed command or computed code".to_owned(),
            UnknownKind::Language => format!("Has code in {}", unknown.value),
            UnknownKind::Syntax => "Has code that does not parse".to_owned(),
            UnknownKind::Entangled => "Has code too entangled to follow in detail".to_owned(),
        };
        let entry =
            Self::new("", unknown.value, Some(file_of(unknown.site.file)), unknown.site.span);
        Self { description, fact: unknown.fact, is_documented: unknown.is_documented, ..entry }
    }
}

/// The package's entries of one kind. Telling a package's own keys from foreign ones is costly, so
/// that is done only for the entries for which `is_refused` holds.
pub(super) fn collect(
    limited: Limited,
    context: &ScanContext,
    knowledge: &Knowledge,
    is_refused: &dyn Fn(&Entry) -> bool,
) -> Vec<Entry> {
    let every = |kind, verb| fact_entries(context, kind, verb, |_| true);
    let with_computed_start =
        |kind, verb| fact_entries(context, kind, verb, |fact| fact.gist().starts_with(COMPUTED));
    let foreign = |kind, verb| {
        let mut entries = every(kind, verb);
        entries.retain(is_refused);
        let own = own_keys(entries.iter().filter_map(|entry| entry.fact), context, knowledge);
        entries.retain(|entry| entry.fact.is_none_or(|fact| !own.contains(&fact)));
        entries
    };
    match limited {
        Limited::Hosts => hosts(context),
        Limited::Reads => every(FactKind::Reads, "Reads"),
        Limited::Writes => {
            let mut entries = every(FactKind::Writes, "Writes");
            entries.extend(every(FactKind::Deletes, "Deletes"));
            entries
        }
        Limited::Variables => {
            fact_entries(context, FactKind::Environment, "Takes the variable", |fact| {
                !is_any_variable(fact)
            })
        }
        Limited::Commands => facts_of_kind(context, FactKind::Runs)
            .filter_map(|fact| command(context, fact))
            .collect(),
        Limited::Startup => every(FactKind::Starts, "Sets to start by itself"),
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
            vec![Entry::new("Its publisher is", publisher, representative_file(context), 0..0)]
        }
        Limited::Unpinned => unpinned(context),
        Limited::ForeignFiles => foreign(FactKind::Reads, "Reads"),
        Limited::ForeignVariables => foreign(FactKind::Environment, "Takes the variable"),
        Limited::ComputedHosts => unknown_entries(context, |kind| kind == UnknownKind::Host),
        Limited::ComputedCommands => unknown_entries(context, |kind| kind == UnknownKind::Command),
        Limited::ComputedReads => with_computed_start(FactKind::Reads, "Reads the computed path"),
        Limited::ComputedWrites => {
            let mut entries = with_computed_start(FactKind::Writes, "Writes the computed path");
            entries.extend(with_computed_start(FactKind::Deletes, "Deletes the computed path"));
            entries
        }
        Limited::ComputedVariables => {
            let mut entries = fact_entries(context, FactKind::Environment, "", is_any_variable);
            for entry in &mut entries {
                entry.description = "May take any variable".to_owned();
            }
            entries
        }
        Limited::UnknownLibraries => unknown_entries(context, |kind| kind == UnknownKind::Library),
        Limited::UnknownCode => unknown_entries(context, UnknownKind::is_unread_code),
    }
}

fn facts_of_kind(context: &ScanContext, kind: FactKind) -> impl Iterator<Item = (FactId, &Fact)> {
    context.analysis.facts.iter_enumerated().filter(move |(_, fact)| fact.kind == kind)
}

fn fact_entries(
    context: &ScanContext,
    kind: FactKind,
    verb: &str,
    is_wanted: fn(&Fact) -> bool,
) -> Vec<Entry> {
    let facts = facts_of_kind(context, kind).filter(|(_, fact)| is_wanted(fact));
    facts.map(|fact| Entry::of_fact(verb, fact)).collect()
}

fn unknown_entries(context: &ScanContext, is_wanted: fn(UnknownKind) -> bool) -> Vec<Entry> {
    let unknowns = context.unknowns().into_iter().filter(|unknown| is_wanted(unknown.kind));
    unknowns.map(Entry::of_unknown).collect()
}

/// Whether the fact takes the whole environment, or a variable whose name is computed.
fn is_any_variable(fact: &Fact) -> bool {
    matches!(fact.gist(), "*" | COMPUTED)
}

/// The hosts that the package contacts, takes packages from, or hands to a program.
fn hosts(context: &ScanContext) -> Vec<Entry> {
    let mut entries =
        fact_entries(context, FactKind::Contacts, "Contacts", |fact| fact.address.is_some());
    entries.extend(package_hosts(context));
    // Most hosts that are handed to a program are also contacted, which says more about them.
    let contacted: HashSet<_> =
        entries.iter().map(|entry| (entry.file, entry.value.clone())).collect();
    let named = context.named_hosts().into_iter().map(Entry::of_named_host);
    entries.extend(named.filter(|entry| !contacted.contains(&(entry.file, entry.value.clone()))));
    entries
}

/// The hosts that the package has an installer ask in place of the user's own registry.
fn package_hosts(context: &ScanContext) -> impl Iterator<Item = Entry> {
    let direct = context
        .inventory
        .dependencies
        .iter()
        .filter(|dependency| !dependency.spec.source.is_a_registry());
    let direct =
        direct.filter_map(|dependency| Some((dependency.spec.source.url()?, &dependency.place)));
    let registries =
        context.inventory.registries.iter().map(|registry| (&*registry.url, &registry.place));
    direct.chain(registries).map(|(url, place)| {
        let address = Address::parse(url, Some("ssh"));
        let host = address.as_ref().map_or(COMPUTED, |address| &address.host);
        let entry = Entry::at_place("Takes packages from", host, place);
        Entry { address, ..entry }
    })
}

/// The entry for a command that is run. `None` if the program is computed, or if it is an analysed
/// script of the package, whose own commands count instead.
fn command(context: &ScanContext, (id, fact): (FactId, &Fact)) -> Option<Entry> {
    let words = fact.words();
    let program = *words.first()?;
    let (path, fault) = normalise(program.trim_start_matches("{}/"));
    // The computed start of `{}/usr/bin/env` may be the package's folder, and may be nothing.
    let may_be_a_system_program =
        program.starts_with(COMPUTED) && path.split('/').any(|part| matches!(part, "bin" | "sbin"));
    let may_be_in_package = fault.is_none() && program.contains('/') && !may_be_a_system_program;
    let own_file = if may_be_in_package { context.subject.package.find(&path) } else { None };
    let is_analysed =
        |file| context.analysis.coverage.iter().any(|code| file_of(code.file) == file);
    if program == COMPUTED || own_file.is_some_and(is_analysed) {
        return None;
    }
    let description = match words[..] {
        // An option before a subcommand keeps a pattern from fitting, so the message shows it.
        [_, option, ..] if option.starts_with('-') => {
            format!("Runs {program} {}", option_name(option))
        }
        _ => format!("Runs {}", fact.gist()),
    };
    Some(Entry {
        description,
        words: words.iter().copied().map(str::to_owned).collect(),
        ..Entry::of_fact("Runs", (id, fact))
    })
}

/// An option without the value that is attached to it, which may be a password.
fn option_name(option: &str) -> &str {
    let name = if option.starts_with("--") { option.split('=').next() } else { option.get(..2) };
    name.unwrap_or_default()
}

fn servers(context: &ScanContext) -> Vec<Entry> {
    let servers = context.inventory.servers.iter().map(|server| Entry {
        label: Some(server.name.clone()),
        ..Entry::at_place(
            "Sets up the MCP server",
            &command_without_keys(&server.target),
            &server.place,
        )
    });
    servers.collect()
}

fn license(context: &ScanContext) -> Entry {
    match context.subject.claimed_license() {
        Some(claim) => {
            Entry::new("Its licence is", &claim.text, Some(claim.file), claim.field.span.clone())
        }
        None => Entry::new("Its licence is", "none", representative_file(context), 0..0),
    }
}

/// The file whose start stands for the whole package.
fn representative_file(context: &ScanContext) -> Option<FileId> {
    let with_text = || context.subject.package.files.position(|file| file.is_read());
    context.subject.main_file().or_else(with_text)
}

fn unpinned(context: &ScanContext) -> Vec<Entry> {
    let dependencies = context.inventory.dependencies.iter().filter(|dependency| {
        !dependency.is_superseded
            && !dependency.spec.is_pinned()
            && !matches!(dependency.spec.source, Source::Path(_))
    });
    dependencies
        .map(|dependency| {
            Entry::at_place("Installs an unpinned", &dependency.spec.name, &dependency.place)
        })
        .collect()
}

/// The `secrets`, which are facts about files or variables, that are the package's own keys.
///
/// A key is the package's own if the package contacts the service that the key belongs to, and
/// sends it nowhere else. A `.env` in the working folder also counts, since that is where a package
/// is told to keep its keys.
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
            || (sink.kind == FactKind::Escapes && source.kind == FactKind::Reads);
        // A single setting that is picked out of a `.env` file counts as a key like any other.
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

/// Whether the path is that of a `.env` file in or below the working folder.
fn is_own_settings(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.starts_with(".env") && !path.starts_with(['~', '/']) && !path.contains("..")
}
