//! The features that a target cannot express, and those that are merely lost.

use super::writer::refusal;
use super::{Target, Writer};
use crate::model::{
    Diagnostic, ExpectedExit, INPUT_PLACEHOLDER, InputOrigin, Package, Protocol, TaskType, Test,
};

const NOWHERE: &[Target] = &[];
const KATTIS: &[Target] = &[Target::Kattis];
const CMS: &[Target] = &[Target::Cms];

/// An error for each feature that can be refused before anything runs.
pub fn unsupported(problem: &Package, target: Target) -> Vec<Diagnostic> {
    let task = &problem.spec.task;
    let overlay = &problem.overlay;
    let any = |has: fn(&Test) -> bool| problem.tests.iter().any(has);
    let own_arguments = problem.tests.iter().flat_map(|it| &it.solution_arguments);
    let arguments: Vec<_> = problem.spec.arguments.iter().chain(own_arguments).collect();
    let is_scored_freely = problem.spec.has_objective
        || task.programs().any(|it| it.protocol == Protocol::Score)
        || problem.scoring.is_some_and(|it| it.lower_is_better);
    let is_communication = matches!(task, TaskType::Communication { .. });
    let limit = problem.spec.limits.time;

    // Each row has a feature, whether the problem has it, and the targets that can express it.
    let features = [
        ("a suite of unit tests", overlay.suite.is_some(), NOWHERE),
        (
            "tests that are commands",
            any(|it| it.command.is_some()),
            NOWHERE,
        ),
        (
            "tests that expect stderr or files",
            any(|it| it.expected.stderr.is_some() || !it.expected.files.is_empty()),
            NOWHERE,
        ),
        (
            "an exit code other than 0",
            any(|it| it.exit_code != ExpectedExit::Code(0)),
            NOWHERE,
        ),
        (
            "tests with time limits of their own",
            problem
                .tests
                .iter()
                .any(|it| it.time_limit.is_some_and(|own| own != limit)),
            NOWHERE,
        ),
        ("an objective", is_scored_freely, NOWHERE),
        (
            "a grader of its own for groups",
            problem.group_scorer.is_some(),
            NOWHERE,
        ),
        (
            "thresholds for its checker",
            any(|it| it.threshold.is_some()),
            NOWHERE,
        ),
        (
            "the input file as an argument",
            arguments.iter().any(|it| it.contains(INPUT_PLACEHOLDER)),
            NOWHERE,
        ),
        ("arguments for solutions", !arguments.is_empty(), KATTIS),
        (
            "data files for solutions",
            any(|it| !it.files.is_empty()),
            KATTIS,
        ),
        (
            "files that are included in solutions",
            !overlay.include.is_empty(),
            KATTIS,
        ),
        ("several passes", task.extra_passes() > 0, KATTIS),
        (
            "a driver",
            overlay.driver.is_some(),
            &[Target::Kattis, Target::Cms],
        ),
        (
            "named input or output files",
            task.input_file().or(task.output_file()).is_some(),
            CMS,
        ),
        ("outputs that are handed in", problem.is_output_only, CMS),
        ("a manager", is_communication, CMS),
        (
            "a checker for what its manager prints",
            is_communication && task.checker_program().is_some(),
            NOWHERE,
        ),
    ];

    let refused = features
        .into_iter()
        .filter(|(_, is_present, targets)| *is_present && !targets.contains(&target));
    refused
        .map(|(feature, ..)| refusal(problem, target, feature))
        .collect()
}

/// The losses that do not depend on how a target's files are written.
pub fn list_losses(writer: &mut Writer) {
    let problem = writer.problem;
    let overlay = &problem.overlay;
    let checks = &problem.self_checks;
    let is_defined_there = |name: &String| writer.target == Target::Cms && name == "EVAL";
    let has_flags = !overlay.flags.is_empty()
        || !overlay.include_folders.is_empty()
        || !overlay.undefines.is_empty()
        || !overlay.defines.iter().all(is_defined_there);
    let has_self_tests = !checks.invalid_inputs.is_empty()
        || !checks.valid_inputs.is_empty()
        || !checks.invalid_answers.is_empty()
        || !checks.outputs.is_empty();
    let mut recipes = problem.tests.iter().filter_map(|it| it.recipe.as_ref());
    let has_generators = recipes.any(|it| matches!(it.input, InputOrigin::Command(_)));

    let losses = [
        (
            has_generators,
            "the generators are left out; their tests are stored",
        ),
        (
            problem.spec.explainer.is_some(),
            "the built-in explanations of wrong answers are left out",
        ),
        (
            has_flags,
            "the flags and macros for building solutions are left out; the judge uses its own",
        ),
        (
            !overlay.languages.is_empty() && writer.target != Target::Kattis,
            "the list of allowed languages is left out; set it in the judge",
        ),
        (
            overlay.code_bytes.is_some() && writer.target == Target::Cms,
            "the limit on the size of code is left out; set it in the judge",
        ),
        (
            problem.spec.task.programs().next().is_some() && writer.target != Target::Kattis,
            "the checker's or interactor's limits are not applied; the judge has its own for all problems",
        ),
        (
            has_self_tests,
            "the tests of the validators and of the checker are left out",
        ),
        (
            !checks.answer_validators.is_empty() || !checks.answer_scripts.is_empty(),
            "the answer validators are left out",
        ),
    ];
    for (is_lost, loss) in losses {
        if is_lost {
            writer.lose(loss);
        }
    }
}
