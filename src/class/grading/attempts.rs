//! The combined result of several attempts at one problem.

use crate::model::{AttemptResult, Penalised, Ranking, Verdict, rounded};

const MS_PER_MINUTE: u64 = 60_000;

/// Which attempt counts, where the standings leave that open.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum AttemptRule {
    #[default]
    Last,
    Best,
}

/// A problem in ICPC standings.
#[derive(Clone, Copy)]
pub struct Solve {
    pub is_solved: bool,
    /// The minute of the contest in which it was solved.
    pub minute: Option<u64>,
    /// The attempts before that which cost a penalty.
    pub rejections: u64,
}

impl Solve {
    /// A problem that is solved at a time of the contest.
    pub fn at(contest_time_ms: Option<u64>, rejections: u64) -> Self {
        Self {
            is_solved: true,
            minute: contest_time_ms.map(|time| time / MS_PER_MINUTE),
            rejections,
        }
    }

    /// Nothing, if an attempt before the first accepted one was not judged.
    pub fn from_attempts(attempts: &[AttemptResult], penalised: Penalised) -> Option<Self> {
        let mut rejections = 0;
        for attempt in attempts {
            match attempt.verdict {
                Verdict::Ac => return Some(Self::at(attempt.stamp.contest_time_ms, rejections)),
                Verdict::Skip | Verdict::Je => return None,
                verdict => rejections += u64::from(penalised.contains(verdict)),
            }
        }
        Some(Self {
            is_solved: false,
            minute: None,
            rejections,
        })
    }

    pub fn penalty(self, minutes_per_rejection: u64) -> u64 {
        if !self.is_solved {
            return 0;
        }
        self.minute.map_or(0, |minute| {
            minute.saturating_add(self.rejections.saturating_mul(minutes_per_rejection))
        })
    }
}

/// The index of the attempt that counts. One without points counts if it could have been the best,
/// so that the grade stays open.
pub fn counted_attempt(
    attempts: &[AttemptResult],
    rule: AttemptRule,
    ranking: Ranking,
    lower_is_better: bool,
    max_points: Option<f64>,
) -> usize {
    let last = attempts.len() - 1;
    if ranking == Ranking::Icpc && attempts[last].stamp.contest_time_ms.is_some() {
        let settles = |attempt: &AttemptResult| {
            matches!(attempt.verdict, Verdict::Ac | Verdict::Skip | Verdict::Je)
        };
        return attempts.iter().position(settles).unwrap_or(last);
    }
    if rule == AttemptRule::Last && ranking != Ranking::Ioi {
        return last;
    }

    let merit = |attempt: &AttemptResult| match attempt.points {
        Some(points) if lower_is_better && attempt.verdict == Verdict::Ac => -points,
        Some(points) if !lower_is_better => points,
        _ => f64::NEG_INFINITY,
    };
    let best =
        (0..=last).max_by(|&one, &other| merit(&attempts[one]).total_cmp(&merit(&attempts[other])));
    let best = best.expect("there is an attempt");

    if max_points.is_some_and(|most| merit(&attempts[best]) >= rounded(most)) {
        return best;
    }
    attempts
        .iter()
        .rposition(|attempt| attempt.points.is_none())
        .unwrap_or(best)
}

/// The most points that any attempt earned in one subtask.
pub struct SubtaskBest {
    pub points: f64,
    /// The index of the attempt.
    pub attempt: usize,
}

/// The best of each subtask, in their order. Among equals the attempt that counts is named.
pub fn subtask_bests(attempts: &[AttemptResult]) -> Vec<SubtaskBest> {
    let mut bests = Vec::<SubtaskBest>::new();
    for (index, attempt) in attempts.iter().enumerate() {
        for (subtask, &points) in attempt.subtask_points.iter().enumerate() {
            let own = SubtaskBest {
                points: points.max(0.0),
                attempt: index,
            };
            match bests.get_mut(subtask) {
                None => bests.push(own),
                Some(best) if own.points > best.points => *best = own,
                Some(best) if own.points == best.points && attempt.counted => *best = own,
                Some(_) => {}
            }
        }
    }
    bests
}

/// The sum of each subtask's best points; nothing if an attempt that was not judged could raise it.
pub fn best_of_each_subtask(attempts: &[AttemptResult], max_points: Option<f64>) -> Option<f64> {
    let bests = subtask_bests(attempts);
    let best_whole = attempts
        .iter()
        .filter_map(|attempt| attempt.points)
        .fold(f64::NEG_INFINITY, f64::max);

    let total = rounded(if bests.is_empty() {
        best_whole
    } else {
        best_whole.max(bests.iter().map(|best| best.points).sum())
    });

    let is_full = max_points.is_some_and(|most| total >= rounded(most));
    let is_known = is_full || attempts.iter().all(|attempt| attempt.points.is_some());
    is_known.then_some(total)
}
