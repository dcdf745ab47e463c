use std::fs;
use std::path::Path;

use super::host::{LanguageOptions, Resources};
use super::{Exit, output};
use crate::judge::{self, BuildError, Judge, Visibility};
use crate::model::Isolation;
use crate::report::terminal::paint::{BAD, BOLD, DIM, GOOD, PLAIN, WARN, padded, paint};
use crate::sandbox::NAMESPACE_SWITCHES;

/// Show which isolation and which languages work on this host, and how to mend the rest
#[derive(clap::Args)]
#[command(after_help = "Example:\n  accolade doctor")]
pub struct Arguments {
    #[command(flatten)]
    languages: LanguageOptions,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let Resources { languages, cache, cancel } = &Resources::new(arguments.languages.load()?)?;
    output::print(&format!("{}\n", paint(BOLD, "Isolation")));
    let mut chosen = None;
    for level in [Isolation::Namespaces, Isolation::Landlock] {
        let state = match judge::probe(level, cache) {
            Ok(()) if *chosen.get_or_insert(level) == level => paint(GOOD, "works, and is what --sandbox auto uses"),
            Ok(()) => paint(GOOD, "works"),
            Err(fault) => format!("{}\n{:14}{}", paint(BAD, format!("unavailable: {fault}")), "", remedy(level)),
        };
        output::print(&format!("  {level:11} {state}\n"));
    }
    if chosen.is_none() {
        output::print(&format!(
            "  {}\n",
            paint(WARN, "Programs that you trust can still be judged with --sandbox off.")
        ));
    }

    output::print(&format!("\n{}\n", paint(BOLD, "Languages")));
    let judge = Judge::new(chosen.unwrap_or(Isolation::Off), languages, cache, cancel, Visibility::default());
    let mut by_name: Vec<_> = languages.all().iter().collect();
    by_name.sort_by_key(|language| &language.name);
    for language in by_name {
        let state = match judge.try_language(language) {
            Ok(toolchain) => paint(PLAIN, toolchain.split_once(": ").map_or("works", |(_, version)| version)),
            Err(BuildError::Cancelled) => return Ok(Exit::CouldNotJudge),
            Err(BuildError::Rejected(why) | BuildError::Unavailable(why) | BuildError::Fault(why)) => paint(WARN, why),
        };
        output::print(&format!("  {} {state}\n", padded(&language.name, 11)));
    }
    output::print(&format!("\n{}  {}\n", paint(BOLD, "Cache"), paint(DIM, cache.root().to_string_lossy())));
    Ok(if chosen.is_some() { Exit::Success } else { Exit::CouldNotJudge })
}

fn remedy(level: Isolation) -> String {
    if level == Isolation::Landlock {
        return "It needs Linux 5.13 or later with `landlock` in the `lsm=` boot parameter; in Docker, version 23 or later.".into();
    }
    let forbids = |(name, value, _): &&(&str, &str, &str)| {
        fs::read_to_string(Path::new("/proc/sys").join(name.replace('.', "/"))).is_ok_and(|text| text.trim() == *value)
    };
    match NAMESPACE_SWITCHES.iter().find(forbids) {
        Some((name, _, allowing)) => {
            format!("To allow it for every program on this host: sudo sysctl -w {name}={allowing}")
        }
        None => "It needs Linux 5.14 or later with user namespaces; in Docker, --security-opt seccomp=unconfined, \
                 apparmor=unconfined and systempaths=unconfined."
            .into(),
    }
}
