//! Tries a program that does nothing. With a driver, that is an empty file in each of its
//! languages.

use std::collections::BTreeMap;

use super::trial::{self, Trial};
use crate::driver::driver_languages;
use crate::language::Language;
use crate::model::{
    ClassObstacle, Diagnostic, Package, Problem, Program, SCORE_ROUNDING, Solution, Source,
    Verdict, rounded,
};
use crate::pipeline::prepare::Preparer;
use crate::plan::{Entry, Selection, Stopping};
use crate::private_folder::PrivateFolder;
use crate::suite::language_of;

/// Why the driver cannot test solutions in a language, by the language's code.
pub fn driver_faults(
    preparer: &Preparer,
    package: &Package,
) -> Result<BTreeMap<String, String>, Diagnostic> {
    let mut faults = BTreeMap::new();
    let (Some(driver), Some(first)) = (&package.overlay.driver, package.tests.first()) else {
        return Ok(faults);
    };

    let problem = &Problem::new(package.clone());
    let stopping = Stopping::AtFirstFailure;
    let only_first = Selection::named([first.name.as_str()], stopping).unwrap_or_default();
    for language in driver_languages(driver, preparer.languages) {
        let passed = |selection: &Selection| {
            let trial = try_empty_file(preparer, problem, language, selection)?;
            Ok::<_, Diagnostic>(trial.map_or(0, |trial| trial.tests_passed))
        };

        // One test nearly always settles it, and then the others need not be read.
        if passed(&only_first)? > 0 && passed(&Selection::all(stopping))? == problem.tests.len() {
            let message = format!(
                "the problem's {} driver accepts even an empty file, so it does not test the \
                 solution",
                language.name
            );
            faults.insert(language.code().to_owned(), message);
        }
    }
    Ok(faults)
}

/// Why the suite cannot judge, if an empty file passes it.
pub fn suite_fault(preparer: &Preparer, package: &Package) -> Result<Option<String>, Diagnostic> {
    let Some(language) = suite_language(preparer, package) else {
        return Ok(None);
    };

    let problem = &Problem::new(package.clone());
    let trial = try_empty_file(
        preparer,
        problem,
        language,
        &Selection::all(Stopping::Never),
    )?;
    if trial.is_none_or(|trial| trial.tests_passed < problem.tests.len()) {
        return Ok(None);
    }
    let message =
        "the problem's suite accepts even an empty file, so it does not test the solution";
    Ok(Some(message.into()))
}

fn suite_language<'a>(preparer: &Preparer<'a>, package: &Package) -> Option<&'a Language> {
    language_of(package.overlay.suite.as_ref()?, preparer.languages).ok()
}

/// What a program that does nothing would earn.
pub struct Earnings {
    points: f64,
    /// The most that can be earned, if that is known.
    most: Option<f64>,
}

impl Earnings {
    fn is_all(&self) -> bool {
        self.most
            .is_some_and(|most| self.points + SCORE_ROUNDING >= most)
    }

    pub fn warning(&self, problem: &Problem) -> Diagnostic {
        let most = self.most.map(|most| format!(" of {}", rounded(most)));
        Diagnostic::general(format!(
            "{}: a program that does nothing would earn {}{} points",
            problem.name,
            self.points,
            most.unwrap_or_default()
        ))
    }
}

/// Why no class can be graded, if doing nothing earns all points. The `chosen` tests may be just
/// those on which that is right, so only all tests can show it.
pub fn class_obstacle(
    preparer: &Preparer,
    problem: &Problem,
    selection: &Selection,
    chosen: &Earnings,
) -> Result<Option<ClassObstacle>, Diagnostic> {
    let earns_all = if selection.tests.is_empty() {
        chosen.is_all()
    } else {
        let all = Selection::all(selection.stopping);
        earnings(preparer, problem, &all)?.is_some_and(|it| it.is_all())
    };
    if !earns_all {
        return Ok(None);
    }

    let remedy = if problem.spec.task.checker_program().is_some() {
        "make the checker reject an empty output"
    } else if problem.overlay.driver.is_some() {
        "let the driver print a line at its end, and put that in the answers"
    } else {
        "add a test that needs some output"
    };
    Ok(Some(ClassObstacle {
        why: format!("the problem gives all points to a program that does nothing; {remedy}"),
        is_judge_error: false,
    }))
}

/// Nothing if it earns no points.
pub fn earnings(
    preparer: &Preparer,
    problem: &Problem,
    selection: &Selection,
) -> Result<Option<Earnings>, Diagnostic> {
    let selection = &selection.without_failing_fast();
    let summary = selection.summary(problem);

    let mut trials = Vec::new();
    if let Some(driver) = &problem.overlay.driver {
        for language in driver_languages(driver, preparer.languages) {
            trials.extend(try_empty_file(preparer, problem, language, selection)?);
        }
    }
    if let Some(language) = suite_language(preparer, problem) {
        trials.extend(try_empty_file(preparer, problem, language, selection)?);
    } else {
        // It runs without any driver, and so stands for a solution that exits before that begins.
        let program = Program::Command(["sh", "-c", ":"].map(String::from).into());
        trials.extend(try_program(preparer, problem, program, selection));
    }

    // Where a lower score is better, only that of an accepted solution counts.
    trials.retain(|trial| !summary.lower_is_better || trial.verdict == Verdict::Ac);
    let points = trials.iter().filter_map(|trial| trial.points);
    let points = points.fold(0.0, f64::max);
    if points <= 0.0 {
        return Ok(None);
    }

    let most = match summary.max_score {
        Some(most) => Some(most),
        None if summary.pass_fail => Some(1.0),
        None if problem.scoring.is_some() || !selection.tests.is_empty() => None,
        None => Some(summary.test_count as f64),
    };
    Ok(Some(Earnings { points, most }))
}

fn try_empty_file(
    preparer: &Preparer,
    problem: &Problem,
    language: &Language,
    selection: &Selection,
) -> Result<Option<Trial>, Diagnostic> {
    let unwritable = |error| Diagnostic::general(format!("cannot write a temporary file: {error}"));
    let folder = PrivateFolder::new().map_err(unwritable)?;
    let stem = problem.hand_in().unwrap_or("empty");
    let path = folder
        .path()
        .join(format!("{stem}.{}", language.extensions[0]));
    std::fs::write(&path, "").map_err(unwritable)?;

    let program = Program::Source(Source::new(path));
    Ok(try_program(preparer, problem, program, selection))
}

fn try_program(
    preparer: &Preparer,
    problem: &Problem,
    program: Program,
    selection: &Selection,
) -> Option<Trial> {
    let solution = &Solution::new("a program that does nothing".into(), program, None);
    let entry = Entry {
        problem,
        solution,
        selection,
    };
    trial::judge(preparer, entry)
}
