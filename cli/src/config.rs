//! Where the configuration file is.

use std::path::PathBuf;

pub use soulsieve_engine::config::Config;

use crate::disk;

#[derive(clap::Args)]
pub struct ConfigOptions {
    /// The configuration file [default: soulsieve/config.yaml in your configuration folder]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no configuration file
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

impl ConfigOptions {
    pub fn path(&self) -> Option<PathBuf> {
        let default = || Some(dirs::config_dir()?.join("soulsieve/config.yaml"));
        if self.no_config { None } else { self.config.clone().or_else(default) }
    }

    /// Reads the configuration, and applies its limits to every worker that starts afterwards. A
    /// file that `--config` names must exist.
    pub fn load(&self) -> anyhow::Result<Config> {
        let config = match self.path().filter(|path| self.config.is_some() || path.exists()) {
            Some(path) => Config::parse(&disk::read_text(&path)?, &path)?,
            None => Config::default(),
        };
        config.limits.make_current();
        Ok(config)
    }
}
