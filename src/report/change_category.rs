//! The kinds of change that a reader tells apart, and how grave each is.

use super::tone::Tone;
use crate::model::{Change, ChangeKind, GradeChange};
use crate::text::counted;

/// In the order of every report: grades, worse results, higher costs, and then the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    WorseGrade,
    /// One of the runs has no grade.
    OtherGrade,
    BetterGrade,
    Broke,
    WorseScore,
    Slower,
    MoreWallTime,
    MoreMemory,
    /// It is a known failure, or its solution is meant to fail.
    BrokeAsAllowed,
    Fixed,
    OtherVerdict,
    OtherScore,
    Removed,
    Added,
    Faster,
    LessWallTime,
    LessMemory,
}

impl Category {
    pub fn of_grade(change: &GradeChange) -> Self {
        let [old, new] = change.comparable();
        match old.zip(new) {
            None => Self::OtherGrade,
            Some((old, new)) if (new < old) == change.lower_is_better => Self::BetterGrade,
            Some(_) => Self::WorseGrade,
        }
    }

    pub fn of_result(change: &Change) -> Self {
        match (change.kind, change.regression) {
            (ChangeKind::Broke, true) => Self::Broke,
            (ChangeKind::Broke, false) => Self::BrokeAsAllowed,
            (ChangeKind::Fixed, _) => Self::Fixed,
            (ChangeKind::Verdict, _) => Self::OtherVerdict,
            (ChangeKind::Appeared, _) => Self::Added,
            (ChangeKind::Went, _) => Self::Removed,
            (ChangeKind::Score, true) => Self::WorseScore,
            (ChangeKind::Score, false) => Self::OtherScore,
            (ChangeKind::Time, true) => Self::Slower,
            (ChangeKind::Time, false) => Self::Faster,
            (ChangeKind::Wall, true) => Self::MoreWallTime,
            (ChangeKind::Wall, false) => Self::LessWallTime,
            (ChangeKind::Memory, true) => Self::MoreMemory,
            (ChangeKind::Memory, false) => Self::LessMemory,
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::WorseGrade | Self::Broke | Self::WorseScore => Tone::Bad,
            Self::OtherGrade | Self::Slower | Self::MoreWallTime | Self::MoreMemory => {
                Tone::Doubtful
            }
            Self::BetterGrade
            | Self::Fixed
            | Self::Faster
            | Self::LessWallTime
            | Self::LessMemory => Tone::Good,
            Self::BrokeAsAllowed
            | Self::OtherVerdict
            | Self::OtherScore
            | Self::Removed
            | Self::Added => Tone::Plain,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::WorseGrade => "worse grade",
            Self::OtherGrade => "changed grade",
            Self::BetterGrade => "better grade",
            Self::Broke => "broke",
            Self::WorseScore => "worse score",
            Self::Slower => "slower",
            Self::MoreWallTime => "more wall time",
            Self::MoreMemory => "more memory",
            Self::BrokeAsAllowed => "broke as allowed",
            Self::Fixed => "fixed",
            Self::OtherVerdict => "changed verdict",
            Self::OtherScore => "changed score",
            Self::Removed => "removed",
            Self::Added => "added",
            Self::Faster => "faster",
            Self::LessWallTime => "less wall time",
            Self::LessMemory => "less memory",
        }
    }

    /// Such as "19 slower" or "2 worse grades".
    pub fn counted(self, count: usize) -> String {
        let label = self.label();
        match self {
            Self::WorseGrade
            | Self::OtherGrade
            | Self::BetterGrade
            | Self::WorseScore
            | Self::OtherVerdict
            | Self::OtherScore => counted(count, label),
            Self::MoreWallTime | Self::MoreMemory | Self::LessWallTime | Self::LessMemory => {
                format!("{count} with {label}")
            }
            Self::Broke
            | Self::BrokeAsAllowed
            | Self::Fixed
            | Self::Removed
            | Self::Added
            | Self::Slower
            | Self::Faster => format!("{count} {label}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grade_is_better_in_the_problems_direction() {
        for (old, new, lower_is_better, expected) in [
            (Some(1.0), Some(2.0), false, Category::BetterGrade),
            (Some(2.0), Some(1.0), false, Category::WorseGrade),
            (Some(1.0), Some(2.0), true, Category::WorseGrade),
            (Some(2.0), Some(1.0), true, Category::BetterGrade),
            (None, Some(0.0), false, Category::OtherGrade),
        ] {
            let change = GradeChange {
                problem: "sum".into(),
                contestant: "Ann".into(),
                contestant_id: None,
                old,
                new,
                old_max: None,
                new_max: None,
                lower_is_better,
            };
            assert_eq!(Category::of_grade(&change), expected);
        }
    }
}
