//! A package's own grader: a line `VERDICT score` in for each item of a group, and one such line out.

use std::io::Cursor;
use std::sync::Arc;

use super::{Executable, Runner};
use crate::model::{Limits, Verdict};
use crate::text;

impl Runner<'_> {
    pub fn grade(
        &mut self,
        group_scorer: Option<&Arc<Executable>>,
        arguments: &[String],
        grades: &[(Verdict, f64)],
    ) -> Result<(Verdict, f64), String> {
        let group_scorer = group_scorer.ok_or("the package has no grader")?;
        // Graders know only the verdicts of the Kattis format.
        let known = |verdict| match verdict {
            Verdict::Mle => Verdict::Rte,
            Verdict::Ole => Verdict::Wa,
            other => other,
        };
        let lines: String = grades.iter().map(|&(verdict, score)| format!("{} {score}\n", known(verdict))).collect();
        let reply = self.ask(group_scorer, arguments, Limits::JURY, None, &|| Ok(Box::new(Cursor::new(lines.clone()))));
        let reply = reply.map_err(|fault| fault.to_string())?;
        if let Some(failure) = reply.failure {
            return Err(format!("the grader failed: {failure}"));
        }
        let parse = || {
            let (name, score) = str::from_utf8(&reply.stdout).ok()?.trim().split_once(char::is_whitespace)?;
            let verdict =
                Verdict::REJECTIONS.into_iter().chain([Verdict::Ac]).find(|verdict| verdict.to_string() == name)?;
            Some((verdict, score.trim().parse().ok().filter(|score: &f64| score.is_finite())?))
        };
        parse().ok_or_else(|| {
            format!(
                "the grader printed `{}`, not a verdict and a score",
                text::shortened(reply.stdout.trim_ascii(), 60)
            )
        })
    }
}
