//! Which solutions are judged on which problems.

use std::path::{Path, PathBuf};

use crate::class::Work;
use crate::class::submissions::Class;
use crate::model::{Diagnostic, Expectation, Package, Problem, Program, Solution, Source};
use crate::package::{self, Found, Known, Search};
use crate::plan::{Entry, Selection};

/// The programs that the user names, as solutions with distinct names. Files come first, and each
/// only once.
pub fn named(programs: &[Program], found: &mut Found) -> Result<Vec<Solution>, Diagnostic> {
    let mut solutions = Vec::new();
    let mut paths = Vec::new();
    for program in programs {
        let Program::Source(source) = program else {
            continue;
        };
        found.unpack_outputs(&source.path)?;
        let path = found.unpacked(&source.path);
        let real = path
            .metadata()
            .and(std::path::absolute(&path))
            .map_err(|error| Diagnostic::new(&source.path, error))?;
        if !paths.contains(&real) {
            paths.push(real);
            solutions.push(package::named_solution(&path));
        }
    }
    tell_apart(&mut solutions, &paths);

    for program in programs {
        let Program::Command(words) = program else {
            continue;
        };
        let short = shell_words::join(words.iter().map(|word| without_folder(word)));
        let name = if solutions.iter().any(|other| other.name == short) {
            shell_words::join(words)
        } else {
            short
        };
        let solution = Solution::new(name, program.clone(), Some(Expectation::assumed()));
        solutions.push(Solution {
            named: true,
            ..solution
        });
    }
    Ok(solutions)
}

/// Makes the solutions' names distinct. `paths` has the path of each solution.
fn tell_apart(solutions: &mut [Solution], paths: &[PathBuf]) {
    let mut names: Vec<_> = solutions
        .iter_mut()
        .map(|solution| &mut solution.name)
        .collect();
    package::tell_apart(&mut names, paths);
}

/// The name of the file that a word names, or else the word. A solution's name must not depend on
/// the working folder.
fn without_folder(word: &str) -> &str {
    let path = Path::new(word);
    if path.exists() {
        path.file_name()
            .and_then(|name| name.to_str())
            .unwrap_or(word)
    } else {
        word
    }
}

/// A program with what the problem says of it, if it is one of the problem's own solutions.
pub fn as_in_problem(problem: &Package, program: &Program) -> Program {
    let own = package::own_solution(problem, program).map(|own| &own.program);
    match (own, program) {
        (Some(Program::Source(own)), Program::Source(named)) => Program::Source(Source {
            is_named: named.is_named,
            ..own.clone()
        }),
        _ => program.clone(),
    }
}

/// The solutions of a run: those that the user names and those that a class handed in, or else each
/// problem's own.
pub struct RunSolutions {
    pub named: Vec<Solution>,
    pub class: Option<Class>,
}

impl RunSolutions {
    pub fn are_the_problems_own(&self) -> bool {
        self.named.is_empty() && self.class.is_none()
    }

    /// The solutions for a problem, apart from the class's. What a problem says of its own solution
    /// also holds when the user names it.
    pub fn for_problem(&self, problem: &Package) -> Vec<Solution> {
        if self.are_the_problems_own() && problem.requested.is_empty() {
            return problem.solutions.clone();
        }

        let mut solutions = problem.requested.clone();
        for named in &self.named {
            let is_requested = problem
                .requested
                .iter()
                .any(|own| own.program == named.program);
            if !is_requested {
                solutions.push(named.clone());
            }
        }

        let place = |solution: &Solution| match &solution.program {
            Program::Source(source) => std::path::absolute(&source.path).unwrap_or_default(),
            _ => PathBuf::new(),
        };
        let places: Vec<_> = solutions.iter().map(place).collect();
        tell_apart(&mut solutions, &places);

        for solution in &mut solutions {
            if let Some(own) = package::own_solution(problem, &solution.program) {
                solution.program = as_in_problem(problem, &solution.program);
                solution.expectation = own.expectation.clone().or(solution.expectation.take());
            }
        }
        solutions
    }
}

/// The entries of a run. `by_problem` holds the solutions for each of `problems`, apart from the
/// class's `works`.
pub fn entries<'a>(
    problems: &[&'a Problem],
    by_problem: &'a [Vec<Solution>],
    works: &'a [Work],
    selection: &'a Selection,
) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for (index, (&problem, solutions)) in problems.iter().zip(by_problem).enumerate() {
        let handed_in = works
            .iter()
            .filter(|work| work.problem == index)
            .flat_map(Work::solutions);
        let all = solutions.iter().chain(handed_in);
        entries.extend(Entry::of_solutions(all, problem, selection));
    }
    entries
}

/// A warning for each problem that has no solutions of its own, or an error if none has any.
pub fn idle_problems(problems: &[&Package]) -> Result<Vec<Diagnostic>, Diagnostic> {
    let idle: Vec<_> = problems
        .iter()
        .filter(|problem| problem.to_judge().is_empty())
        .collect();
    if idle.len() == problems.len() {
        return Err(Diagnostic::general("nothing to run")
            .with_help("name a solution: `accolade run FILE`, -s FILE or -c COMMAND"));
    }
    Ok(idle
        .iter()
        .map(|problem| Diagnostic::general(format!("{}: has no solutions to judge", problem.name)))
        .collect())
}

/// A warning for each solution after `-s` that is judged on other sources' tests besides its own.
pub fn on_others_tests(named: &[Solution], found: &Found, known: Known) -> Vec<Diagnostic> {
    let [problem] = &found.problems[..] else {
        return Vec::new();
    };

    let warning = |solution: &Solution| {
        let Program::Source(source) = &solution.program else {
            return None;
        };
        let own = package::find(std::slice::from_ref(&source.path), known, Search::default())
            .problems
            .pop()?;
        let is_same_folder = own.root.canonicalize().ok() == problem.root.canonicalize().ok();
        let count = own.tests.len();
        let all = problem.tests.len();
        if !is_same_folder || count >= all || own.name == problem.name {
            return None;
        }

        let message =
            format!("is judged on all {all} tests here, and only {count} are named after it");
        let help = format!("`accolade run {}` takes only those", source.path.display());
        Some(Diagnostic::new(&source.path, message).with_help(help))
    };

    let may_have_own_tests = |solution: &&Solution| {
        let Program::Source(source) = &solution.program else {
            return false;
        };
        let stem = source.path.file_stem().unwrap_or_default();
        let stem = stem.to_string_lossy().to_lowercase();
        let has_name = problem
            .tests
            .iter()
            .any(|test| test.name.to_lowercase().starts_with(&stem));
        has_name
            && source.path.is_file()
            && problem.requested.is_empty()
            && !problem.is_from_contest
    };

    named
        .iter()
        .filter(may_have_own_tests)
        .filter_map(warning)
        .collect()
}
