//! Adds the tests' results up, group by group, to a verdict and a score.

use super::{Entry, Stopping};
use crate::model::{
    Aggregation, Grade, Group, GroupResult, Item, ScoreError, TestResult, Verdict, VerdictRule,
    rounded,
};

/// The ways to fail, from the worst.
const SEVERITY: [Verdict; 5] = [
    Verdict::Rte,
    Verdict::Mle,
    Verdict::Tle,
    Verdict::Ole,
    Verdict::Wa,
];
/// How far a score may pass its bound: points such as 33.33334 add up to a little more.
const BOUND_ROUNDING: f64 = 1e-4;

/// Runs the problem's grader with some arguments on the grades of a group's items.
pub type GroupScorer<'a> = &'a mut dyn FnMut(&[String], &[Grade]) -> Result<Grade, ScoreError>;

/// What an entry's results add up to.
pub struct Scorer {
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub groups: Vec<GroupResult>,
    pub tests: Vec<TestResult>,
    pub message: Option<String>,
    /// A group's score is outside its bounds.
    pub is_out_of_bounds: bool,
}

/// Walks the tree of groups, and notes which results count.
struct Counter<'a> {
    groups: &'a [Group],
    results: &'a [Option<TestResult>],
    group_scorer: GroupScorer<'a>,
    is_scored: bool,
    stopping: Stopping,
    chosen: Vec<bool>,
    counted: Vec<bool>,
    /// Each group's grade. `Skip` stands for a group that was not run because of another's failure.
    grades: Vec<Option<Grade>>,
    has_failed: bool,
    /// A test that should count has no result.
    is_interrupted: bool,
    /// Stopping at the first failure left out tests that might have scored.
    is_cut_short: bool,
    message: Option<String>,
    /// Why a group's rule has left each test out, if one has.
    reasons: Vec<Option<String>>,
}

impl Scorer {
    /// The totals of a solution that did not get as far as the tests.
    pub fn unjudged(entry: &Entry, verdict: Verdict, message: String) -> Self {
        let tests = entry
            .problem
            .tests
            .iter()
            .map(|test| TestResult::unmeasured(&test.name, Verdict::Skip, None))
            .collect();

        // A compile error scores 0, unless that would be a good score.
        let score = match entry.problem.scoring {
            Some(scoring) if verdict == Verdict::Ce && !scoring.lower_is_better => Some(0.0),
            _ => None,
        };

        Self {
            verdict,
            score,
            groups: Vec::new(),
            tests,
            message: Some(message),
            is_out_of_bounds: false,
        }
    }

    /// Adds the results up. Results of tests after a stop are dropped, so that nothing depends on
    /// how many ran at once.
    pub fn new(entry: &Entry, results: Vec<Option<TestResult>>, group_scorer: GroupScorer) -> Self {
        let problem = entry.problem;
        let mut counter = Counter {
            groups: &problem.groups,
            results: &results,
            group_scorer,
            is_scored: problem.scoring.is_some(),
            stopping: entry.stopping(),
            chosen: entry.chosen_tests(),
            counted: vec![false; results.len()],
            grades: vec![None; problem.groups.len()],
            has_failed: false,
            is_interrupted: false,
            is_cut_short: false,
            message: None,
            reasons: vec![None; results.len()],
        };

        let (mut verdict, score) = counter
            .grade(Item::Group(0))
            .unwrap_or((Verdict::Skip, 0.0));
        let mut message = counter.message.take();
        if counter.is_interrupted {
            verdict = Verdict::Skip;
            message = Some("interrupted".into());
        }

        let unchecked = results.iter().flatten().filter(|it| it.unchecked).count();
        if unchecked > 0 && message.is_none() && matches!(verdict, Verdict::Ac | Verdict::Skip) {
            // An input that is only there to be looked at takes nothing from the tests that pass.
            let has_passed = results.iter().flatten().any(|it| it.verdict == Verdict::Ac);
            if problem.runs_unanswered && has_passed {
                verdict = Verdict::Ac;
            } else {
                let tests = crate::text::counted(unchecked, "test");
                verdict = Verdict::Skip;
                message = Some(format!("{tests} unchecked, as there is no answer"));
            }
        }

        let has_score = counter.is_scored
            && unchecked == 0
            && !counter.is_cut_short
            && !counter.chosen.contains(&false)
            && !matches!(verdict, Verdict::Je | Verdict::Skip);
        let mut scorer = Self {
            verdict,
            score: None,
            groups: counter.group_results(),
            tests: Vec::new(),
            message,
            is_out_of_bounds: false,
        };
        if has_score {
            scorer.set_score(score, &problem.groups, &counter.grades);
        }

        let omissions: Vec<_> = (0..results.len()).map(|it| counter.omission(it)).collect();
        for ((result, omission), test) in results.into_iter().zip(omissions).zip(&problem.tests) {
            scorer.tests.push(match (result, omission) {
                (Some(result), None) => result,
                (_, message) => TestResult::unmeasured(&test.name, Verdict::Skip, message),
            });
        }
        scorer
    }

    /// A score that the package does not allow is a judge error.
    fn set_score(&mut self, score: f64, groups: &[Group], grades: &[Option<Grade>]) {
        match out_of_bounds(groups, grades) {
            Some(why) => {
                self.verdict = Verdict::Je;
                self.message = Some(why);
                self.is_out_of_bounds = true;
            }
            None => self.score = Some(rounded(score)),
        }
    }
}

impl Counter<'_> {
    /// The results of the groups below the root, in a problem with scores.
    fn group_results(&self) -> Vec<GroupResult> {
        if !self.is_scored {
            return Vec::new();
        }

        let mut results = Vec::new();
        for (group, grade) in self.groups.iter().zip(&self.grades).skip(1) {
            let (verdict, score) = grade.unwrap_or((Verdict::Skip, 0.0));
            results.push(GroupResult {
                name: group.name.clone(),
                verdict,
                score: rounded(score),
                max_score: group.max_score,
            });
        }
        results
    }

    /// The message for a test that has no result, or whose result is dropped.
    fn omission(&self, test: usize) -> Option<String> {
        let is_kept = self.counted[test] || self.stopping == Stopping::Never;
        if is_kept && self.results[test].is_some() {
            return None;
        }

        let reason = if !self.chosen[test] {
            "--test did not choose it"
        } else if let Some(reason) = &self.reasons[test] {
            reason
        } else if self.is_interrupted {
            "the run was interrupted"
        } else {
            "judging stopped at the first failure"
        };
        Some(format!("not run: {reason}"))
    }

    /// An item's grade, or nothing if it has no test that counts.
    fn grade(&mut self, item: Item) -> Option<Grade> {
        if self.has_failed && self.stopping == Stopping::AtFirstFailure {
            self.is_cut_short = true;
            return None;
        }

        match item {
            Item::Test(test) if !self.chosen[test] => None,
            Item::Test(test) => {
                self.is_interrupted |= self.results[test].is_none();
                let result = self.results[test].as_ref()?;
                self.counted[test] = true;
                self.has_failed |= result.verdict.is_failure();
                Some((result.verdict, result.score.unwrap_or(0.0)))
            }
            Item::Group(index) => {
                let group = &self.groups[index];
                self.grades[index] = match (self.grade_group(group), group.rejected_score) {
                    (Some((verdict, _)), Some(score)) if verdict.is_failure() => {
                        Some((verdict, score))
                    }
                    (grade, _) => grade,
                };
                self.grades[index]
            }
        }
    }

    fn is_chosen(&self, item: Item) -> bool {
        match item {
            Item::Test(test) => self.chosen[test],
            Item::Group(index) => self.groups[index]
                .items
                .iter()
                .any(|&item| self.is_chosen(item)),
        }
    }

    fn leave_out(&mut self, items: &[Item], reason: &str) {
        for &item in items {
            match item {
                Item::Test(test) => self.reasons[test] = Some(reason.into()),
                Item::Group(index) => self.leave_out(&self.groups[index].items, reason),
            }
        }
    }

    fn grade_group(&mut self, group: &Group) -> Option<Grade> {
        // A group that the user filtered out does not block the groups that require it.
        let has_failed = |other: usize| {
            self.grades[other].map_or_else(
                || self.is_chosen(Item::Group(other)),
                |grade| grade.0 != Verdict::Ac,
            )
        };
        if let Some(&other) = group.requires.iter().find(|&&other| has_failed(other)) {
            let required = &self.groups[other].name;
            let reason = format!("its group requires {required}, which did not pass");
            self.leave_out(&group.items, &reason);
            return Some((Verdict::Skip, 0.0));
        }

        let mut grades = Vec::new();
        let mut unscored = None;
        for (position, &item) in group.items.iter().enumerate() {
            let Some(grade) = self.grade(item) else {
                continue;
            };
            if group.unscored == Some(item) {
                unscored = Some(grades.len());
            }
            grades.push(grade);

            if grade.0 != Verdict::Ac && group.stops_at_failure {
                let name = if group.name.is_empty() {
                    "the problem"
                } else {
                    &group.name
                };
                self.leave_out(
                    &group.items[position + 1..],
                    &format!("{name} stops at its first failure"),
                );
                break;
            }
        }
        if grades.is_empty() {
            return None;
        }

        // No rule may hide a judge error. Only in a plain list of tests does an earlier failure
        // still decide the verdict.
        let is_plain_list = !self.is_scored && self.groups.len() == 1;
        if !is_plain_list && grades.iter().any(|grade| grade.0 == Verdict::Je) {
            return Some((Verdict::Je, 0.0));
        }

        if let Some(arguments) = &group.scorer_arguments {
            return match (self.group_scorer)(arguments, &grades) {
                Ok(grade) => Some(grade),
                Err(why) => {
                    self.message = Some(why.to_string());
                    Some((Verdict::Je, 0.0))
                }
            };
        }

        let mut verdicts: Vec<_> = grades.iter().map(|grade| grade.0).collect();
        if let Some(index) = unscored
            && grades.len() > 1
        {
            grades.remove(index);
            if group.ignores_unscored {
                verdicts.remove(index);
            }
        }

        let verdict = verdict_of(group, &verdicts);
        let score = aggregate(group, verdict, grades.iter().map(|grade| grade.1));
        Some((verdict, score))
    }
}

/// Names the innermost group whose score counts and is one that the package does not allow.
fn out_of_bounds(groups: &[Group], grades: &[Option<Grade>]) -> Option<String> {
    for (index, group) in groups.iter().enumerate().rev() {
        let Some((verdict, score)) = grades[index] else {
            continue;
        };
        if groups[0].unscored == Some(Item::Group(index))
            || (verdict != Verdict::Ac && group.rejected_score.is_some())
        {
            continue;
        }

        let (side, bound) = match (group.min_score, group.max_score) {
            (Some(least), _) if score < least - BOUND_ROUNDING => ("at least", least),
            (_, Some(most)) if score > most + BOUND_ROUNDING => ("at most", most),
            _ => continue,
        };

        let name = if index == 0 {
            "the problem"
        } else {
            &group.name
        };
        return Some(format!(
            "the score for {name} adds up to {}, but the package allows {side} {bound}",
            rounded(score)
        ));
    }
    None
}

fn verdict_of(group: &Group, verdicts: &[Verdict]) -> Verdict {
    if group.accepts_if_any_does && verdicts.contains(&Verdict::Ac) {
        return Verdict::Ac;
    }

    let failure = match group.verdict {
        VerdictRule::AlwaysAccept => return Verdict::Ac,
        VerdictRule::FirstFailure => verdicts.iter().find(|verdict| verdict.is_failure()),
        VerdictRule::WorstFailure => SEVERITY.iter().find(|verdict| verdicts.contains(verdict)),
    };

    // With a part that was not run, a group has not passed.
    let otherwise = if verdicts.contains(&Verdict::Skip) {
        Verdict::Skip
    } else {
        Verdict::Ac
    };
    failure.copied().unwrap_or(otherwise)
}

fn aggregate(group: &Group, verdict: Verdict, scores: impl ExactSizeIterator<Item = f64>) -> f64 {
    match group.aggregation {
        Aggregation::PassFail if verdict == Verdict::Ac => group.max_score.unwrap_or(0.0),
        Aggregation::PassFail => 0.0,
        Aggregation::Product => match group.max_score {
            Some(most) if most > 0.0 => most * scores.map(|score| score / most).product::<f64>(),
            _ => 0.0,
        },
        Aggregation::Sum => scores.sum(),
        Aggregation::Average => (scores.len() as f64).recip() * scores.sum::<f64>(),
        Aggregation::Min => scores.fold(f64::INFINITY, f64::min),
        Aggregation::Max => scores.fold(f64::NEG_INFINITY, f64::max),
    }
}
