//! `soulsieve serve`.

use std::net::{SocketAddr, ToSocketAddrs};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use soulsieve_engine::Pipeline;
use soulsieve_engine::server::{Options, Server};

use crate::approval::PolicyOption;
use crate::options::{KindOption, RuleOptions};
use crate::outcome::Outcome;
use crate::{baseline, disk, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// The address and port; beyond loopback it needs API keys
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080", value_parser = parse_address)]
    listen: SocketAddr,
    /// A key that clients send as X-API-Key
    #[arg(long, value_name = "KEY", env = "SOULSIEVE_API_KEY", hide_env_values = true)]
    api_key: Vec<String>,
    /// A file of such keys, one on each line
    #[arg(long, value_name = "FILE")]
    api_key_file: Option<PathBuf>,
    /// How many scans each key may ask for in one window
    #[arg(long, value_name = "N")]
    rate_limit: Option<NonZeroU32>,
    /// The length of that window
    #[arg(long, value_name = "SECONDS", default_value_t = Options::default().rate_window.as_secs(), requires = "rate_limit")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=366 * 86_400))]
    rate_window: u64,
    /// How long a request's head, its body, its scan and a stalled answer may each take
    #[arg(long, value_name = "SECONDS", default_value_t = Options::default().timeout.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    /// How many quick scans to run at once, and as many slow ones [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// How many connections to serve at once; others wait
    #[arg(long, value_name = "N", default_value_t = Options::default().max_connections)]
    max_connections: NonZeroU32,
    /// Believe each request's id, so that the waivers, exceptions and exclusions of that package apply
    #[arg(long)]
    trust_ids: bool,
    /// Leave out the files and folders that match; reports name them
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Set aside the findings that these earlier JSON reports have too
    #[arg(long, value_name = "REPORT", requires = "trust_ids")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    kind: KindOption,
    #[command(flatten)]
    policy: PolicyOption,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut options = Options::default();
    options.api_keys = args.api_key;
    if let Some(file) = &args.api_key_file {
        options.api_keys.extend(read_keys(file)?);
    }
    options.rate_limit = args.rate_limit;
    options.rate_window = Duration::from_secs(args.rate_window);
    options.timeout = Duration::from_secs(args.timeout);
    options.jobs = args.jobs.unwrap_or(options.jobs);
    options.max_connections = args.max_connections;
    options.kind = args.kind.kind;
    options.trust_ids = args.trust_ids;

    let config = args.rules.config.load()?;
    let scanner = args.rules.builder(&config, args.policy.load(&config)?)?.build()?;
    let mut pipeline = Pipeline::from(scanner);
    pipeline.exclusions = config.exclusions(&args.exclude)?;
    pipeline.waivers = config.waivers()?;
    pipeline.baseline = baseline::load(args.baseline.as_deref(), None)?;
    if !args.trust_ids && pipeline.waivers.unused().any(|waiver| waiver.package.is_some()) {
        terminal::print_note("waivers that name a package apply only with --trust-ids");
    }
    let server = Server::bind(args.listen, options)
        .with_context(|| format!("cannot listen on {}", args.listen))?;
    terminal::done(&format!("Listening on http://{}", server.address()?))?;
    server.run(pipeline)?;
    Ok(Outcome::Passed)
}

/// Reads one key from each line, and skips blank lines and comments.
fn read_keys(file: &Path) -> anyhow::Result<Vec<String>> {
    let text = disk::read_text(file)?;
    let lines =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let keys: Vec<_> = lines.map(str::to_owned).collect();
    ensure!(!keys.is_empty(), "{} holds no key", file.display());
    Ok(keys)
}

/// Resolves `--listen`, and prefers an IPv4 address.
fn parse_address(given: &str) -> Result<SocketAddr, &'static str> {
    let found = given
        .to_socket_addrs()
        .ok()
        .and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("expected an address and a port, such as 127.0.0.1:8080")
}
