//! The options for how this host is used.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Context;
use clap::ValueEnum;
use etcetera::BaseStrategy;

use super::output;
use crate::cache::Cache;
use crate::judge::{self, Judge, Visibility};
use crate::language::Languages;
use crate::model::{Host, Isolation, Problem, show_size};
use crate::package::{self, Found};
use crate::sandbox::{self, Cancel};

/// Each worker holds up to twenty open files, and a process may be allowed only 4096.
const MAX_WORKERS: usize = 96;

#[derive(clap::Args)]
pub struct LanguageOptions {
    /// Add or change languages [default: ~/.config/accolade/languages.toml]
    #[arg(long, value_name = "FILE", help_heading = "Host")]
    languages: Option<PathBuf>,
}

impl LanguageOptions {
    pub fn load(&self) -> anyhow::Result<Languages> {
        let usual = || Some(etcetera::choose_base_strategy().ok()?.config_dir().join("accolade/languages.toml"));
        let file = self.languages.clone().or_else(|| usual().filter(|path| path.exists()));
        Ok(Languages::load(file.as_deref())?)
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
    /// How many programs run at once [default: the usable cores]
    #[arg(short, long, value_name = "N", help_heading = "Host")]
    jobs: Option<NonZeroUsize>,
    /// How programs are isolated; auto takes the strongest level that works here
    #[arg(long, value_name = "LEVEL", default_value = "auto", help_heading = "Host")]
    sandbox: Level,
    /// Let programs read this file or folder too; tests stay hidden; repeatable
    #[arg(long, value_name = "PATH", help_heading = "Host")]
    expose: Vec<PathBuf>,
    #[command(flatten)]
    pub languages: LanguageOptions,
}

/// What a command that runs programs holds from start to end.
pub struct Resources {
    pub languages: Languages,
    pub cache: Cache,
    pub cancel: Cancel,
}

impl Resources {
    pub fn new(languages: Languages) -> anyhow::Result<Self> {
        sandbox::allow_many_open_files();
        Ok(Self { languages, cache: Cache::open()?, cancel: Cancel::on_signals().context("cannot watch for Ctrl-C")? })
    }
}

pub fn this_host() -> Host {
    let (name, kernel) = sandbox::name_and_kernel();
    Host { name, kernel, cores: cores() }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl HostOptions {
    /// `private` are the folders that the problems and solutions came from.
    pub fn judge<'a>(
        &self,
        resources: &'a Resources,
        problems: &[Problem],
        private: Vec<PathBuf>,
    ) -> anyhow::Result<Judge<'a>> {
        for path in &self.expose {
            path.metadata().with_context(|| format!("--expose {}", path.display()))?;
        }
        let isolation = judge::choose_isolation(self.asked_isolation(), &resources.cache);
        Ok(self.judge_at(isolation.map_err(anyhow::Error::msg)?, resources, problems, private))
    }

    pub fn judge_at<'a>(
        &self,
        isolation: Isolation,
        Resources { languages, cache, cancel }: &'a Resources,
        problems: &[Problem],
        mut private: Vec<PathBuf>,
    ) -> Judge<'a> {
        for set in problems.iter().filter_map(|problem| package::set_folder(&problem.root)) {
            private.extend(["problems", "solutions", "reports"].map(|name| set.join(name)));
        }
        Judge::new(isolation, languages, cache, cancel, Visibility { problems, private, exposed: &self.expose })
    }

    /// Nothing if any level that isolates will do.
    pub fn asked_isolation(&self) -> Option<Isolation> {
        match self.sandbox {
            Level::Auto => None,
            Level::Namespaces => Some(Isolation::Namespaces),
            Level::Landlock => Some(Isolation::Landlock),
            Level::Off => Some(Isolation::Off),
        }
    }

    /// No more than the host's memory can bear if every program reaches its limit.
    pub fn workers(&self, problems: &[Problem], warnings: &mut Vec<String>) -> usize {
        let memory = problems.iter().map(|problem| problem.limits.memory).max().unwrap_or(1);
        if sandbox::largest_stack() < memory {
            let stack = show_size(sandbox::largest_stack());
            warnings.push(format!(
                "this host's memory or its ulimit caps the stack at {stack}, so deep recursion may crash below the memory limit"
            ));
        }
        let bearable = sandbox::available_memory().map_or(usize::MAX, |available| (available / memory).max(1) as usize);
        let wanted = self.jobs.map_or_else(cores, usize::from).min(MAX_WORKERS);
        if self.jobs.is_some() && bearable < wanted {
            warnings.push(format!(
                "running {bearable} at a time, as free memory holds no more programs of {}",
                show_size(memory)
            ));
        }
        wanted.min(bearable)
    }

    /// [`Self::workers`], for a command that keeps no report: what is amiss is just printed.
    pub fn workers_after_notices(&self, found: &Found) -> usize {
        let mut warnings = found.warning_messages();
        let workers = self.workers(&found.problems, &mut warnings);
        output::errors(&found.error_messages());
        output::warnings(&warnings);
        workers
    }

    /// The options that bear on a verdict, as words of a command line.
    pub fn flags(&self) -> Vec<String> {
        let level = self.sandbox.to_possible_value().filter(|_| self.sandbox != Level::Auto);
        let level = level.map(|level| ["--sandbox".into(), level.get_name().into()]);
        let paths = self.expose.iter().map(|path| ("--expose", path));
        let paths = paths.chain(self.languages.languages.iter().map(|path| ("--languages", path)));
        level.into_iter().chain(paths.map(|(flag, path)| [flag.into(), path.display().to_string()])).flatten().collect()
    }
}
