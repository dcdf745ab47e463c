//! How a contestant's grade came about, in words that are the same in every report.

use crate::model::{AttemptResult, ChoiceBasis, Override, SolutionResult, Verdict, rounded};

/// Which attempt and which file the result is of, and whether it was late.
pub fn on_work(result: &SolutionResult) -> Vec<String> {
    let mut remarks = Vec::new();
    let attempts = &result.attempts;
    if attempts.len() > 1
        && let Some(index) = attempts.iter().position(|attempt| attempt.counted)
    {
        remarks.push(format!("attempt {} of {}", index + 1, attempts.len()));
    }
    if result.is_late() {
        remarks.push("late".into());
    }

    if let Some(choice) = &result.choice {
        let basis = match choice.by {
            ChoiceBasis::Samples => "by the samples",
            ChoiceBasis::Name => "by its name",
            ChoiceBasis::Copies => "as the same",
            ChoiceBasis::Override => "by the overrides",
        };
        let others: Vec<_> = choice
            .others
            .iter()
            .map(|other| beside(other, &result.solution))
            .collect();
        remarks.push(match (others.is_empty(), choice.by) {
            (true, _) => format!("chosen {basis}"),
            (false, ChoiceBasis::Copies) => format!("the same as {}", others.join(" and ")),
            (false, _) => format!("chosen {basis} over {}", others.join(" and ")),
        });
    }
    remarks
}

/// A path without the folders that it shares with another.
pub fn beside<'a>(path: &'a str, other: &str) -> &'a str {
    let shared = path
        .match_indices('/')
        .map(|(index, _)| index + 1)
        .rfind(|&end| other.starts_with(&path[..end]));
    &path[shared.unwrap_or(0)..]
}

/// What the overrides say, such as "overridden to 3: a fair retry" or "adjusted by -2: late".
pub fn on_override(decision: &Override) -> Option<String> {
    let Override {
        points,
        adjust,
        reason,
    } = decision;
    let change = match (points.map(rounded), adjust.map(rounded)) {
        (Some(points), _) => format!("overridden to {points}"),
        (None, Some(adjust)) => format!("adjusted by {adjust:+}"),
        (None, None) => {
            return reason
                .as_ref()
                .map(|reason| format!("overridden: {reason}"));
        }
    };

    Some(match reason {
        Some(reason) => format!("{change}: {reason}"),
        None => change,
    })
}

/// An attempt's two verdicts, if the contest's own differs. Judges name some failures differently.
pub fn on_original_verdict(attempt: &AttemptResult) -> Option<String> {
    let original = attempt.stamp.original_verdict.as_deref()?;
    let is_same = match attempt.verdict {
        Verdict::Wa => ["WA", "NO", "PE"].contains(&original),
        Verdict::Mle => ["MLE", "RTE"].contains(&original),
        Verdict::Ole => ["OLE", "WA"].contains(&original),
        Verdict::Skip => true,
        verdict => verdict.code() == original,
    };
    if is_same {
        return None;
    }

    Some(format!(
        "{} is {} here, and was {original} in the contest",
        attempt.stamp.label, attempt.verdict
    ))
}
