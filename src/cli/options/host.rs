//! The options for how this host is used.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::ValueEnum;

use super::heading;
use crate::model::Isolation;
use crate::pipeline::HostConfig;

#[derive(clap::Args)]
pub struct LanguageOptions {
    /// A file that adds or changes languages [default: ~/.config/accolade/languages.toml]
    #[arg(long, value_name = "FILE", help_heading = heading::HOST)]
    languages: Option<PathBuf>,
}

impl LanguageOptions {
    pub fn config(&self) -> HostConfig {
        HostConfig {
            languages_file: self.languages.clone(),
            ..HostConfig::default()
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Level {
    Auto,
    Namespaces,
    Landlock,
    Off,
}

#[derive(clap::Args)]
pub struct HostOptions {
    /// How many programs run at once [default: the number of usable cores]
    #[arg(short, long, value_name = "N", help_heading = heading::HOST)]
    jobs: Option<NonZeroUsize>,
    /// How programs are isolated; auto takes the strongest level that works here
    #[arg(long, value_name = "LEVEL", default_value = "auto", help_heading = heading::HOST)]
    sandbox: Level,
    /// Let programs read this file or folder too, apart from any tests in it; can be repeated
    #[arg(long, value_name = "PATH", help_heading = heading::HOST)]
    expose: Vec<PathBuf>,
    #[command(flatten)]
    languages: LanguageOptions,
}

impl HostOptions {
    pub fn config(&self) -> HostConfig {
        let isolation = match self.sandbox {
            Level::Auto => None,
            Level::Namespaces => Some(Isolation::Namespaces),
            Level::Landlock => Some(Isolation::Landlock),
            Level::Off => Some(Isolation::Off),
        };
        HostConfig {
            jobs: self.jobs,
            isolation,
            exposed: self.expose.clone(),
            ..self.languages.config()
        }
    }

    /// The options that affect a verdict, as words of a command line.
    pub fn flags(&self) -> Vec<String> {
        let config = self.config();
        let mut words = Vec::new();
        if let Some(level) = config.isolation {
            words.extend(["--sandbox".into(), level.to_string()]);
        }
        for path in config.exposed {
            words.extend(["--expose".into(), path.display().to_string()]);
        }
        if let Some(path) = config.languages_file {
            words.extend(["--languages".into(), path.display().to_string()]);
        }
        words
    }
}
