//! Finds a command's problems, applies the user's settings, and says what each lacks.

use std::path::PathBuf;

use super::ProblemConfig;
use crate::knight::Puzzle;
use crate::language::{Languages, Shebang, is_binary};
use crate::model::{
    Diagnostic, ExpectedExit, JobSpec, MIN_MEMORY_LIMIT, Method, Package, Program, Setting, Source,
    Test, show_size,
};
use crate::package::{self, Found, Known, Search};
use crate::plan::{Selection, Stopping};
use crate::text;

const COMMAND_LINE: &str = "the command line";
/// An answer of this many bytes or more is not read to see whether it is blank.
const BLANK_ANSWER_BYTES: u64 = 16;

/// What a problem must have for a command.
#[derive(Clone, Copy)]
pub enum Required<'a> {
    TestsWithAnswers,
    /// Tests, of which the chosen ones have answers.
    AnswersFor(&'a Selection),
    /// The same, except in a problem that runs tests without an answer.
    AnswersInPackagesFor(&'a Selection),
    Tests,
    Nothing,
}

/// The problems, with the user's settings applied.
pub fn find_problems(config: &ProblemConfig, required: Required, languages: &Languages) -> Found {
    let known = Known {
        builtins: &Puzzle::ALL.map(Puzzle::name),
        languages,
    };
    let search = Search {
        input_patterns: &config.input_patterns,
        allows_no_tests: matches!(required, Required::Nothing),
        pairs_sources: config.pairs_sources,
        piped_input: config.piped_input.as_deref(),
    };
    let mut found = package::find(&config.paths, known, search);

    for mut problem in std::mem::take(&mut found.problems) {
        problem
            .solutions
            .retain(|solution| is_program(&solution.program, languages));
        let error = match config.settings.apply(&mut problem, COMMAND_LINE) {
            Ok(()) => unmet_setting(&problem)
                .or_else(|| unmeasurable_limit(&problem))
                .or_else(|| uncheckable_demand(&problem))
                .or_else(|| uncheckable_exit_code(config, &problem)),
            Err(why) => Some(Diagnostic::new(&problem.root, why)),
        };
        forget_warnings_of_its_jury(&mut problem);
        if states_its_jury(&problem) {
            problem.spec.unused_jury = None;
        }
        match error {
            Some(error) => found.errors.push(error),
            None => found.problems.push(problem),
        }
    }

    let selection = match required {
        Required::TestsWithAnswers => &Selection::all(Stopping::Never),
        Required::AnswersFor(selection) | Required::AnswersInPackagesFor(selection) => selection,
        Required::Tests | Required::Nothing => return found,
    };
    for problem in &mut found.problems {
        let_exit_codes_decide(problem);
        if !problem.runs_unanswered || !matches!(required, Required::AnswersInPackagesFor(_)) {
            found.errors.extend(missing_answers(problem, selection));
        }
        problem
            .warnings
            .extend(answers_that_demand_nothing(problem));
        problem
            .warnings
            .extend(uncompared_outputs(problem, selection));
    }
    found
}

/// The problems that have a chosen test.
pub fn chosen<'a>(
    problems: &'a [Package],
    selection: &Selection,
) -> Result<Vec<&'a Package>, Diagnostic> {
    let chosen: Vec<_> = problems
        .iter()
        .filter(|problem| selection.touches(problem))
        .collect();
    if chosen.is_empty() {
        return Err(Diagnostic::general("no test matches --test")
            .with_help("`accolade list --tests` shows the tests' names"));
    }
    Ok(chosen)
}

/// Where no test has an answer or is to get one, the exit codes that the problem states become what
/// its tests check.
pub fn let_exit_codes_decide(problem: &mut Package) {
    let has_answer = |test: &Test| test.answer.is_some() || test.is_unmade();
    if !problem.spec.needs_answers()
        || !problem.spec.task.is_single_run()
        || problem.is_output_only
        || problem.tests.iter().any(has_answer)
    {
        return;
    }

    for test in &mut problem.tests {
        if !matches!(test.exit_code, ExpectedExit::Code(0) | ExpectedExit::Any) {
            test.expected.has_exit_code = true;
        }
    }
}

fn uncheckable_exit_code(config: &ProblemConfig, problem: &Package) -> Option<Diagnostic> {
    if config.settings.exit_code.is_none() || problem.spec.task.interactor().is_none() {
        return None;
    }

    let message = "an interactive problem takes no --exit-code";
    Some(Diagnostic::new(&problem.root, message))
}

fn states_its_jury(problem: &Package) -> bool {
    [Setting::Checker, Setting::Interactor]
        .iter()
        .any(|setting| problem.origins.contains_key(setting))
}

/// A checker that the package does not use may be the one that the command line names.
fn forget_warnings_of_its_jury(problem: &mut Package) {
    let programs = problem.spec.task.programs();
    let jury: Vec<_> = programs
        .flat_map(|program| program.source.path.canonicalize())
        .collect();

    problem.warnings.retain(|warning| {
        let real = warning
            .path
            .as_ref()
            .and_then(|path| path.canonicalize().ok());
        real.is_none_or(|real| !jury.contains(&real))
    });
}

/// The error for a problem that cannot be judged without a setting that the command line does not
/// give.
fn unmet_setting(problem: &Package) -> Option<Diagnostic> {
    let (setting, why) = problem.unmet.as_ref()?;
    let origin = problem.origins.get(setting);
    if origin.is_none_or(|origin| origin != COMMAND_LINE) {
        let flag = if *setting == Setting::Interactor {
            "--interactor"
        } else {
            "--checker"
        };
        let help = format!("name a testlib-style one with {flag} FILE");
        return Some(why.clone().with_help(help));
    }

    if problem.tests.is_empty() {
        return Some(Diagnostic::new(
            &problem.root,
            "has no input for the interactor",
        ));
    }
    None
}

/// The error for a test with a command or further results, where no single run could meet them.
fn uncheckable_demand(problem: &Package) -> Option<Diagnostic> {
    if problem.spec.task.is_single_run() && !problem.is_output_only {
        return None;
    }

    let mut tests = problem.tests.iter();
    let test = tests.find(|test| test.command.is_some() || !test.expected.is_empty())?;
    let message = format!(
        "test {} has a command, or expects stderr, an exit code or files; an interactive, \
         multi-pass or output-only problem cannot check those",
        test.name
    );
    Some(Diagnostic::new(&problem.root, message))
}

fn unmeasurable_limit(problem: &Package) -> Option<Diagnostic> {
    let limit = problem.spec.limits.memory;
    if limit >= MIN_MEMORY_LIMIT {
        return None;
    }

    let message = format!(
        "a memory limit of {} is too small to be measured",
        show_size(limit)
    );
    let help = format!(
        "the least is {}, and `-m` takes the place of a problem's own",
        show_size(MIN_MEMORY_LIMIT)
    );
    Some(Diagnostic::new(&problem.root, message).with_help(help))
}

/// Whether a test cannot be checked because it has no answer.
pub fn lacks_answer(spec: &JobSpec, test: &Test) -> bool {
    spec.needs_answers()
        && test.answer.is_none()
        && test.missing.is_none()
        && !test.is_unmade()
        && !test.has_only_other_results()
}

fn missing_answers(problem: &Package, selection: &Selection) -> impl Iterator<Item = Diagnostic> {
    let tests = problem
        .tests
        .iter()
        .filter(|test| selection.includes(&test.name))
        .filter(|test| test.copy_of.is_none() && lacks_answer(&problem.spec, test));
    tests.map(|test| match &test.embedded_in {
        Some(file) => Diagnostic::new(file, format!("test {} has no answer", test.name))
            .with_help("--show runs it unchecked"),
        None => Diagnostic::new(
            &test.input,
            "has no answer file (.ans, .expected or .out, or else one of .golden, .ok and .stdout)",
        )
        .with_help(
            "`accolade bless -s FILE` writes it from a trusted solution, and --show runs it \
             unchecked",
        ),
    })
}

/// One warning for the tests whose output counts for nothing, as their answers may be forgotten.
fn uncompared_outputs(problem: &Package, selection: &Selection) -> Option<Diagnostic> {
    if !problem.spec.needs_answers() {
        return None;
    }

    let tests = problem.tests.iter().filter(|test| test.copy_of.is_none());
    let tests: Vec<_> = tests
        .filter(|test| selection.includes(&test.name) && test.has_only_other_results())
        .collect();
    let first = &tests.first()?.name;
    let which = match tests.len() {
        1 => format!("test {first}, which has"),
        count => format!("{count} tests, such as {first}, which have"),
    };
    let message = format!("stdout is not compared in {which} no answer file");
    Some(Diagnostic::new(&problem.root, message).with_help("an empty answer demands no output"))
}

/// A warning for each blank answer that any output would pass, and one if a driver's answers are
/// all blank.
fn answers_that_demand_nothing(problem: &Package) -> Vec<Diagnostic> {
    let method = problem.spec.task.comparison().map(|rules| rules.method);
    let searches = matches!(method, Some(Method::Contains | Method::Regex));
    if !searches && (method.is_none() || problem.overlay.driver.is_none()) {
        return Vec::new();
    }

    let is_blank = |path: &&PathBuf| {
        path.metadata()
            .is_ok_and(|file| file.len() < BLANK_ANSWER_BYTES)
            && text::read_settings(path).is_ok_and(|text| text.trim().is_empty())
    };
    // A test that expects another exit code, stderr or files does check something.
    let usual = problem
        .tests
        .iter()
        .filter(|test| matches!(test.exit_code, ExpectedExit::Code(0) | ExpectedExit::Any))
        .filter(|test| test.expected.stderr.is_none() && test.expected.files.is_empty());
    let blank: Vec<_> = usual
        .filter_map(|test| test.answer.as_ref())
        .filter(is_blank)
        .collect();

    if searches {
        return blank
            .iter()
            .map(|path| Diagnostic::new(path, "is blank, so any output passes"))
            .collect();
    }

    if blank.len() != problem.tests.len() {
        return Vec::new();
    }
    let warning = Diagnostic::new(
        &problem.root,
        "all answers are blank, so a solution that exits before the driver's checks passes",
    );
    vec![warning.with_help("let the driver print a line at its end")]
}

/// Whether a file or folder among a problem's solutions can be a program.
fn is_program(program: &Program, languages: &Languages) -> bool {
    let Program::Source(Source { path, .. }) = program else {
        return true;
    };
    if path.is_dir() || !languages.for_file(path).is_empty() {
        true
    } else if path.extension().is_some() {
        !package::is_no_program(path)
    } else {
        is_binary(path) || Shebang::read(path).is_some()
    }
}
