//! Adds the problems that sources stand for, each with the source that is to be judged on it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Finder;
use crate::model::{Diagnostic, Package};
use crate::package::accounting::{programs_of, test_files_of};
use crate::package::discover::Sources;
use crate::package::own_tests::{self, Pairs};
use crate::package::{named_solution, real};

impl Finder<'_> {
    pub(super) fn add_source(&mut self, source: &Path) {
        let problem = match self.problem_of(source) {
            Ok(problem) => problem,
            Err(error) => return self.found.errors.push(error),
        };

        let may_be_empty = self.allows_no_tests
            || problem.overlay.suite.is_some()
            || problem.unmet.is_some()
            || !problem.refusals.is_empty();
        if problem.tests.is_empty() && !may_be_empty {
            return self.found.errors.push(no_tests_for(source));
        }
        self.request(problem, source);
    }

    pub(super) fn add_pairs(&mut self, pairs: Pairs) {
        for pair in pairs.paired {
            self.request(pair.problem, &pair.source);
        }
        for source in pairs.unpaired {
            let message = "has no tests of its own, so it is not judged";
            self.found.skipped.push(Diagnostic::new(&source, message));
        }
        self.found.errors.extend(pairs.errors);
    }

    /// The only source in a problem's folder that is not one of the problem's own programs. `top`
    /// is the folder searched.
    pub(super) fn lone_source(&self, problem: &Package, top: &Path) -> Option<PathBuf> {
        if self.sources != Sources::Paired || problem.is_from_contest {
            return None;
        }

        let own: Vec<_> = programs_of(problem)
            .into_iter()
            .map(|path| real(path))
            .collect();
        let is_tests_of_top = problem.root == top.join("t");
        let folder = if is_tests_of_top { top } else { &problem.root };
        let mut sources = own_tests::sources_in(folder, self.known.languages);
        let of_tests: HashSet<_> = test_files_of(problem).into_iter().collect();
        sources.retain(|source| !own.contains(&real(source)) && !of_tests.contains(source));
        if sources.len() == 1 {
            sources.pop()
        } else {
            None
        }
    }

    /// The problem that a source stands for, with the inputs that are named for it.
    fn problem_of(&mut self, source: &Path) -> Result<Package, Diagnostic> {
        let embedded = &mut self.found.embedded;
        let mut problem = match own_tests::read(source, self.known, embedded)? {
            Some(own) => own,
            None => own_tests::read_around(source, self.known, embedded)?,
        };

        if !self.given.paths.is_empty() {
            self.given
                .replace_tests(&mut problem, source, self.known.languages, embedded)?;
        }
        Ok(problem)
    }

    /// Adds a problem with the source that is to be judged on it. Sources with the same tests share
    /// one problem.
    fn request(&mut self, mut problem: Package, source: &Path) {
        let solution = named_solution(source);
        let origins = |problem: &Package| -> Vec<_> {
            problem
                .tests
                .iter()
                .map(|test| test.embedded_in.clone().unwrap_or(test.input.clone()))
                .collect()
        };

        let problems = &mut self.found.problems;
        if let Some(same) = problems
            .iter_mut()
            .find(|other| other.root == problem.root && other.name == problem.name)
        {
            let is_requested = same
                .requested
                .iter()
                .any(|other| other.program == solution.program);
            if is_requested {
                return;
            }
            if origins(same) == origins(&problem) {
                same.requested.push(solution);
                return;
            }
            problem.name.clone_from(&solution.name);
        }

        self.found.problems.push(Package {
            location: problem.root.clone(),
            requested: vec![solution],
            ..problem
        });
    }
}

fn no_tests_for(source: &Path) -> Diagnostic {
    let stem = source.file_stem().unwrap_or_default().display();
    let help = format!(
        "put an input in {stem}_1.in and its answer in {stem}_1.out, or name the tests: \
         `accolade run TESTS -s {}`",
        source.display()
    );
    Diagnostic::new(source, "has no tests").with_help(help)
}
