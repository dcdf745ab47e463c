//! The keys of `problem.toml` that say how a test is judged, and by which programs.

use toml::Spanned;

use super::keys::Keys;
use crate::model::{
    Checker, Diagnostic, InvalidValue, JuryProgram, Method, NamedFiles, Package, Program, Protocol,
    Setting, Settings, TaskTypeError, Tolerance, parse_size, parse_time,
};
use crate::package::scratch_file_name;
use crate::package::toml_file::TomlFile;

/// `builtins` are the names of the built-in programs.
pub fn read(
    file: &TomlFile,
    keys: &Keys,
    problem: &mut Package,
    builtins: &[&str],
) -> Result<(), Diagnostic> {
    read_judging(file, keys, problem)?;
    demand_interactor(file, keys, problem);
    read_programs(file, keys, problem, builtins)
}

/// The task type, the checker and the limits.
fn read_judging(file: &TomlFile, keys: &Keys, problem: &mut Package) -> Result<(), Diagnostic> {
    let protocol = file
        .parse(&keys.checker_protocol, parse_protocol)?
        .unwrap_or_default();
    let jury_program = |source| JuryProgram {
        source,
        protocol,
        extra_passes: 0,
    };
    let checker = file.parse(&keys.checker, |name| {
        match Checker::named(name, file.beside(name).exists()) {
            Some(checker) => Ok(checker),
            None => Ok(Checker::Program(jury_program(
                file.program(name, &Method::ALL.map(Method::name))?,
            ))),
        }
    })?;

    check_protocol(file, keys, protocol, checker.as_ref())?;

    let task = &mut problem.spec.task;
    if let Some(interactor) = file.parse(&keys.interactor, |name| file.program(name, &[]))? {
        task.set_interactor(jury_program(interactor))
            .map_err(|why| file.fault_at(&keys.interactor, why))?;
    }
    let input = file.parse(&keys.input_file, scratch_file_name)?;
    let output = file.parse(&keys.output_file, scratch_file_name)?;
    task.set_files(NamedFiles { input, output })
        .map_err(|why| file.fault(None, why))?;
    if let Some(value) = &keys.output_only {
        problem.is_output_only = *value.get_ref();
        if problem.is_output_only && (!task.has_answers() || task.extra_passes() > 0) {
            return Err(file.fault(Some(value.span()), TaskTypeError::NoOutputs));
        }
    }
    problem.spec.raw_input = keys.raw_input.unwrap_or(problem.spec.raw_input);

    let settings = Settings {
        time_limit: file.parse(&keys.time_limit, parse_time)?,
        memory_limit: file.parse(&keys.memory_limit, parse_size)?,
        output_limit: file.parse(&keys.output_limit, parse_size)?,
        checker,
        tolerance: file.parse(&keys.tolerance, Tolerance::parse)?,
        ignore_case: keys.ignore_case.as_ref().map(|value| *value.get_ref()),
        ..Settings::default()
    };

    let place = keys
        .tolerance
        .as_ref()
        .or(keys.checker.as_ref())
        .map(Spanned::span);
    let place = place.or(keys.ignore_case.as_ref().map(Spanned::span));
    settings
        .apply(problem, super::SETTINGS_FILE)
        .map_err(|why| file.fault(place, why))
}

/// Refuses a protocol that the other keys have no use for.
fn check_protocol(
    file: &TomlFile,
    keys: &Keys,
    protocol: Protocol,
    checker: Option<&Checker>,
) -> Result<(), Diagnostic> {
    if keys.checker_protocol.is_some()
        && keys.interactor.is_none()
        && !matches!(checker, Some(Checker::Program(_)))
    {
        return Err(file.fault_at(
            &keys.checker_protocol,
            "`checker_protocol` needs a program as `checker` or `interactor`",
        ));
    }
    if protocol == Protocol::Cms && keys.interactor.is_some() {
        return Err(file.fault_at(
            &keys.checker_protocol,
            "an interactor for CMS is not supported",
        ));
    }
    if protocol == Protocol::Score && (keys.interactor.is_some() || keys.objective.is_none()) {
        return Err(file.fault_at(
            &keys.checker_protocol,
            "the protocol `score` needs an `objective`, and is not for an interactor",
        ));
    }
    Ok(())
}

fn parse_protocol(text: &str) -> Result<Protocol, InvalidValue> {
    match &*text.to_lowercase() {
        "testlib" => Ok(Protocol::Testlib),
        "kattis" => Ok(Protocol::Kattis),
        "cms" => Ok(Protocol::Cms),
        "score" => Ok(Protocol::Score),
        _ => Err(InvalidValue::new(format!(
            "`{text}` is not one of: testlib, kattis, cms, score"
        ))),
    }
}

/// A problem that is interactive and names no interactor needs one from the command line.
fn demand_interactor(file: &TomlFile, keys: &Keys, problem: &mut Package) {
    if let Some(value) = &keys.interactive
        && *value.get_ref()
        && problem.spec.task.interactor().is_none()
    {
        let why = file.fault(
            Some(value.span()),
            "the problem is interactive, and has no interactor",
        );
        problem.unmet = Some((Setting::Interactor, why));
    }
}

/// The reference, the generator and the validator.
fn read_programs(
    file: &TomlFile,
    keys: &Keys,
    problem: &mut Package,
    builtins: &[&str],
) -> Result<(), Diagnostic> {
    let builtin_or_file = |name: &str| match builtins
        .iter()
        .find(|known| known.eq_ignore_ascii_case(name))
    {
        Some(&known) => Ok(Program::Builtin(known.into())),
        None => file.program(name, builtins).map(Program::Source),
    };

    problem.reference = file
        .parse(&keys.reference, builtin_or_file)?
        .or(problem.reference.take());
    if let Some(Program::Builtin(name)) = &problem.reference {
        problem.spec.explainer = Some(name.clone());
    }

    let of_builtin = problem
        .reference
        .clone()
        .filter(|reference| matches!(reference, Program::Builtin(_)));
    problem.generator = file
        .parse(&keys.generator, builtin_or_file)?
        .or(of_builtin.clone());
    if let Some(validator) = file.parse(&keys.validator, builtin_or_file)?.or(of_builtin) {
        problem.self_checks.validators = vec![validator];
        problem.self_checks.protocol = Protocol::Testlib;
    }
    Ok(())
}
