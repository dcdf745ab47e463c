//! A package's limits. The time limit may be in any of four places, or in none.

use std::path::Path;
use std::time::Duration;

use super::{DOMJUDGE_FILE, Kattis};
use crate::model::{
    Diagnostic, InvalidValue, Limits, MIB, Package, Setting, Timing, parse_time, show_time,
};
use crate::package::accounting::Ledger;
use crate::package::contest;
use crate::package::folder::child;
use crate::package::text_file::read_text;
use crate::package::yaml::number;

const INI_KEYS: &str = "allow_judge allow_submit color externalid name points probid short-name \
    special_compare special_run timelimit";
const MAX_PASSES: f64 = 10_000.0;

pub fn read(kattis: &Kattis, problem: &mut Package, ledger: &mut Ledger) -> Result<(), Diagnostic> {
    let settings = &kattis.settings;
    let mut size = |key, field, usual| {
        let stated = settings.size(key)?;
        let origin = if stated.is_some() {
            "problem.yaml"
        } else {
            "the format"
        };
        problem.origins.insert(field, origin.into());
        Ok(stated.unwrap_or(usual))
    };
    problem.spec.limits.memory = size("limits.memory", Setting::MemoryLimit, 2048 * MIB)?;
    problem.spec.limits.output = size("limits.output", Setting::OutputLimit, 8 * MIB)?;

    problem.spec.jury_limits = Limits {
        time: settings
            .time("limits.validation_time")?
            .unwrap_or(Limits::JURY.time),
        memory: settings
            .size("limits.validation_memory")?
            .unwrap_or(Limits::JURY.memory),
        output: settings
            .size("limits.validation_output")?
            .unwrap_or(Limits::JURY.output),
    };

    problem.overlay.code_bytes = settings
        .number("limits.code")?
        .map(|kib| (kib * 1024.0) as u64);
    problem.overlay.build_time = settings.time("limits.compilation_time")?;
    problem.overlay.build_memory = settings.size("limits.compilation_memory")?;
    read_time(kattis, problem, ledger)
}

/// How many more times than once the output validator may have a solution run on a test.
pub fn extra_passes(kattis: &Kattis) -> Result<u32, Diagnostic> {
    if !kattis.is("multi-pass") {
        return Ok(0);
    }
    let passes = kattis.settings.parse("limits.validation_passes", |text| {
        within(text, 2.0, MAX_PASSES)
    })?;
    Ok(passes.unwrap_or(2.0) as u32 - 1)
}

fn within(text: &str, least: f64, most: f64) -> Result<f64, InvalidValue> {
    let value = number(text)?;
    if !(least..=most).contains(&value) {
        return Err(InvalidValue::new(format!(
            "{text} is not between {least} and {most}"
        )));
    }
    Ok(value)
}

fn read_time(
    kattis: &Kattis,
    problem: &mut Package,
    ledger: &mut Ledger,
) -> Result<(), Diagnostic> {
    let settings = &kattis.settings;
    let margin = |new_key: &str, old_key, usual: f64| {
        let parse = |key: &str| settings.parse(key, |text| within(text, 1.0, 1000.0));
        Ok(parse(&format!("limits.time_multipliers.{new_key}"))?
            .or(parse(old_key)?)
            .unwrap_or(usual))
    };
    let usual = Timing::default();
    let (accepted, too_slow) = if kattis.is_legacy {
        (5.0, 2.0)
    } else {
        (usual.accepted_margin, usual.too_slow_margin)
    };
    problem.timing.accepted_margin =
        margin("ac_to_time_limit", "limits.time_multiplier", accepted)?;
    problem.timing.too_slow_margin =
        margin("time_limit_to_tle", "limits.time_safety_margin", too_slow)?;

    let of_contest = contest::time_limit(problem)?;
    let stated = [
        ("problem.yaml", settings.time("limits.time_limit")?),
        (".timelimit", from_timelimit_file(&problem.root, ledger)?),
        (DOMJUDGE_FILE, from_ini_file(problem, ledger)?),
    ];
    let mut stated = stated
        .into_iter()
        .filter_map(|(origin, time)| Some((origin, time?)))
        .chain(
            of_contest
                .iter()
                .map(|stated| (&*stated.origin, stated.time)),
        );
    let Some((origin, time)) = stated.next() else {
        let step = settings.time("limits.time_resolution")?;
        problem.timing.infer_in_steps_of = Some(step.unwrap_or(Duration::from_secs(1)));
        return Ok(());
    };

    for (other, other_time) in stated.filter(|&(_, other_time)| other_time != time) {
        let message = format!(
            "the time limit is {} from {origin}, though {other} says {}",
            show_time(time),
            show_time(other_time)
        );
        problem
            .warnings
            .push(Diagnostic::new(&problem.root, message));
    }

    problem.spec.limits.time = time;
    problem.origins.insert(Setting::TimeLimit, origin.into());
    if kattis.is_legacy {
        // The legacy multiplier is a way to choose a limit, not a demand on one that was chosen.
        problem.timing.accepted_margin = problem.timing.accepted_margin.min(usual.accepted_margin);
    }
    Ok(())
}

fn from_timelimit_file(root: &Path, ledger: &mut Ledger) -> Result<Option<Duration>, Diagnostic> {
    let read = |path: std::path::PathBuf| {
        ledger.add_file(&path);
        parse_time(read_text(&path)?.trim()).map_err(|why| Diagnostic::new(&path, why).at(Some(1)))
    };
    child(root, ".timelimit").map(read).transpose()
}

fn from_ini_file(
    problem: &mut Package,
    ledger: &mut Ledger,
) -> Result<Option<Duration>, Diagnostic> {
    let Some(path) = child(&problem.root, DOMJUDGE_FILE) else {
        return Ok(None);
    };

    ledger.add_file(&path);

    let mut time = None;
    for (index, line) in read_text(&path)?.lines().enumerate() {
        let Some((key, value)) = line.split_once('=') else {
            continue;
        };
        let key = key.trim().to_lowercase();
        let value = value.trim().trim_matches(['"', '\'']);

        let fault = |why: InvalidValue| Diagnostic::new(&path, why).at(Some(index + 1));
        let has_own_checker = problem.spec.task.comparison().is_none();
        match &*key {
            "timelimit" => time = Some(parse_time(value).map_err(fault)?),
            "name" => problem.title = problem.title.take().or(Some(value.into())),
            "special_run" | "special_compare" if !value.is_empty() && !has_own_checker => {
                let why =
                    format!("{key} names a program on a DOMjudge server, which is not supported");
                return Err(fault(InvalidValue::new(why)));
            }
            _ if key.starts_with(['#', ';']) => {}
            _ => ledger.add_key(&path, Some(index + 1), &key, INI_KEYS),
        }
    }
    Ok(time)
}
