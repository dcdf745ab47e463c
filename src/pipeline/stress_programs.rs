//! Finds and builds the programs of `stress`: the solution, its reference and the generator.

use std::path::Path;
use std::sync::Arc;

use super::new_inputs::build_validators;
use super::revision::Revision;
use super::{Reference, StressConfig, generators, solutions};
use crate::build::{BuildError, Builder, Programs};
use crate::event::{Event, Observer, StressEvent};
use crate::execute::{Executor, LocalExecutor};
use crate::launch::{Executable, SandboxFactory};
use crate::model::{Diagnostic, Package, Problem, Program, Test};
use crate::package;
use crate::stress::{Generator, StressPrograms};

pub const NAME_A_REFERENCE: &str = "name a trusted solution with --against FILE";

pub fn build<'a>(
    config: &StressConfig,
    executor: &'a LocalExecutor,
    reference_executor: &'a LocalExecutor,
    problem: &'a Problem,
    old: Option<&OldSolution>,
    observer: Observer,
) -> Result<StressPrograms<'a>, Diagnostic> {
    let builder = executor.builder;
    let tested = tested_program(config, problem);
    let name = name_of(tested);
    let solution = build_solution(builder, problem, &name, tested)?;

    let reference = if let Some(old) = old {
        let built = build_solution(
            reference_executor.builder,
            &old.problem,
            &old.label,
            &old.program,
        )?;
        Some((old.label.clone(), built))
    } else if let Some(Reference::Program(named)) = &config.reference {
        build_reference(builder, problem, Some(named), &solution)?
    } else {
        build_reference(builder, problem, None, &solution)?
    };
    let (reference_name, reference) = reference.unzip();
    if reference
        .as_ref()
        .is_some_and(|reference| reference.is_same_program(&solution))
    {
        return Err(
            Diagnostic::general(format!("{name} is the reference itself"))
                .with_help(NAME_A_REFERENCE),
        );
    }

    // The last test usually has the arguments of the widest group.
    let mut model = problem.tests.last();
    let mut generator = None;
    if let Some(name) = &config.from_test {
        model = Some(find_test(problem, name)?);
    } else {
        generator = Some(build_generator(builder, config, problem).map_err(Diagnostic::general)?);
    }

    let validators = build_validators(builder, problem).map_err(Diagnostic::general)?;
    let jury = builder.build_jury(problem).map_err(Diagnostic::general)?;

    observer(Event::Stress(StressEvent::Started {
        problem: &problem.name,
        solution: &name,
        reference: reference_name.as_deref(),
        isolation: executor.isolation(),
    }));
    let reference = reference.map(|solution| Programs {
        solution,
        jury: jury.clone(),
    });
    Ok(StressPrograms {
        executor,
        reference_executor,
        problem,
        model,
        generator,
        validators,
        reference,
        tested: Programs { solution, jury },
    })
}

fn build_solution(
    builder: &Builder,
    problem: &Problem,
    name: &str,
    program: &Program,
) -> Result<Arc<Executable>, Diagnostic> {
    let built = builder.build_solution(&solutions::as_in_problem(problem, program), problem);
    built.map_err(|why| Diagnostic::general(format!("cannot run {name}: {why}")))
}

/// The tested solution as it was in a revision.
pub struct OldSolution {
    label: String,
    program: Program,
    problem: Problem,
    pub sandboxes: SandboxFactory,
    _revision: Revision,
}

impl OldSolution {
    pub fn check_out(
        revision: &str,
        config: &StressConfig,
        builder: &Builder,
        problem: &Problem,
    ) -> Result<Self, Diagnostic> {
        let tested = tested_program(config, problem);
        let name = name_of(tested);
        let mut revision = Revision::new(revision);
        let old = revision.program(
            &solutions::as_in_problem(problem, tested),
            builder.languages,
        )?;

        Ok(Self {
            label: revision.label(&name),
            program: old.ok_or_else(|| revision.lacks(&name))?,
            problem: revision.problem(problem),
            sandboxes: revision.sandboxes(builder.sandboxes),
            _revision: revision,
        })
    }
}

/// The trusted solution and its name. Without a reference, it is the first of the problem's trusted
/// solutions that builds and is not the tested one.
fn build_reference(
    builder: &Builder,
    problem: &Problem,
    named: Option<&Program>,
    tested: &Executable,
) -> Result<Option<(String, Arc<Executable>)>, Diagnostic> {
    if let Some(program) = named.or(problem.reference.as_ref()) {
        return Ok(Some((
            program.name(),
            build_solution(builder, problem, &program.name(), program)?,
        )));
    }

    for other in problem.trusted_solutions() {
        if let Ok(built) = builder.build_solution(&other.program, problem)
            && !built.is_same_program(tested)
        {
            return Ok(Some((other.name.clone(), built)));
        }
    }
    Ok(None)
}

/// The user's generator, or else the problem's, or else its commands with `{seed}` in turn.
fn build_generator(
    builder: &Builder,
    config: &StressConfig,
    problem: &Problem,
) -> Result<Generator, BuildError> {
    if let Some(program) = config.generator.as_ref().or(problem.generator.as_ref()) {
        return generators::build_generator(builder, program, &config.generator_arguments);
    }

    let commands = generators::seeded_generators(builder, problem)?.into_iter();
    let turns = commands.filter_map(|it| Some((it.generator, it.test?.clone())));
    Ok(Generator::InTurn(turns.collect()))
}

/// Checks that the controls have left the problem able to judge the solution.
pub fn check_controls(
    config: &StressConfig,
    builder: &Builder,
    problem: &Problem,
) -> Result<(), Diagnostic> {
    if let Some(why) = &problem.spec.checker_fault {
        return Err(Diagnostic::general(why));
    }
    let tested = tested_program(config, problem);
    build_solution(builder, problem, &name_of(tested), tested).map(drop)
}

fn tested_program<'a>(config: &'a StressConfig, problem: &'a Problem) -> &'a Program {
    let named = config.solution.as_ref();
    named.unwrap_or_else(|| &problem.requested[0].program)
}

fn name_of(tested: &Program) -> String {
    match tested {
        Program::Source(source) => package::named_solution(&source.path).name,
        program => program.name(),
    }
}

/// The test with this name or this input file.
pub fn find_test<'a>(problem: &'a Package, name: &str) -> Result<&'a Test, Diagnostic> {
    let by_file = || {
        let file = Path::new(name).canonicalize().ok()?;
        let has_file = |test: &&Test| test.input.canonicalize().is_ok_and(|input| input == file);
        problem.tests.iter().find(has_file)
    };
    let by_name = problem.tests.iter().find(|test| test.name == name);

    match by_name.or_else(by_file) {
        Some(test) if test.input.exists() => Ok(test),
        Some(_) => Err(
            Diagnostic::general(format!("test {name} has no input file"))
                .with_help("`accolade generate` writes it"),
        ),
        None => Err(
            Diagnostic::general(format!("{} has no test {name}", problem.name))
                .with_help("`accolade list --tests` shows the tests' names"),
        ),
    }
}
