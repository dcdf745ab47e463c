//! How a contestant's grade came about, in words that are the same in every report.

use std::path::Path;

use crate::model::{
    AttemptResult, Choice, ChoiceBasis, Override, SolutionResult, Verdict, rounded,
};
use crate::text::counted;

/// How many of the files that were passed over are named.
const OTHERS_NAMED: usize = 2;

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

    if let Some(choice) = &result.choice
        && !(choice.by == ChoiceBasis::Name && is_named_after_its_problem(result))
    {
        remarks.push(on_choice(choice, &result.solution));
    }
    remarks
}

/// Such a file is the obvious one, so its choice needs no remark.
fn is_named_after_its_problem(result: &SolutionResult) -> bool {
    let problem = Path::new(&result.problem).file_name().unwrap_or_default();
    let stem = Path::new(&result.solution).file_stem();
    stem.is_some_and(|stem| stem.eq_ignore_ascii_case(problem))
}

fn on_choice(choice: &Choice, chosen: &str) -> String {
    let basis = match choice.by {
        ChoiceBasis::Samples => "by the samples",
        ChoiceBasis::Name => "by its name",
        ChoiceBasis::Copies => "among copies",
        ChoiceBasis::Override => "by the overrides",
    };
    if choice.others.is_empty() {
        return format!("chosen {basis}");
    }

    let named = choice.others.iter().take(OTHERS_NAMED);
    let named: Vec<_> = named.map(|other| beside(other, chosen)).collect();
    let mut others = named.join(" and ");
    if choice.others.len() > OTHERS_NAMED {
        let rest = counted(choice.others.len() - OTHERS_NAMED, "more file");
        others = format!("{} and {rest} (see `list --submissions`)", named.join(", "));
    }

    if choice.by == ChoiceBasis::Copies {
        format!("the same as {others}")
    } else {
        format!("chosen {basis} over {others}")
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_choice_that_is_not_obvious_gets_a_remark() {
        let remarks = |solution: &str, by, others: &[&str]| {
            let mut result = SolutionResult::new("lab/sum", solution.into(), None);
            let others = others.iter().map(|name| format!("ann/{name}")).collect();
            result.choice = Some(Choice { by, others });
            on_work(&result).concat()
        };

        assert_eq!(remarks("ann/Sum.py", ChoiceBasis::Name, &["old.py"]), "");
        assert_eq!(
            remarks("ann/main.py", ChoiceBasis::Name, &["old.py"]),
            "chosen by its name over old.py"
        );
        assert_eq!(
            remarks("ann/sum.py", ChoiceBasis::Samples, &["a", "b", "c", "d"]),
            "chosen by the samples over a, b and 2 more files (see `list --submissions`)"
        );
    }
}
