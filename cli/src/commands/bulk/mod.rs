//! `soulsieve bulk`.

mod ending;
mod printer;

use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::ensure;
use ending::Ending;
use printer::{Encoded, Printer};
use soulsieve_engine::Exclusions;
use soulsieve_engine::Origin;
use soulsieve_engine::bulk::{BulkScan, Finished, Input, Shard};
use soulsieve_engine::marker_in;
use soulsieve_engine::store::{Plan, Store};
use soulsieve_engine::{Kind, Pipeline};

use crate::approval::{self, ApprovalOptions, Approvals};
use crate::audit::{AuditOptions, Examiner};
use crate::checkout::{BaseScan, CheckoutOptions};
use crate::export::{Output, Presenter, RunInfo};
use crate::located::Located;
use crate::options::{KindOption, OutputOptions, ReportFormat, RuleOptions, ScopeOptions, Setup};
use crate::outcome::{Gate, Outcome};
use crate::{baseline, input, output, terminal};

/// The other cores have packages of their own, and help only with one that may outlast all those.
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
    /// `compares` if packages will be held against an earlier revision.
    pub fn setup(&self, compares: bool, db: Option<&Path>) -> anyhow::Result<Setup> {
        let reports = self
            .scope
            .output_file
            .as_deref()
            .into_iter()
            .chain(self.scope.also.iter().map(|(_, file)| &**file));
        let configuration = self.rules.config.path();
        output::ensure_apart(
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
    /// What the packages' names start from, or the file that holds them.
    located: &'a Located,
    origin: Origin,
    checkout: &'a CheckoutOptions,
    /// Those that `--tracked` asks Git about.
    folders: &'a [PathBuf],
    kind: Option<Kind>,
    jobs: Option<NonZeroUsize>,
    db: Option<&'a Path>,
    shard: Option<Shard>,
    max_audits: Option<usize>,
    reuses_files: bool,
    /// Every format says what each package is and where it came from.
    is_an_inventory: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    args.checkout.ensure_one_input(&args.inputs)?;
    let located = Located::of_all(&args.inputs)?;
    let command = BulkCommand {
        options: &args.options,
        located: &located,
        origin: located.origin_of_tree(),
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
        command.run(|_| args.open(&located), || args.reopen(&located))
    })
}

/// Scans and reports as `bulk` does. The packages are named by their paths from `located`.
pub fn scan_all(
    options: &ScanOptions,
    open: impl FnOnce(&Exclusions) -> anyhow::Result<Input>,
    located: &Located,
    origin: Origin,
    is_an_inventory: bool,
) -> anyhow::Result<Outcome> {
    let command = BulkCommand {
        options,
        located,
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
    fn open(&self, located: &Located) -> anyhow::Result<Input> {
        let input = self
            .kind
            .kind
            .into_iter()
            .fold(input::open_all(&self.inputs, located)?, Input::with_kind);
        Ok(self.shard.into_iter().fold(input, Input::with_shard))
    }

    /// `None` for a stream, which can be read only once.
    fn reopen(&self, located: &Located) -> Option<Input> {
        let is_stored = located.fetched.is_some()
            || self.inputs.iter().all(|input| input.is_dir() || input.is_file());
        is_stored.then(|| self.open(located).ok())?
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
        let exclusions = self.located.complete(config.exclusions(&scope.exclude)?);
        pipeline.exclusions = self.checkout.tracked.add_to(exclusions, self.folders)?;
        // The input is opened only now, because packs can add hosts whose files mark a package.
        let input = open(&pipeline.exclusions)?;
        pipeline.baseline = baseline::load(scope.baseline.as_deref(), None)?;
        let store = self.store()?;
        pipeline.scanner.use_every_core_from(HUGE_PACKAGE);
        if self.reuses_files {
            pipeline.scanner.remember_files();
            if let Some(store) = &store {
                store.recall_quiet_files(&mut pipeline.scanner)?;
            }
        }
        let (scanner, origin) = (&pipeline.scanner, &self.origin);
        let examiner = audit.examiner_of(scanner, &config)?;
        let how = BaseScan { pipeline: &pipeline, examiner: &examiner, kind: self.kind, origin };
        pipeline.base = self.checkout.scan_base(self.located, None, &how)?;

        let mut scan = BulkScan::new(&pipeline, origin);
        scan.jobs = self.jobs;
        scan.auditor = examiner.auditor();
        scan.max_audits = self.max_audits;
        scan.reopen = &reopen;
        if let Some(store) = &store {
            scan.recorder = Some(store.start(&self.plan(&examiner))?);
        }

        let is_text = output.format() == ReportFormat::Text;
        let title = self.located.name();
        let info =
            RunInfo { title: &title, scanner, origin, is_an_inventory: self.is_an_inventory };
        let outputs = info.outputs(Some(output.format()), &scope.also);
        let lists_origins = self.is_an_inventory && (!is_text || outputs.len() > 1);
        let presenter = Presenter {
            pipeline: &pipeline,
            origin,
            outputs: &outputs,
            tells_provenance: lists_origins || self.located.fetched.is_some(),
        };
        let streams = outputs.iter().map(Output::stream).collect::<anyhow::Result<_>>()?;
        let mut printer = Printer::new(streams, !is_text, self.is_awaited(&examiner));
        let encode = |package: &_, report: &mut _| Encoded::new(package, report, &presenter, *gate);
        let Finished { totals, run, .. } = scan.run(input, encode, &mut printer)?;

        input::ensure_packages(title.as_ref(), totals.packages + totals.in_other_shards)?;
        if !printer.finish(totals.unclaimed_files)? {
            // The reader has gone, and the packages that were not scanned cannot be called clean.
            return Ok(printer.counts.outcome.max(Outcome::Unchecked));
        }
        let counts = &printer.counts;
        Ending { counts, scanner, unclaimed_files: totals.unclaimed_files, run, started }
            .print(is_text)?;
        self.print_notes(&pipeline);
        Ok(counts.outcome)
    }

    /// Whether someone may be waiting for each line: a program at the other end of a pipe, or a person.
    fn is_awaited(&self, examiner: &Examiner<'_>) -> bool {
        let is_a_stream = !self.located.path.is_dir() && !self.located.path.is_file();
        is_a_stream || examiner.auditor().is_some() || std::io::stdout().is_terminal()
    }

    fn print_notes(&self, Pipeline { scanner, waivers, baseline, .. }: &Pipeline) {
        baseline::print_use(baseline);
        approval::print_expired_exceptions(scanner);
        terminal::print_lacking_a_basis(waivers);
        // Another shard may use a waiver that this one does not.
        let unused = waivers.unused().filter(|waiver| self.shard.is_none() || waiver.has_expired());
        terminal::print_unused(unused);
    }

    fn store(&self) -> anyhow::Result<Option<Store>> {
        let Some(db) = self.db else { return Ok(None) };
        if let (Ok(root), Ok(folder)) =
            (self.located.path.canonicalize(), db.with_file_name(".").canonicalize())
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

    fn plan(&self, examiner: &Examiner<'_>) -> Plan {
        let is_on_disk = self.located.fetched.is_none() && self.located.path != Path::new("-");
        let absolute = self.located.path.canonicalize().ok().filter(|_| is_on_disk);
        let name = absolute
            .map_or_else(|| self.located.name(), |path| path.to_string_lossy().into_owned());
        let plan = match examiner {
            Examiner::Static(scanner) => Plan::new(name, scanner),
            Examiner::WithModel(auditor) => Plan::with_model(name, auditor),
        };
        self.shard.into_iter().fold(plan, Plan::with_shard)
    }
}
