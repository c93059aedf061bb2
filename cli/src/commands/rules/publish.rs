//! `soulsieve rules pack`, `keygen`, `sign` and `verify`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use soulsieve_authoring::{self as authoring, KeyPair, SigningKey};
use soulsieve_engine::{Pack, Scanner, TrustedKey};

use crate::options::trusted_key;
use crate::outcome::Outcome;
use crate::{disk, terminal};

const PASSWORD_VARIABLE: &str = "SOULSIEVE_KEY_PASSWORD";

#[derive(clap::Args)]
pub struct PackArgs {
    /// The pack's folder or file
    pack: PathBuf,
    /// Where to write it [default: NAME-VERSION.soulpack]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(after_help = "The password is asked for, or taken from SOULSIEVE_KEY_PASSWORD.")]
pub struct KeygenArgs {
    /// Write NAME.key, the secret key, and NAME.pub
    #[arg(default_value = "soulsieve")]
    name: PathBuf,
    /// Store the secret key unencrypted
    #[arg(long)]
    no_password: bool,
}

#[derive(clap::Args)]
#[command(
    after_help = "The signature is written to FILE.minisig. A key's password is asked for, or taken from SOULSIEVE_KEY_PASSWORD."
)]
pub struct SignArgs {
    /// What `rules pack` built, or any other pack that is one file
    file: PathBuf,
    /// The secret key's file
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
}

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// A pack's file, with FILE.minisig beside it
    file: PathBuf,
    /// A minisign public key, or its file
    #[arg(long = "trusted-key", value_name = "KEY", value_parser = trusted_key, required = true)]
    trusted_keys: Vec<TrustedKey>,
}

pub fn pack(args: PackArgs) -> anyhow::Result<Outcome> {
    let pack = Pack::load(&args.pack)?;
    let info = pack.info();
    let review = authoring::check(&pack);
    terminal::print(|out| super::check::write(out, &info.to_string(), &review))?;
    if !review.errors.is_empty() || !examples_pass(&pack)? {
        terminal::print_note("nothing was written");
        return Ok(Outcome::Failed);
    }
    let output =
        args.output.unwrap_or_else(|| format!("{}-{}.soulpack", info.name, info.version).into());
    let bundle = authoring::bundle(&pack)?;
    let is_signed = output.with_added_extension("minisig").exists();
    ensure!(
        !is_signed || std::fs::read(&output).ok().is_none_or(|released| released == bundle),
        "{} is signed and holds other rules; raise the pack's version, or delete the file",
        output.display()
    );
    disk::write(&output, &bundle)?;
    terminal::done(&format!("Wrote {}\nDigest: {}", terminal::path(&output), info.digest))
}

/// Runs the pack's examples, and prints the results.
fn examples_pass(pack: &Pack) -> anyhow::Result<bool> {
    let scanner = Scanner::builder().pack(pack.clone()).build()?;
    let results = authoring::test_examples(&scanner, pack);
    terminal::print(|out| super::test::write(out, pack, &results))?;
    Ok(results.failures.is_empty())
}

pub fn keygen(args: KeygenArgs) -> anyhow::Result<Outcome> {
    let [secret, public] =
        ["key", "pub"].map(|extension| args.name.with_added_extension(extension));
    for path in [&secret, &public] {
        ensure!(!path.exists(), "{} exists, and a key is never overwritten", path.display());
    }
    let password = if args.no_password {
        None
    } else {
        Some(read_password(true).context("give a password, or --no-password")?)
    };
    let pair = KeyPair::generate(password)?;
    disk::write_private(&secret, pair.secret.as_bytes())?;
    disk::write(&public, pair.public.as_bytes())?;
    terminal::done(&format!(
        "Wrote {}: keep it secret.\nWrote {}: give it to those who load your packs.",
        terminal::path(&secret),
        terminal::path(&public)
    ))
}

pub fn sign(args: SignArgs) -> anyhow::Result<Outcome> {
    let key = SigningKey::unlock(&disk::read_text(&args.key)?, || read_password(false))
        .with_context(|| format!("cannot use {}", args.key.display()))?;
    let (path, signature) = key.sign(&args.file)?;
    disk::write(&path, signature.as_bytes())?;
    terminal::done(&format!("Wrote {}", terminal::path(&path)))
}

pub fn verify(args: VerifyArgs) -> anyhow::Result<Outcome> {
    match Pack::load_signed(&args.file, &args.trusted_keys) {
        Ok(pack) => terminal::done(&format!(
            "{} is signed with a trusted key\nDigest: {}",
            pack.info(),
            pack.info().digest
        )),
        Err(unreadable) if !args.file.exists() => Err(unreadable.into()),
        Err(refused) => {
            terminal::print_error(&refused.into());
            Ok(Outcome::Failed)
        }
    }
}

/// Takes the password from the environment, or asks for it. A new password is asked for twice.
fn read_password(is_new: bool) -> io::Result<String> {
    if let Ok(password) = std::env::var(PASSWORD_VARIABLE) {
        return Ok(password);
    }
    if !io::stdin().is_terminal() {
        return Err(io::Error::other(format!(
            "there is no terminal to ask for the password on, and {PASSWORD_VARIABLE} is not set"
        )));
    }
    let password = rpassword::prompt_password("Password: ")?;
    if is_new && password != rpassword::prompt_password("Password again: ")? {
        return Err(io::Error::other("the two passwords differ"));
    }
    Ok(password)
}
