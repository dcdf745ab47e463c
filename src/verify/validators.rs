//! Inputs pass every validator, and each invalid one is refused by some.

use std::collections::HashSet;
use std::io::Read;
use std::sync::Arc;

use super::{Finding, Findings, Standing, in_parallel};
use crate::checker::protocol;
use crate::judge::{Case, Executable, Judge, Station};
use crate::knight::Puzzle;
use crate::model::{Limits, Problem, Program, Test};
use crate::sandbox::{Fault, Step};
use crate::text::counted;

enum Validator {
    Builtin(Puzzle),
    Program(String, Arc<Executable>),
}

pub fn check(judge: &Judge, problem: &Problem, workers: usize) -> Vec<Finding> {
    let mut findings = Findings::on("inputs");
    let checks = &problem.self_checks;
    for script in &checks.not_run {
        let name = script.file_name().unwrap_or_default().display();
        findings.add(Standing::Note, format!("{name} was not run: Checktestdata and VIVA scripts are not supported"));
    }
    let mut validators = Vec::new();
    for program in &checks.validators {
        match program {
            Program::Builtin(name) => validators.extend(Puzzle::named(name).map(Validator::Builtin)),
            Program::Source(source) => match judge.build_jurys("validator", source) {
                Ok(executable) => validators.push(Validator::Program(source.file_name(), executable)),
                Err(error) => findings.unbuilt(error),
            },
            Program::Command(_) => unreachable!("packages name no commands"),
        }
    }
    if validators.is_empty() {
        findings.add(Standing::Note, "not checked, as there is no validator to run");
        return findings.list;
    }
    let mut seen = HashSet::new();
    let distinct = problem
        .tests
        .iter()
        .enumerate()
        .filter(|(index, test)| seen.insert((test.same_as.unwrap_or(*index), &test.validator_arguments)));
    let inputs: Vec<_> =
        distinct.map(|(_, test)| (test, true)).chain(checks.invalid_inputs.iter().map(|test| (test, false))).collect();
    let refusals = in_parallel(judge, workers, &inputs, |station, (test, _)| {
        let refusals = validators.iter().map(|validator| validator.refusal(station, problem, test));
        refusals.filter_map(Result::transpose).next().transpose()
    });
    let has_all = checks.not_run.is_empty() && validators.len() == checks.validators.len();
    for (&(Test { name, .. }, is_valid), refusal) in inputs.iter().zip(refusals) {
        match (refusal, is_valid) {
            (Err(fault), _) => findings.add(Standing::Unknown, format!("{name}: {fault}")),
            (Ok(Some(why)), true) => findings.add(Standing::Fault, format!("{name} is refused by {why}")),
            (Ok(None), false) if has_all => {
                findings.add(Standing::Fault, format!("{name} is meant to be invalid, but no validator refuses it"))
            }
            (Ok(None), false) => {
                findings.add(Standing::Note, format!("{name} is refused by none of the validators that ran"))
            }
            _ => {}
        }
    }
    let invalid = if checks.invalid_inputs.is_empty() {
        String::new()
    } else {
        format!("; {} tried", counted(checks.invalid_inputs.len(), "invalid input"))
    };
    findings.or_good(format!("all pass {}{invalid}", counted(validators.len(), "validator")))
}

impl Validator {
    fn refusal(&self, station: &mut Station, problem: &Problem, test: &Test) -> Result<Option<String>, Fault> {
        let case = Case { problem, test };
        match self {
            Self::Builtin(puzzle) => {
                let mut input = Vec::new();
                case.input()?.read_to_end(&mut input).step("read the input")?;
                Ok(puzzle.validate(&input).err().map(|error| format!("the built-in validator: {error}")))
            }
            Self::Program(name, executable) => {
                let names = [name.as_str(), name.split('.').next().unwrap_or(name), ""];
                let own = names.iter().find_map(|name| test.validator_arguments.get(*name));
                let arguments: Vec<_> = own.into_iter().flatten().chain(&test.solution_arguments).cloned().collect();
                let reply = station.ask(
                    executable,
                    &arguments,
                    problem.judging.jury_limits.unwrap_or(Limits::JURY),
                    &|| case.input(),
                )?;
                let is_valid =
                    reply.exit_code.is_some_and(|code| protocol::is_valid(problem.self_checks.protocol, code));
                Ok((!is_valid)
                    .then(|| format!("{name}: {}", reply.failure.unwrap_or("exit code 0, where 42 accepts".into()))))
            }
        }
    }
}
