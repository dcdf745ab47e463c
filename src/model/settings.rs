//! Settings that a file or the command line applies on top of a problem's own.

use std::path::PathBuf;
use std::time::Duration;

use super::{
    Checker, Comparison, ExpectedExit, JuryProgram, Method, Package, Protocol, Setting, TaskType,
    TaskTypeError, Tolerance,
};

/// The settings that are given. The others stay as the problem has them.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub checker: Option<Checker>,
    pub interactor: Option<JuryProgram>,
    pub tolerance: Option<Tolerance>,
    pub ignore_case: Option<bool>,
    pub exit_code: Option<ExpectedExit>,
    pub include_folders: Vec<PathBuf>,
    pub defines: Vec<String>,
    pub undefines: Vec<String>,
}

impl Settings {
    /// Changes the problem. `origin` is where the settings came from, as `list` shows it.
    pub fn apply(&self, problem: &mut Package, origin: &str) -> Result<(), TaskTypeError> {
        if let Some(time) = self.time_limit {
            problem.spec.limits.time = time;
            problem.timing.infer_in_steps_of = None;
            for test in &mut problem.tests {
                test.time_limit = None;
            }
            problem.origins.insert(Setting::TimeLimit, origin.into());
        }
        if let Some(memory) = self.memory_limit {
            problem.spec.limits.memory = memory;
            problem.origins.insert(Setting::MemoryLimit, origin.into());
        }
        if let Some(output) = self.output_limit {
            problem.spec.limits.output = output;
            problem.origins.insert(Setting::OutputLimit, origin.into());
        }
        if let Some(exit_code) = self.exit_code {
            if problem.overlay.suite.is_some() {
                return Err(TaskTypeError::NotForSuite("exit code"));
            }
            problem.exit_code = exit_code;
            for test in &mut problem.tests {
                if !test.expected.has_exit_code {
                    test.exit_code = exit_code;
                }
            }
        }

        let overlay = &mut problem.overlay;
        overlay
            .include_folders
            .extend_from_slice(&self.include_folders);
        overlay.defines.extend_from_slice(&self.defines);
        overlay.undefines.extend_from_slice(&self.undefines);

        if let Some(interactor) = &self.interactor {
            set_interactor(problem, interactor)?;
            problem.origins.insert(Setting::Interactor, origin.into());
        }
        if let Some(checker) = &self.checker {
            set_checker(problem, checker)?;
            problem.origins.insert(Setting::Checker, origin.into());
        }
        if let Some(tolerance) = self.tolerance {
            set_tolerance(problem, tolerance)?;
            problem.origins.insert(Setting::Tolerance, origin.into());
        }
        if let Some(ignore_case) = self.ignore_case {
            set_ignore_case(problem, ignore_case)?;
            problem.origins.insert(Setting::IgnoreCase, origin.into());
        }
        Ok(())
    }
}

fn set_interactor(problem: &mut Package, new: &JuryProgram) -> Result<(), TaskTypeError> {
    // It replaces the package's own interactor, and is called in the same way.
    let own = problem.spec.task.interactor();
    let interactor = JuryProgram {
        protocol: own.map_or(new.protocol, |own| own.protocol),
        extra_passes: own.map_or(0, |own| own.extra_passes),
        ..new.clone()
    };
    problem.spec.task.set_interactor(interactor)?;

    if problem.is_output_only {
        return Err(TaskTypeError::NoOutputs);
    }
    Ok(())
}

fn set_checker(problem: &mut Package, new: &Checker) -> Result<(), TaskTypeError> {
    let refusal = TaskTypeError::CheckerIsFixed(new.to_string());
    let task = &mut problem.spec.task;
    if task.extra_passes() > 0 {
        return Err(refusal);
    }

    // A tolerance and `ignore_case` are settings of their own, so they outlast a change of method.
    let keeps_case = problem.origins.contains_key(&Setting::IgnoreCase);
    let with_tolerance_of = |old: Option<Comparison>| match (new, old) {
        (Checker::Compare(new), Some(old)) if new.method != Method::Exact => Some(Comparison {
            method: new.method,
            ignores_case: keeps_case && old.ignores_case,
            tolerance: if new.method.takes_tolerance() {
                new.tolerance.or(old.tolerance)
            } else {
                None
            },
        }),
        _ => None,
    };

    let comparison = with_tolerance_of(task.comparison());
    match task {
        TaskType::Batch { checker, .. } => {
            *checker = comparison.map_or(new.clone(), Checker::Compare)
        }
        TaskType::Communication { .. } => return Err(refusal),
        TaskType::Suite(_) => return Err(TaskTypeError::NotForSuite("checker")),
        TaskType::Interactive {
            interactor,
            checker,
        } => match (interactor.protocol, new) {
            (Protocol::Testlib, Checker::Program(program)) => *checker = Some(program.clone()),
            // A Kattis interactor leaves no file to check.
            (Protocol::Kattis | Protocol::Cms | Protocol::Score, _) | (_, Checker::Compare(_)) => {
                return Err(refusal);
            }
        },
    }

    for test in &mut problem.tests {
        test.checker_arguments.clear();
        test.comparison = with_tolerance_of(test.comparison);
    }
    Ok(())
}

fn set_tolerance(problem: &mut Package, tolerance: Tolerance) -> Result<(), TaskTypeError> {
    match &mut problem.spec.task {
        TaskType::Batch {
            checker: Checker::Compare(comparison),
            ..
        } if comparison.method.takes_tolerance() => {
            comparison.tolerance = Some(tolerance);
        }
        task => return Err(TaskTypeError::NoPlaceForTolerance(task.to_string())),
    }

    for comparison in test_comparisons(problem) {
        comparison.tolerance = Some(tolerance);
    }
    Ok(())
}

fn set_ignore_case(problem: &mut Package, ignore_case: bool) -> Result<(), TaskTypeError> {
    match &mut problem.spec.task {
        TaskType::Batch {
            checker: Checker::Compare(comparison),
            ..
        } if comparison.method != Method::Exact || !ignore_case => {
            comparison.ignores_case = ignore_case;
        }
        // Turning it off is allowed for any task.
        _ if !ignore_case => {}
        task => return Err(TaskTypeError::NoPlaceForCase(task.to_string())),
    }

    for comparison in test_comparisons(problem) {
        comparison.ignores_case = ignore_case;
    }
    Ok(())
}

/// The comparisons that single tests have in place of the problem's.
fn test_comparisons(problem: &mut Package) -> impl Iterator<Item = &mut Comparison> {
    problem
        .tests
        .iter_mut()
        .filter_map(|test| test.comparison.as_mut())
}
