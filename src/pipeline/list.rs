//! `list`.

use std::path::Path;

use super::problems::{Required, find_problems};
use super::session::Startup;
use super::{ClassConfig, HostConfig, ProblemConfig, Status, class, suites};
use crate::class::submissions::{Class, may_be_work};
use crate::class::{Account, Usage};
use crate::event::{Event, Observer};
use crate::model::{
    ClassSummary, Contestant, Diagnostic, FileState, ListedContestant, Package, Ranking,
};
use crate::plan::Selection;
use crate::text::counted;

/// Shows the problems, or else what `submissions` holds for them.
pub fn list(
    problems: &ProblemConfig,
    submissions: Option<&Path>,
    names_tests: bool,
    host: &HostConfig,
    observer: Observer,
) -> Result<Status, Diagnostic> {
    let languages = Startup::new(host, observer)?.languages;
    let all_tests = Selection::default();
    let required = match submissions {
        Some(_) => Required::AnswersFor(&all_tests),
        None => Required::AnswersInPackagesFor(&all_tests),
    };
    let mut found = find_problems(problems, required, &languages);
    suites::list_cases(&mut found, &problems.settings, host, &languages)?;
    let mut errors = found.errors();

    if let Some(path) = submissions
        && !found.problems.is_empty()
    {
        let problems: Vec<_> = found.problems.iter().collect();
        let (class, _) = class::read(
            path,
            &ClassConfig::default(),
            &problems,
            !errors.is_empty(),
            &languages,
            observer,
        )?;
        errors.extend(list_class(&class, path, &problems, observer));
    } else {
        observer(Event::Listed {
            problems: &found.problems,
            in_full: names_tests,
        });
    }

    // Warnings and errors come last, so that a long list does not push them off the screen.
    observer(Event::Warnings(&found.warnings()));
    observer(Event::Errors(&errors));
    Ok(Status::Success)
}

/// Shows a class. Gives an error if some of its work cannot be judged.
fn list_class(
    class: &Class,
    path: &Path,
    problems: &[&Package],
    observer: Observer,
) -> Option<Diagnostic> {
    let accounts: Vec<_> = class.contestants.iter().map(listed).collect();
    let state = |file| {
        if may_be_work(file) {
            FileState::Unexplained
        } else {
            FileState::Ignored
        }
    };
    let summaries: Vec<_> = problems
        .iter()
        .map(|it| Selection::default().summary(it))
        .collect();
    observer(Event::ClassListed {
        class: ClassSummary {
            standings: Ranking::usual_for(&summaries),
            ..class.summary
        },
        problems,
        contestants: &accounts,
        ownerless: &class
            .ownerless
            .iter()
            .map(|file| (file, state(file)))
            .collect(),
    });

    let unjudgeable: usize = accounts.iter().map(unjudgeable).sum();
    if unjudgeable == 0 {
        return None;
    }
    let count = counted(unjudgeable, "submission");
    Some(Diagnostic::new(
        path,
        format!("has {count} that cannot be judged"),
    ))
}

fn listed(contestant: &Contestant) -> ListedContestant<'_> {
    let account = Account::new(&contestant.files, &Usage::by_names(contestant));
    let problems = 0..contestant.attempts.len();
    ListedContestant {
        contestant,
        obstacles: problems
            .map(|problem| account.leftover(problem).obstacle())
            .collect(),
        files: account.files,
    }
}

/// For how many problems a contestant has work that cannot be judged.
fn unjudgeable(listed: &ListedContestant) -> usize {
    let work = listed.contestant.attempts.iter().zip(&listed.obstacles);
    work.filter(|(attempts, obstacle)| match attempts.last() {
        Some(attempt) => attempt.candidates.is_empty(),
        None => obstacle.is_some(),
    })
    .count()
}
