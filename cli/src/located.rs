//! What an argument names: a path, or a folder of a Git commit, which is fetched.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use soulsieve_engine::Exclusions;
use soulsieve_engine::Origin;
use soulsieve_engine::Revision;
use soulsieve_engine::{Kind, Package};
use soulsieve_git::{self as git, Export, Source};

use crate::{input, terminal};

pub struct Located {
    /// Where its files are now.
    pub path: PathBuf,
    pub fetched: Option<(Source, Export)>,
}

impl Located {
    pub fn of(argument: &Path) -> anyhow::Result<Self> {
        let Some(source) = git_source(argument) else { return Ok(Self::on_disk(argument)) };
        let located = Self::fetch(source?)?;
        if let Some((source, export)) = &located.fetched {
            terminal::print_note(&format!(
                "fetched commit {} of {}",
                export.commit,
                source.shown_url()
            ));
        }
        Ok(located)
    }

    /// For the arguments of a command that takes several.
    pub fn of_all(arguments: &[PathBuf]) -> anyhow::Result<Self> {
        if let [only] = arguments {
            return Self::of(only);
        }
        ensure!(
            arguments.iter().all(|one| git_source(one).is_none()),
            "a Git URL cannot be given together with other inputs"
        );
        Ok(Self::on_disk(Path::new(".")))
    }

    pub fn on_disk(path: &Path) -> Self {
        Self { path: path.to_owned(), fetched: None }
    }

    fn fetch(source: Source) -> anyhow::Result<Self> {
        let export = source.fetch().with_context(|| format!("cannot fetch {source}"))?;
        Ok(Self { path: export.folder.clone(), fetched: Some((source, export)) })
    }

    /// The same folder at another revision.
    pub fn at_revision(&self, revision: &str) -> anyhow::Result<Export> {
        Ok(match &self.fetched {
            Some((source, _)) => source.at(revision)?.fetch()?,
            None => git::export_revision(&self.path, revision)?,
        })
    }

    /// As people know it.
    pub fn name(&self) -> String {
        self.fetched.as_ref().map_or_else(
            || self.path.to_string_lossy().into_owned(),
            |(source, _)| source.to_string(),
        )
    }

    /// Adds what stands for the parts of a commit that were not written out.
    pub fn complete(&self, exclusions: Exclusions) -> Exclusions {
        match &self.fetched {
            Some((_, export)) => with_stand_ins(exclusions, export),
            None => exclusions,
        }
    }

    pub fn package(&self, kind: Option<Kind>, exclusions: &Exclusions) -> anyhow::Result<Package> {
        let Some((source, _)) = &self.fetched else {
            return input::package_without(&self.path, kind, exclusions);
        };
        let package = input::package_without(&self.path, kind, exclusions)
            .map_err(|error| self.renamed_in(error))?;
        Ok(package.with_name(source.to_string()))
    }

    /// The temporary folder means nothing to the user.
    fn renamed_in(&self, error: anyhow::Error) -> anyhow::Error {
        anyhow::Error::msg(
            format!("{error:#}").replace(&*self.path.to_string_lossy(), &self.name()),
        )
    }

    /// Taken as one package.
    pub fn origin_of_package(&self) -> Origin {
        self.marked(Origin::of_package(&self.path))
    }

    /// Taken as a tree of them.
    pub fn origin_of_tree(&self) -> Origin {
        self.marked(Origin::of_input(&self.path))
    }

    fn marked(&self, origin: Origin) -> Origin {
        let Some((source, export)) = &self.fetched else { return origin };
        origin.fetched(Revision {
            url: source.shown_url(),
            commit: export.commit.clone(),
            top: export.top.clone(),
        })
    }
}

pub fn with_stand_ins(mut exclusions: Exclusions, export: &Export) -> Exclusions {
    exclusions.stand_ins.clone_from(&export.stand_ins);
    exclusions
}

/// What exists on disk is never taken for a URL.
fn git_source(argument: &Path) -> Option<Result<Source, git::GitError>> {
    Source::parse(argument.to_str()?).filter(|_| argument.symlink_metadata().is_err())
}
