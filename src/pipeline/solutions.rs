//! Which solutions meet which problems.

use std::path::Path;

use super::class_plan::Work;
use crate::model::{Diagnostic, Expectation, Problem, Program, Solution};
use crate::package::{self, Found};
use crate::plan::{Entry, Selection};
use crate::submissions::Class;

/// The programs that the user names, as solutions with distinct names. Files come first, and each only once.
pub fn named(programs: &[Program], found: &Found) -> Result<Vec<Solution>, Diagnostic> {
    let (mut solutions, mut paths) = (Vec::new(), Vec::new());
    for program in programs {
        let Program::Source(source) = program else { continue };
        let path = found.unpacked(&source.path);
        let real =
            path.metadata().and(std::path::absolute(&path)).map_err(|error| Diagnostic::new(&source.path, error))?;
        if !paths.contains(&real) {
            paths.push(real);
            solutions.push(package::named_solution(&path));
        }
    }
    package::tell_apart(&mut solutions.iter_mut().map(|solution| &mut solution.name).collect::<Vec<_>>(), &paths);
    for program in programs {
        let Program::Command(words) = program else { continue };
        let short = shell_words::join(words.iter().map(|word| without_folder(word)));
        let name = if solutions.iter().any(|other| other.name == short) { shell_words::join(words) } else { short };
        let solution = Solution::new(name, program.clone(), Some(Expectation::accepted()));
        solutions.push(Solution { named: true, ..solution });
    }
    Ok(solutions)
}

/// The name of the file that a word names, or else the word. A solution's name must not depend on the working folder.
fn without_folder(word: &str) -> &str {
    let path = Path::new(word);
    if path.exists() { path.file_name().and_then(|name| name.to_str()).unwrap_or(word) } else { word }
}

/// A program with what the problem says of it, if it is one of the problem's own solutions.
pub fn as_in_problem<'a>(problem: &'a Problem, program: &'a Program) -> &'a Program {
    package::own_solution(problem, program).map_or(program, |own| &own.program)
}

/// The solutions of a run: those that the user names and those that a class handed in, or else each problem's own.
pub struct RunSolutions {
    pub named: Vec<Solution>,
    pub class: Option<Class>,
}

impl RunSolutions {
    pub fn are_the_problems_own(&self) -> bool {
        self.named.is_empty() && self.class.is_none()
    }

    /// The solutions for a problem, apart from the class's. What a problem says of its own solution also holds when
    /// the user names it.
    pub fn for_problem(&self, problem: &Problem) -> Vec<Solution> {
        if self.are_the_problems_own() {
            return problem.solutions.clone();
        }
        let mut solutions = self.named.clone();
        for solution in &mut solutions {
            if let Some(own) = package::own_solution(problem, &solution.program) {
                solution.program = own.program.clone();
                solution.expectation = own.expectation.clone().or(solution.expectation.take());
            }
        }
        solutions
    }
}

/// The entries of a run. `by_problem` holds the solutions for each of `problems`, apart from the class's `works`.
pub fn entries<'a>(
    problems: &[&'a Problem],
    by_problem: &'a [Vec<Solution>],
    works: &'a [Work],
    selection: &'a Selection,
) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for (index, (&problem, solutions)) in problems.iter().zip(by_problem).enumerate() {
        let handed_in = works.iter().filter(|work| work.problem == index).flat_map(Work::solutions);
        entries.extend(solutions.iter().chain(handed_in).map(|solution| Entry { problem, solution, selection }));
    }
    entries
}

/// A warning for each problem that has no solutions of its own, or an error if none has any.
pub fn idle_problems(problems: &[&Problem]) -> Result<Vec<Diagnostic>, Diagnostic> {
    let idle: Vec<_> = problems.iter().filter(|problem| problem.solutions.is_empty()).collect();
    if idle.len() == problems.len() {
        return Err(Diagnostic::general("nothing to run").with_help("name a solution with -s FILE or -c COMMAND"));
    }
    Ok(idle.iter().map(|problem| Diagnostic::general(format!("{}: has no solutions to judge", problem.name))).collect())
}
