//! `problem.toml`.

use std::path::Path;

use serde::Deserialize;
use toml::{Spanned, Value};

use crate::model::{
    Checker, Diagnostic, InvalidValue, JuryProgram, NamedFiles, Problem, Program, Protocol, Settings, Source, Spacing,
    Tolerance, parse_size, parse_time,
};
use crate::package::scratch_file_name;
use crate::text;

type Entry = Option<Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    title: Option<String>,
    time_limit: Entry,
    memory_limit: Entry,
    output_limit: Entry,
    checker: Entry,
    tolerance: Entry,
    reference: Entry,
    generator: Entry,
    validator: Entry,
    interactor: Entry,
    input_file: Entry,
    output_file: Entry,
    raw_input: Option<bool>,
}

struct File<'a> {
    path: &'a Path,
    text: String,
}

pub fn read(path: &Path, problem: &mut Problem, builtins: &[&str]) -> Result<(), Diagnostic> {
    let file = File { path, text: text::read_settings(path).map_err(|error| Diagnostic::new(path, error))? };
    let keys: Keys = toml::from_str(&file.text).map_err(|error| file.fault(error.span(), error.message()))?;
    let checker = |name: &str| match Checker::named(name) {
        Some(checker) => Ok(checker),
        None => file.program(name, &Spacing::ALL.map(Spacing::name)).map(JuryProgram::testlib).map(Checker::Program),
    };
    let builtin_or_file = |name: &str| match builtins.iter().find(|known| known.eq_ignore_ascii_case(name)) {
        Some(&known) => Ok(Program::Builtin(known.into())),
        None => file.program(name, builtins).map(Program::Source),
    };
    let task = &mut problem.spec.task;
    if let Some(interactor) = file.parse(&keys.interactor, |name| file.program(name, &[]))? {
        task.set_interactor(JuryProgram::testlib(interactor)).map_err(|why| Diagnostic::new(path, why))?;
    }
    let input = file.parse(&keys.input_file, scratch_file_name)?;
    let output = file.parse(&keys.output_file, scratch_file_name)?;
    task.set_files(NamedFiles { input, output }).map_err(|why| Diagnostic::new(path, why))?;
    problem.spec.raw_input = keys.raw_input.unwrap_or(problem.spec.raw_input);
    let settings = Settings {
        time_limit: file.parse(&keys.time_limit, parse_time)?,
        memory_limit: file.parse(&keys.memory_limit, parse_size)?,
        output_limit: file.parse(&keys.output_limit, parse_size)?,
        checker: file.parse(&keys.checker, checker)?,
        tolerance: file.parse(&keys.tolerance, Tolerance::parse)?,
    };
    settings
        .apply(problem, super::SETTINGS_FILE)
        .map_err(|why| file.fault(keys.tolerance.as_ref().or(keys.checker.as_ref()).map(Spanned::span), why))?;
    problem.reference = file.parse(&keys.reference, builtin_or_file)?.or(problem.reference.take());
    if let Some(Program::Builtin(name)) = &problem.reference {
        problem.spec.explainer = Some(name.clone());
    }
    let of_builtin = problem.reference.clone().filter(|reference| matches!(reference, Program::Builtin(_)));
    problem.generator = file.parse(&keys.generator, builtin_or_file)?.or(of_builtin.clone());
    if let Some(validator) = file.parse(&keys.validator, builtin_or_file)?.or(of_builtin) {
        (problem.self_checks.validators, problem.self_checks.protocol) = (vec![validator], Protocol::Testlib);
    }
    problem.title = keys.title.or(problem.title.take());
    Ok(())
}

impl File<'_> {
    fn fault(&self, span: Option<std::ops::Range<usize>>, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(self.path, message).at(span.map(|span| text::line_at(&self.text, span.start)))
    }

    /// The value of a key, if it is given. A number means the same with or without quotes.
    fn parse<T>(
        &self,
        entry: &Entry,
        parse: impl Fn(&str) -> Result<T, InvalidValue>,
    ) -> Result<Option<T>, Diagnostic> {
        let parse = |entry: &Spanned<Value>| {
            let value = entry.get_ref();
            parse(&value.as_str().map_or_else(|| value.to_string(), String::from))
                .map_err(|why| self.fault(Some(entry.span()), &why))
        };
        entry.as_ref().map(parse).transpose()
    }

    fn program(&self, name: &str, other_choices: &[&str]) -> Result<Source, InvalidValue> {
        let path = self.path.with_file_name(name.replace('\\', "/"));
        if name.is_empty() || !path.exists() {
            return Err(InvalidValue::new(match other_choices {
                [] => format!("`{name}` is not a file in the problem's folder"),
                _ => format!(
                    "`{name}` is neither a file in the problem's folder nor one of: {}",
                    other_choices.join(", ")
                ),
            }));
        }
        Ok(Source::new(path))
    }
}
