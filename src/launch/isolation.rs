//! Finds the strongest isolation that works on this host.

use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use super::retrying;
use crate::cache::{Cache, Key};
use crate::model::{Diagnostic, Isolation, MIB};
use crate::platform::IS_MACOS;
use crate::sandbox::{
    Cancel, Command, ExitStatus, Fault, Hidden, Input, Sandbox, SearchPath, SpareHelper, Spec,
    Step, Stop, View, namespace_conditions,
};
use crate::text::inline_excerpt;

/// Whose programs a command runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Authors {
    /// The user's own, and those of the problems that the user chose.
    User,
    Contestants,
    /// Whoever can publish to a worker's queue.
    Anyone,
}

/// Tries a level of isolation. A host often refuses only a late step, so this takes every step of a
/// real run: one program copies its input to a file and to stdout, and another is measured and
/// stopped.
pub fn probe(isolation: Isolation, cache: &Cache) -> Result<(), Fault> {
    // A probe is never cancelled: it is brief, and an interrupted run reports its level too.
    let (cancel, _never) = Cancel::with_switch().step("make a socket")?;
    let view = View::system(&Hidden::default());
    let sandbox = Sandbox::new(Spec {
        isolation,
        view,
        search_path: SearchPath::default(),
        temporary: &cache.temporary(),
        scratch_bytes: MIB,
        extra_entries: 0,
        links: Vec::new(),
        tasks: 8,
        spare: &SpareHelper::default(),
    })?;

    let ample = Duration::from_secs(20);
    let shell = |script: &str, wall| Command {
        argv: ["/bin/sh", "-c", script].map(Into::into).into(),
        environment: Vec::new(),
        cpu: ample,
        wall,
        memory: 256 * MIB,
        stack: 8 * MIB,
        output: MIB,
    };

    let input = Input::copy(&b"ok\n"[..]).step("make an input")?;
    let copy = shell("read a && kill -0 $$ && echo $a > file && echo $a", ample);
    let mut running = sandbox.start(copy, &input, &cancel)?;
    let mut output = Vec::new();
    running
        .read_to_end(&mut output)
        .step("read a trial program's output")?;
    let finished = running.finish()?;
    if finished.stats.status != ExitStatus::Exited(0) || output != b"ok\n" {
        let said = inline_excerpt(&finished.stderr, 1, 0);
        return Err(Fault::Permanent(format!(
            "a trial program failed ({}) {said}",
            finished.stats.status
        )));
    }
    sandbox.scratch().open_existing(Path::new("file"))?;
    sandbox.clear()?;

    let (silent, _writer) = io::pipe().step("make a pipe")?;
    let stats = sandbox
        .start(shell("read a", Duration::ZERO), &silent, &cancel)?
        .finish()?
        .stats;
    if stats.stopped != Some(Stop::Wall) {
        return Err(Fault::Permanent(format!(
            "a trial program was not stopped at its limit ({})",
            stats.status
        )));
    }
    Ok(())
}

/// [`probe`], with a cache. A probe takes as long as the rest of a small run, so a success is kept
/// for as long as nothing changes.
fn probe_unless_known(isolation: Isolation, cache: &Cache) -> Result<(), Fault> {
    let probe = || retrying(|| probe(isolation, cache));
    if isolation == Isolation::Namespaces
        && let Some(conditions) = namespace_conditions()
    {
        return cache.until_it_works(Key::new().add(conditions), probe);
    }
    probe()
}

/// The levels that may be used, the strongest first. `Off` must be asked for, except for a user's
/// own programs on a system that never has another.
fn allowed_levels(asked: Option<Isolation>, authors: Authors, is_macos: bool) -> Vec<Isolation> {
    match asked {
        Some(level) => vec![level],
        None if !is_macos => vec![Isolation::Namespaces, Isolation::Landlock],
        None if authors == Authors::User => vec![Isolation::Off],
        None => Vec::new(),
    }
}

/// The level that was asked for, or else the strongest that works and is enough for these authors.
pub fn choose_isolation(
    asked: Option<Isolation>,
    authors: Authors,
    cache: &Cache,
) -> Result<Isolation, Diagnostic> {
    let levels = allowed_levels(asked, authors, IS_MACOS);
    let mut reasons = Vec::new();
    for level in levels {
        match probe_unless_known(level, cache) {
            Ok(()) => return Ok(level),
            Err(fault) if level == Isolation::Off => {
                return Err(Diagnostic::general(format!(
                    "cannot run programs on this host: {fault}"
                )));
            }
            Err(fault) => reasons.push(format!("{level}: {fault}")),
        }
    }

    let (why, cure) = if IS_MACOS {
        (
            "that needs Linux".into(),
            "to isolate them, judge in a Linux virtual machine or container",
        )
    } else {
        (
            reasons.join("; "),
            "`accolade doctor` shows how to fix that",
        )
    };
    let choice = match authors {
        Authors::User => "`--sandbox off` runs programs that you trust without isolation",
        Authors::Contestants => {
            "`--sandbox off` runs the submissions with all your rights, \
             and lets them read the answers"
        }
        Authors::Anyone => {
            "or start the worker on another host, as it never runs without isolation"
        }
    };

    let message = format!("cannot isolate programs on this host ({why})");
    Err(Diagnostic::general(message).with_help(format!("{cure}; {choice}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_users_own_programs_on_macos_go_without_isolation_unasked() {
        for is_macos in [false, true] {
            for authors in [Authors::User, Authors::Contestants, Authors::Anyone] {
                let may_be_off = allowed_levels(None, authors, is_macos).contains(&Isolation::Off);
                assert_eq!(may_be_off, is_macos && authors == Authors::User);
                assert_eq!(
                    allowed_levels(Some(Isolation::Landlock), authors, is_macos),
                    [Isolation::Landlock]
                );
            }
        }
    }
}
