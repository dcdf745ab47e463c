//! Accounts for each of a contestant's files. This is the only place that calls work missing, and
//! it does so only if no file is unexplained.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::submissions::may_show_a_program;
use crate::model::{
    AccountedFiles, Attempt, Candidate, Contestant, FileState, HandedIn, Likelihood, Nature,
    Person, SolutionResult, Standing,
};

/// The state of each of one contestant's files.
#[derive(Default)]
pub struct Account<'a> {
    pub files: AccountedFiles<'a>,
    /// A file that is for a certain problem and is not used, by the problem's index.
    for_problem: HashMap<usize, &'a HandedIn>,
    /// An unexplained file that may be for any problem.
    for_any: Option<&'a HandedIn>,
}

/// A file that is not used and may be the work on a problem, if there is one.
#[derive(Clone, Copy)]
pub struct Leftover<'a>(Option<&'a HandedIn>);

/// What is known of a contestant's programs.
pub struct Usage<'a> {
    paths: HashSet<&'a Path>,
    /// The programs that are named like tests or drafts, beside one that is judged.
    drafts: HashSet<&'a Path>,
    /// The indices of the problems that have an attempt.
    attempted: HashSet<usize>,
    problem_count: usize,
}

impl<'a> Usage<'a> {
    /// Nothing is known to be used yet.
    pub fn new(problem_count: usize) -> Self {
        Self {
            paths: HashSet::new(),
            drafts: HashSet::new(),
            attempted: HashSet::new(),
            problem_count,
        }
    }

    /// What names alone say, before any sample has run.
    pub fn by_names(contestant: &'a Contestant) -> Self {
        let mut usage = Self::new(contestant.attempts.len());
        for (problem, attempts) in contestant.attempts.iter().enumerate() {
            for attempt in attempts {
                usage.add_attempt(problem, attempt, attempt.candidates.first());

                let parts = attempt
                    .candidates
                    .iter()
                    .flat_map(|other| &other.source.companions);
                usage.paths.extend(parts.map(|path| path.as_path()));
            }
        }
        usage
    }

    /// Tests, drafts and helpers go with the program that is `chosen`.
    pub fn add_attempt(
        &mut self,
        problem: usize,
        attempt: &'a Attempt,
        chosen: Option<&'a Candidate>,
    ) {
        self.attempted.insert(problem);
        let Some(chosen) = chosen else {
            return;
        };

        self.add_program(chosen);
        for other in &attempt.candidates {
            match other.likelihood {
                Likelihood::Helper => self.add_program(other),
                Likelihood::Unlikely => _ = self.drafts.insert(&other.source.path),
                _ => {}
            }
        }
    }

    pub fn add_program(&mut self, candidate: &'a Candidate) {
        let source = &candidate.source;
        let data = source.data.iter().flat_map(|data| &data.named);
        let files = [&source.path]
            .into_iter()
            .chain(&source.companions)
            .chain(data);
        self.paths.extend(files.map(|path| path.as_path()));
    }
}

impl<'a> Account<'a> {
    pub fn new(files: &'a [HandedIn], usage: &Usage) -> Self {
        let may_be_program =
            |file: &HandedIn| matches!(file.nature, Nature::Program | Nature::Unusable(_));
        let has_programs = !usage.attempted.is_empty() || files.iter().any(may_be_program);

        let mut account = Self::default();
        for file in files {
            let state = account.add(file, usage, has_programs);
            account.files.push((file, state));
        }
        account
    }

    /// Gives a file's state, and notes the problems whose work it may be.
    fn add(&mut self, file: &'a HandedIn, usage: &Usage, has_programs: bool) -> FileState {
        if file.nature == Nature::Boilerplate {
            return FileState::Ignored;
        }
        if usage.paths.contains(file.path.as_path()) {
            return FileState::Used;
        }

        // Its name or its place says which problems it is for.
        for &problem in &file.problems {
            self.for_problem.entry(problem).or_insert(file);
        }
        if !file
            .problems
            .iter()
            .all(|problem| usage.attempted.contains(problem))
        {
            return FileState::Unexplained;
        }

        match file.nature {
            // It leaves a doubt about its own problem, and none about others.
            Nature::Unusable(_) if !file.problems.is_empty() => FileState::Unexplained,
            // A build finds the modules that a program imports.
            Nature::Module if !usage.attempted.is_empty() => FileState::Used,
            // A draft goes with the program beside it. One that is named after a problem may be a
            // copy of that problem's program, in which the next one was solved.
            Nature::Program
                if file.problems.is_empty() && usage.drafts.contains(file.path.as_path()) =>
            {
                FileState::Ignored
            }
            // Its problem has another program.
            _ if file.is_assigned
                || (!file.problems.is_empty() && file.nature != Nature::Program) =>
            {
                FileState::Ignored
            }
            // A program may have been pasted into it, for the problem that has none.
            Nature::Document
                if usage.attempted.len() < usage.problem_count
                    && may_show_a_program(&file.path) =>
            {
                self.for_any.get_or_insert(file);
                FileState::Unexplained
            }
            // These come with programs, and are the work only where there is none.
            Nature::Litter | Nature::Document | Nature::UnitTest | Nature::Accessory
                if has_programs =>
            {
                FileState::Ignored
            }
            _ => {
                self.for_any.get_or_insert(file);
                FileState::Unexplained
            }
        }
    }

    pub fn leftover(&self, problem: usize) -> Leftover<'a> {
        Leftover(self.for_problem.get(&problem).copied().or(self.for_any))
    }
}

impl Leftover<'_> {
    pub fn name(&self) -> Option<&str> {
        self.0.map(|file| file.name.as_str())
    }

    /// Why a problem without an attempt is not judged, unless it is missing.
    pub fn obstacle(self) -> Option<String> {
        let HandedIn { name, nature, .. } = self.0?;
        Some(match nature {
            Nature::Program | Nature::Module => {
                format!(
                    "{name} may be the work, though its name or its folder is another problem's"
                )
            }
            Nature::Unusable(_) => format!("{name} {nature}"),
            _ => format!("{name} {nature}, and there is no program for the problem beside it"),
        })
    }

    /// The result for a problem without an attempt.
    pub fn result(self, problem: &str, person: &Person) -> SolutionResult {
        match self.obstacle() {
            Some(why) => without_a_program(problem, person, &why),
            None => SolutionResult {
                standing: Standing::Missing,
                ..without_a_program(problem, person, "nothing was handed in")
            },
        }
    }
}

/// The result of a person who has no file in the download.
pub fn absent(problem: &str, person: &Person) -> SolutionResult {
    Leftover(None).result(problem, person)
}

pub fn without_a_program(problem: &str, person: &Person, why: &str) -> SolutionResult {
    SolutionResult {
        message: Some(why.into()),
        ..SolutionResult::new(problem, format!("{person}/{problem}"), Some(person))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Nature::*;

    /// Which of two problems would be missing, if the first has an attempt or not.
    fn missing(nature: Nature, problems: &[usize], has_attempt: bool) -> [bool; 2] {
        let files = [HandedIn {
            name: "a".into(),
            path: "a".into(),
            nature,
            problems: problems.into(),
            is_assigned: false,
        }];
        let usage = Usage {
            attempted: HashSet::from_iter(has_attempt.then_some(0)),
            ..Usage::new(2)
        };

        let account = Account::new(&files, &usage);
        [0, 1].map(|problem| account.leftover(problem).obstacle().is_none())
    }

    #[test]
    fn what_is_all_that_was_handed_in_may_be_the_work() {
        for nature in [
            Litter, Document, UnitTest, Accessory, Module, Program, Unknown,
        ] {
            assert_eq!(
                missing(nature.clone(), &[], false),
                [false; 2],
                "{nature:?}"
            );
            assert_eq!(
                missing(nature.clone(), &[1], false),
                [true, false],
                "{nature:?}"
            );
        }
        assert_eq!(missing(Boilerplate, &[1], false), [true; 2]);
    }

    #[test]
    fn beside_a_program_only_what_may_be_another_is_unexplained() {
        for (nature, is_explained) in [
            (Litter, true),
            (Document, true),
            (Module, true),
            (Program, false),
            (Unknown, false),
            (Unusable("is damaged".into()), false),
        ] {
            assert_eq!(
                missing(nature.clone(), &[], true)[1],
                is_explained,
                "{nature:?}"
            );
            assert_eq!(
                missing(nature.clone(), &[0], true)[1],
                nature != Program,
                "{nature:?}"
            );
            assert!(!missing(nature.clone(), &[1], true)[1], "{nature:?}");
        }
    }
}
