//! Gives each problem with a suite its tests. That runs the reference, and comes before all that
//! needs to know a problem's tests.

use super::HostConfig;
use crate::build::{BuildError, Builder};
use crate::cache::Cache;
use crate::judge::{Case, Listing, Outcome, Runner};
use crate::language::Languages;
use crate::launch::{Authors, SandboxFactory, Visibility, choose_isolation};
use crate::model::{Diagnostic, JobSpec, Limits, Package, Settings, Test};
use crate::package::Found;
use crate::sandbox::{Cancel, SpareHelper};
use crate::suite::CODE_LACKS;
use crate::text::{counted, first_few};

/// How many cases a warning names.
const CASES_NAMED: usize = 5;

/// A problem whose cases cannot be listed becomes an error. `settings` are the command line's.
pub fn list_cases(
    found: &mut Found,
    settings: &Settings,
    host: &HostConfig,
    languages: &Languages,
) -> Result<(), Diagnostic> {
    if found
        .problems
        .iter()
        .all(|problem| problem.overlay.suite.is_none())
    {
        return Ok(());
    }

    let cache = Cache::open()?;
    let isolation = choose_isolation(host.isolation, Authors::User, &cache)?;
    let visibility = Visibility {
        problems: &found.problems,
        private: &[],
        course_folders: &[],
        exposed: &host.exposed,
    };
    let sandboxes = SandboxFactory::new(isolation, &cache, visibility, SpareHelper::default());
    // There is nothing to save yet, so Ctrl-C may simply end the process.
    let (cancel, _switch) = Cancel::with_switch().map_err(Diagnostic::general)?;
    let builder = Builder::new(languages, &cache, &sandboxes, &cancel);

    for mut problem in std::mem::take(&mut found.problems) {
        match complete(&mut problem, found, settings, &builder) {
            Ok(()) => found.problems.push(problem),
            Err(error) => found.errors.push(error),
        }
    }
    Ok(())
}

fn complete(
    problem: &mut Package,
    found: &mut Found,
    settings: &Settings,
    builder: &Builder,
) -> Result<(), Diagnostic> {
    let Some(suite) = &problem.overlay.suite else {
        return Ok(());
    };
    let path = suite.path.clone();
    let fault = |why: String| Diagnostic::new(&path, why);

    let listing = run_reference(problem, builder).map_err(fault)?;
    if let Some((_, outcome)) = listing.failed.first() {
        let names: Vec<_> = listing.failed.iter().map(|(name, _)| name).collect();
        let names = first_few(&names, 1);
        let why = format!("the reference fails {names}: {}", described(outcome));
        return Err(fault(why).with_help("it must pass every case before anybody is judged"));
    }
    if listing.cases.is_empty() {
        let help = "files of tests in Python must be named like test_*.py";
        return Err(fault("has no case that the reference passes".into()).with_help(help));
    }
    if !listing.skipped.is_empty() {
        problem.warnings.push(fault(format!(
            "skips {} with the reference, so no solution is judged on: {}",
            counted(listing.skipped.len(), "test"),
            first_few(&listing.skipped, CASES_NAMED)
        )));
    }
    if !listing.partly_earned.is_empty() {
        problem.warnings.push(fault(format!(
            "the reference earns only a part of the points of {}",
            first_few(&listing.partly_earned, CASES_NAMED)
        )));
    }

    let keeps_limits = settings.time_limit.is_none();
    found.add_cases(problem, &listing.cases, keeps_limits, builder.languages)
}

/// Why the reference was not built, for the problem's author.
fn why_not_built(error: BuildError) -> String {
    let Some(errors) = error.reason().strip_prefix(CODE_LACKS) else {
        return format!("cannot be run with the reference: {error}");
    };

    let mut why = format!("does not build with the reference:{errors}");
    if errors.contains("error: package ") {
        why += "\nhint: the jar of a library that the suite uses goes into the problem's lib/";
    }
    why
}

fn run_reference(problem: &Package, builder: &Builder) -> Result<Listing, String> {
    let reference = problem.reference.as_ref().expect("a suite has a reference");
    let program = builder
        .build_solution(reference, problem)
        .map_err(why_not_built)?;

    // The controls hold the reference to the time limits, which a busy host must not decide here.
    let limits = Limits {
        time: problem.spec.limits.time.max(Limits::JURY.time),
        ..problem.spec.limits
    };
    let spec = &JobSpec {
        limits,
        ..problem.spec.clone()
    };
    let test = &Test {
        files: problem.suite_data.clone(),
        ..Test::default()
    };
    let listed = Runner::new(builder, builder.cancel).list_cases(&program, Case { spec, test });
    listed.map_err(|fault| fault.to_string())
}

fn described(outcome: &Outcome) -> String {
    let mut text = outcome.message().unwrap_or_default();
    if let Some(detail) = &outcome.detail {
        for part in [&detail.trace, &detail.output] {
            if !part.is_empty() {
                text += &format!("\n{part}");
            }
        }
    }
    text
}
