//! Resolves an argument to files on disk. It names a path, or a folder of a Git commit, which is
//! fetched.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use soulsieve_engine::bulk::Input;
use soulsieve_engine::{Exclusions, Kind, Origin, Package, Revision};
use soulsieve_git::{self as git, Export, Source};

use crate::{input, terminal};

/// A command's input, once its files are on disk.
pub struct ResolvedInput {
    /// Where the files lie. For a Git URL this is a temporary folder.
    pub path: PathBuf,
    /// For a Git URL, what was asked for and what was written out.
    pub fetched: Option<(Source, Export)>,
}

impl ResolvedInput {
    /// Fetches `argument` if it is a Git URL, and otherwise takes it as a path.
    pub fn new(argument: &Path) -> anyhow::Result<Self> {
        let Some(source) = git_source(argument) else { return Ok(Self::on_disk(argument)) };
        let source = source?;
        let export = source.fetch().with_context(|| format!("cannot fetch {source}"))?;
        terminal::print_note(&format!(
            "fetched commit {} of {}",
            export.commit,
            source.redacted_url()
        ));
        Ok(Self { path: export.folder.clone(), fetched: Some((source, export)) })
    }

    /// Resolves the arguments of a command that takes several. Several paths resolve to the current
    /// folder, from which their packages are named.
    pub fn of_all(arguments: &[PathBuf]) -> anyhow::Result<Self> {
        if let [only] = arguments {
            return Self::new(only);
        }
        ensure!(
            arguments.iter().all(|argument| git_source(argument).is_none()),
            "a Git URL cannot be given together with other inputs"
        );
        Ok(Self::on_disk(Path::new(".")))
    }

    pub fn on_disk(path: &Path) -> Self {
        Self { path: path.to_owned(), fetched: None }
    }

    /// Opens the packages of `arguments`, which must be those that [`Self::of_all`] was given.
    pub fn open_all(&self, arguments: &[PathBuf]) -> anyhow::Result<Input> {
        match arguments {
            [_] => input::open(&self.path),
            several => input::open_several(several),
        }
    }

    /// Writes out the same folder as it was at another revision.
    pub fn at_revision(&self, revision: &str) -> anyhow::Result<Export> {
        Ok(match &self.fetched {
            Some((source, _)) => source.at(revision)?.fetch()?,
            None => git::export_revision(&self.path, revision)?,
        })
    }

    /// The path or the Git URL, for messages and reports.
    pub fn name(&self) -> String {
        match &self.fetched {
            Some((source, _)) => source.to_string(),
            None => self.path.to_string_lossy().into_owned(),
        }
    }

    /// Adds to `exclusions` the stand-ins for the parts of a commit that were not written out.
    pub fn add_stand_ins(&self, exclusions: Exclusions) -> Exclusions {
        match &self.fetched {
            Some((_, export)) => with_stand_ins(exclusions, export),
            None => exclusions,
        }
    }

    pub fn load_package(
        &self,
        kind: Option<Kind>,
        exclusions: &Exclusions,
    ) -> anyhow::Result<Package> {
        let Some((source, _)) = &self.fetched else {
            return input::package_without(&self.path, kind, exclusions);
        };
        let package = input::package_without(&self.path, kind, exclusions)
            .map_err(|error| self.hide_temporary_path(error))?;
        Ok(package.with_name(source.to_string()))
    }

    /// Replaces the temporary folder in `error`, which means nothing to the user, by the Git URL.
    fn hide_temporary_path(&self, error: anyhow::Error) -> anyhow::Error {
        anyhow::Error::msg(
            format!("{error:#}").replace(&*self.path.to_string_lossy(), &self.name()),
        )
    }

    /// The origin of the input, taken as one package.
    pub fn origin_of_package(&self) -> Origin {
        self.with_revision(Origin::of_package(&self.path))
    }

    /// The origin of the input, taken as a tree of packages.
    pub fn origin_of_tree(&self) -> Origin {
        self.with_revision(Origin::of_input(&self.path))
    }

    fn with_revision(&self, origin: Origin) -> Origin {
        let Some((source, export)) = &self.fetched else { return origin };
        origin.fetched(Revision {
            url: source.redacted_url(),
            commit: export.commit.clone(),
            top: export.top.clone(),
        })
    }
}

pub fn with_stand_ins(mut exclusions: Exclusions, export: &Export) -> Exclusions {
    exclusions.stand_ins.clone_from(&export.stand_ins);
    exclusions
}

/// Parses `argument` as a Git URL. A path that exists on disk is never taken for a URL.
fn git_source(argument: &Path) -> Option<Result<Source, git::GitError>> {
    Source::parse(argument.to_str()?).filter(|_| argument.symlink_metadata().is_err())
}
