//! Tries a problem's trusted solutions before a class is graded. One must pass, and with a driver
//! one in each language that has any.

use std::collections::BTreeMap;

use super::trial::{self, Trial};
use crate::driver::{driver_languages, solution_language};
use crate::language::Language;
use crate::model::{ClassObstacle, Diagnostic, Problem, Program, Solution, TrustedTrial, Verdict};
use crate::pipeline::prepare::Preparer;
use crate::plan::{Entry, Selection};

/// What the trusted solutions showed.
pub struct Found {
    pub trial: TrustedTrial,
    pub obstacle: Option<ClassObstacle>,
    /// Why the driver cannot test solutions in a language, by the language's code.
    pub driver_faults: BTreeMap<String, String>,
    pub warnings: Vec<Diagnostic>,
}

/// Solutions that show the same thing, so that one pass is enough.
struct Peers<'a> {
    /// The language of the driver that they are built with.
    language: Option<&'a Language>,
    solutions: Vec<&'a Solution>,
}

/// A trusted solution that did not pass.
struct Miss<'a> {
    solution: &'a Solution,
    trial: Trial,
}

pub fn try_solutions(preparer: &Preparer, problem: &Problem, selection: &Selection) -> Found {
    let selection = &selection.without_failing_fast();
    let mut has_passed = false;
    let mut misses = Vec::new();
    let mut driver_faults = BTreeMap::new();

    for peers in peers(preparer, problem) {
        let earlier = misses.len();
        if any_passes(preparer, problem, &peers, selection, &mut misses) {
            has_passed = true;
        } else if let Some(language) = peers.language
            && let Some(miss) = misses[earlier..].iter().find(|miss| miss.is_wrong())
        {
            let message = format!("the problem's {} driver {}", language.name, miss.as_fault());
            driver_faults.insert(language.code().to_owned(), message);
        }
    }

    // Contestants who hand in outputs are not held to a program's limits.
    let is_failure = |miss: &&Miss| {
        miss.is_wrong() || (miss.trial.verdict != Verdict::Skip && !problem.is_output_only)
    };
    let mut found = Found {
        trial: TrustedTrial::Unchecked,
        obstacle: None,
        driver_faults,
        warnings: Vec::new(),
    };
    if has_passed {
        found.trial = TrustedTrial::Passed;
    } else if let Some(miss) = misses.iter().find(is_failure) {
        found.trial = TrustedTrial::Failed;
        found.obstacle = Some(ClassObstacle {
            why: format!("the problem {}", miss.as_fault()),
            is_judge_error: miss.trial.verdict == Verdict::Je,
        });
    }

    found.warnings = misses.iter().map(|miss| miss.warning(problem)).collect();
    found
}

fn peers<'a>(preparer: &Preparer<'a>, problem: &'a Problem) -> Vec<Peers<'a>> {
    let table = preparer.languages;
    let driver = problem.overlay.driver.as_ref();
    let offered = driver.map_or(Vec::new(), |driver| driver_languages(driver, table));
    let language_of = |solution: &Solution| {
        let Program::Source(source) = &solution.program else {
            return None;
        };
        let own = solution_language(source, driver?, table)?;
        offered.iter().copied().find(|it| it.code() == own.code())
    };

    let mut all: Vec<Peers> = Vec::new();
    for solution in problem.trusted_solutions() {
        let language = language_of(solution);
        let code = language.map(Language::code);
        let is_same = |peers: &&mut Peers| peers.language.map(Language::code) == code;
        match all.iter_mut().find(is_same) {
            Some(peers) => peers.solutions.push(solution),
            None => all.push(Peers {
                language,
                solutions: vec![solution],
            }),
        }
    }
    all
}

/// Judges solutions until one passes, and adds the others to `misses`.
fn any_passes<'a>(
    preparer: &Preparer,
    problem: &Problem,
    peers: &Peers<'a>,
    selection: &Selection,
    misses: &mut Vec<Miss<'a>>,
) -> bool {
    for &solution in &peers.solutions {
        let entry = Entry {
            problem,
            solution,
            selection,
        };
        let Some(mut trial) = trial::judge(preparer, entry) else {
            return false;
        };
        if trial.verdict == Verdict::Ac && trial.is_as_expected {
            return true;
        }

        let lacks_driver = problem.overlay.driver.is_some() && peers.language.is_none();
        if lacks_driver && trial.verdict == Verdict::Ce {
            trial.verdict = Verdict::Skip;
        }
        misses.push(Miss { solution, trial });
    }
    false
}

impl Miss<'_> {
    /// Whether it ran and failed for another reason than a limit.
    fn is_wrong(&self) -> bool {
        matches!(self.trial.verdict, Verdict::Wa | Verdict::Rte | Verdict::Je)
    }

    /// Its verdict, in words that follow its name.
    fn outcome(&self) -> String {
        match self.trial.verdict {
            Verdict::Ac => format!("less than it is meant to get{}", self.trial.reason),
            verdict => format!("{verdict}{}", self.trial.reason),
        }
    }

    /// For contestants too, so it leaves out what may quote a hidden test or the solution.
    fn as_fault(&self) -> String {
        let name = &self.solution.name;
        let what = match self.trial.verdict {
            Verdict::Ac => "too few points".into(),
            verdict => verdict.to_string(),
        };
        format!("rejects its trusted solution {name} ({what}); run that to see why")
    }

    fn warning(&self, problem: &Problem) -> Diagnostic {
        let what = match self.trial.verdict {
            Verdict::Skip => format!("was not checked{}", self.trial.reason),
            _ => format!("gets {}", self.outcome()),
        };
        let name = &self.solution.name;
        Diagnostic::general(format!(
            "{}: the trusted solution {name} {what}",
            problem.name
        ))
    }
}
