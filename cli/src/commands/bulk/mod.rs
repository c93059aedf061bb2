//! `soulsieve bulk`.

mod footer;
mod printer;

use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::ensure;
use footer::Footer;
use printer::{EncodedReport, Printer};
use soulsieve_engine::bulk::{BulkScan, Finished, Input, Shard};
use soulsieve_engine::store::{Plan, Store};
use soulsieve_engine::{Exclusions, Kind, Origin, Pipeline, marker_in};

use crate::approval::{self, ApprovalOptions, Approvals};
use crate::audit::{Analyser, AuditOptions};
use crate::checkout::{BaseScan, CheckoutOptions};
use crate::export::{Output, Presenter, RunInfo};
use crate::options::{KindOption, OutputOptions, ReportFormat, RuleOptions, ScopeOptions, Setup};
use crate::outcome::{Gate, Outcome};
use crate::resolved::ResolvedInput;
use crate::{baseline, input, output, terminal};

/// The size from which one package is scanned on every core. The other cores have packages of their
/// own, so they help only with a package that may take longer than all of theirs.
const HUGE_PACKAGE: usize = 8 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// One or more folder trees, an archive, a Git URL#REVISION:FOLDER, a .jsonl file, or - for JSONL on standard input
    ///
    /// A JSONL line is {"id": "...", "files": {"SOUL.md": "text"}}.
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// How many packages to scan at once [default: one for each core, if memory allows]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Record the run in this SQLite file, and reuse its results for what has not changed
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// Search every file, also one that was seen before. Reports are the same
    #[arg(long)]
    no_file_reuse: bool,
    /// Scan only part K of N, split by the packages' names
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    kind: KindOption,
    #[command(flatten)]
    options: ScanOptions,
    /// Audit only this many packages, the most suspicious first; the rest are marked as not audited
    #[arg(long, value_name = "N", requires = "semantic")]
    max_audits: Option<usize>,
    #[command(flatten)]
    checkout: CheckoutOptions,
}

// The flags of every command that scans and reports.
#[derive(clap::Args)]
pub struct ScanOptions {
    #[command(flatten)]
    pub output: OutputOptions<ReportFormat>,
    #[command(flatten)]
    pub scope: ScopeOptions,
    #[command(flatten)]
    pub gate: Gate,
    #[command(flatten)]
    approval: ApprovalOptions,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    pub audit: AuditOptions,
}

impl ScanOptions {
    /// Loads the configuration and the rules. `compares` says whether packages will be compared
    /// with an earlier revision.
    pub fn setup(&self, compares: bool, db: Option<&Path>) -> anyhow::Result<Setup> {
        let extra_reports = self.scope.also.iter().map(|(_, file)| file.as_path());
        let reports = self.scope.output_file.as_deref().into_iter().chain(extra_reports);
        let configuration = self.rules.config.path();
        output::ensure_no_overwrite(
            reports,
            self.approval.files().chain(db).chain(configuration.as_deref()),
        )?;
        let config = self.rules.config.load()?;
        let approvals = Approvals { compares, ..self.approval.load(&config)? };
        self.rules.setup_with(config, approvals)
    }
}

/// One run over many packages.
struct BulkCommand<'a> {
    options: &'a ScanOptions,
    /// The folder that the packages' names start from, or the file that holds the packages.
    resolved: &'a ResolvedInput,
    origin: Origin,
    checkout: &'a CheckoutOptions,
    /// The folders that `--tracked` asks Git about.
    folders: &'a [PathBuf],
    kind: Option<Kind>,
    jobs: Option<NonZeroUsize>,
    db: Option<&'a Path>,
    shard: Option<Shard>,
    max_audits: Option<usize>,
    reuses_files: bool,
    /// Whether every format says what each package is and where it came from.
    is_an_inventory: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    args.checkout.ensure_one_input(&args.inputs)?;
    let resolved = ResolvedInput::of_all(&args.inputs)?;
    let command = BulkCommand {
        options: &args.options,
        resolved: &resolved,
        origin: resolved.origin_of_tree(),
        checkout: &args.checkout,
        folders: &args.inputs,
        kind: args.kind.kind,
        jobs: args.jobs,
        db: args.db.as_deref(),
        shard: args.shard,
        max_audits: args.max_audits,
        reuses_files: !args.no_file_reuse,
        is_an_inventory: false,
    };
    output::redirected(args.options.scope.output_file.as_deref(), || {
        command.run(|_| args.open(&resolved), || args.reopen(&resolved))
    })
}

/// Scans and reports as `bulk` does. The packages are named by their paths below `resolved`.
pub fn scan_all(
    options: &ScanOptions,
    open: impl FnOnce(&Exclusions) -> anyhow::Result<Input>,
    resolved: &ResolvedInput,
    origin: Origin,
    is_an_inventory: bool,
) -> anyhow::Result<Outcome> {
    let command = BulkCommand {
        options,
        resolved,
        origin,
        checkout: &CheckoutOptions::default(),
        folders: &[],
        kind: None,
        jobs: None,
        db: None,
        shard: None,
        max_audits: None,
        reuses_files: true,
        is_an_inventory,
    };
    command.run(open, || None)
}

impl Args {
    fn open(&self, resolved: &ResolvedInput) -> anyhow::Result<Input> {
        let mut input = input::with_kind(resolved.open_all(&self.inputs)?, self.kind.kind);
        if let Some(shard) = self.shard {
            input = input.with_shard(shard);
        }
        Ok(input)
    }

    /// Opens the input again. Returns `None` for a stream, which can be read only once.
    fn reopen(&self, resolved: &ResolvedInput) -> Option<Input> {
        let is_stored = resolved.fetched.is_some()
            || self.inputs.iter().all(|input| input.is_dir() || input.is_file());
        if is_stored { self.open(resolved).ok() } else { None }
    }
}

impl BulkCommand<'_> {
    fn run(
        &self,
        open: impl FnOnce(&Exclusions) -> anyhow::Result<Input>,
        reopen: impl Fn() -> Option<Input> + Sync,
    ) -> anyhow::Result<Outcome> {
        let started = Instant::now();
        let ScanOptions { output, scope, gate, audit, .. } = self.options;
        let Setup { mut pipeline, config } =
            self.options.setup(self.checkout.base.is_some(), self.db)?;
        let exclusions = self.resolved.add_stand_ins(config.exclusions(&scope.exclude)?);
        pipeline.exclusions = self.checkout.tracked.add_to(exclusions, self.folders)?;
        // The input is opened only now, because packs can add hosts whose files mark a package.
        let input = open(&pipeline.exclusions)?;
        pipeline.baseline = baseline::load(scope.baseline.as_deref(), None)?;
        let store = self.open_store()?;
        pipeline.scanner.use_every_core_from(HUGE_PACKAGE);
        if self.reuses_files {
            pipeline.scanner.remember_files();
            if let Some(store) = &store {
                store.recall_quiet_files(&mut pipeline.scanner)?;
            }
        }
        let (scanner, origin) = (&pipeline.scanner, &self.origin);
        let analyser = audit.analyser_for(scanner, &config)?;
        let base_scan =
            BaseScan { pipeline: &pipeline, analyser: &analyser, kind: self.kind, origin };
        pipeline.base = self.checkout.scan_base(self.resolved, None, &base_scan)?;

        let mut scan = BulkScan::new(&pipeline, origin);
        scan.jobs = self.jobs;
        scan.auditor = analyser.auditor();
        scan.max_audits = self.max_audits;
        scan.reopen = &reopen;
        if let Some(store) = &store {
            scan.recorder = Some(store.start(&self.plan(&analyser))?);
        }

        let is_text = output.format() == ReportFormat::Text;
        let title = self.resolved.name();
        let info =
            RunInfo { title: &title, scanner, origin, is_an_inventory: self.is_an_inventory };
        let outputs = info.outputs(Some(output.format()), &scope.also);
        let lists_origins = self.is_an_inventory && (!is_text || outputs.len() > 1);
        let presenter = Presenter {
            pipeline: &pipeline,
            origin,
            outputs: &outputs,
            shows_provenance: lists_origins || self.resolved.fetched.is_some(),
        };
        let streams = outputs.iter().map(Output::stream).collect::<anyhow::Result<_>>()?;
        let mut printer = Printer::new(streams, !is_text, self.should_flush_each_report(&analyser));
        let encode =
            |package: &_, report: &mut _| EncodedReport::new(package, report, &presenter, *gate);
        let Finished { totals, run, .. } = scan.run(input, encode, &mut printer)?;

        input::ensure_packages(title.as_ref(), totals.packages + totals.in_other_shards)?;
        if !printer.finish(totals.unclaimed_files)? {
            // The reader has gone, and the packages that were not scanned cannot be called clean.
            return Ok(printer.counts.outcome.max(Outcome::Unchecked));
        }
        let counts = &printer.counts;
        Footer { counts, scanner, unclaimed_files: totals.unclaimed_files, run, started }
            .print(is_text)?;
        self.print_notes(&pipeline);
        Ok(counts.outcome)
    }

    /// Whether a person, or a program at the other end of a pipe, may be waiting for each report.
    fn should_flush_each_report(&self, analyser: &Analyser<'_>) -> bool {
        let is_a_stream = !self.resolved.path.is_dir() && !self.resolved.path.is_file();
        is_a_stream || analyser.auditor().is_some() || std::io::stdout().is_terminal()
    }

    fn print_notes(&self, Pipeline { scanner, waivers, baseline, .. }: &Pipeline) {
        baseline::print_use(baseline);
        approval::print_expired_exceptions(scanner);
        terminal::print_waivers_without_basis(waivers);
        // Another shard may use a waiver that this shard does not.
        let unused = waivers.unused().filter(|waiver| self.shard.is_none() || waiver.has_expired());
        terminal::print_unused_waivers(unused);
    }

    /// Opens the database of `--db`, which must not lie inside a scanned package.
    fn open_store(&self) -> anyhow::Result<Option<Store>> {
        let Some(db) = self.db else { return Ok(None) };
        if let (Ok(root), Ok(folder)) =
            (self.resolved.path.canonicalize(), db.with_file_name(".").canonicalize())
        {
            let mut scanned = folder.ancestors().take_while(|folder| folder.starts_with(&root));
            ensure!(
                !scanned.any(|folder| marker_in(folder).is_some()),
                "{} lies inside a package, and would be scanned with it; give --db a file outside",
                db.display()
            );
        }
        Ok(Some(Store::open_to_write(db)?))
    }

    fn plan(&self, analyser: &Analyser<'_>) -> Plan {
        let is_on_disk = self.resolved.fetched.is_none() && self.resolved.path != Path::new("-");
        let absolute = self.resolved.path.canonicalize().ok().filter(|_| is_on_disk);
        let name = absolute
            .map_or_else(|| self.resolved.name(), |path| path.to_string_lossy().into_owned());
        let plan = match analyser {
            Analyser::Static(scanner) => Plan::new(name, scanner),
            Analyser::WithModel(auditor) => Plan::with_model(name, auditor),
        };
        match self.shard {
            Some(shard) => plan.with_shard(shard),
            None => plan,
        }
    }
}
