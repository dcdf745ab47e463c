//! Tables of solutions by groups of tests.

use unicode_width::UnicodeWidthStr;

use super::paint::{self, BOLD, DIM, PLAIN, padded, paint, verdict_style};
use crate::model::{GroupResult, Run, SolutionResult, Verdict, rounded};
use crate::text::visible;

const GAP: &str = "  ";

/// A table for each problem that has groups. A class has its standings instead.
pub fn tables(run: &Run, window: usize) -> String {
    let by_problem = run.results_by_problem();
    let mut text = String::new();
    for problem in &run.problems {
        let results = by_problem
            .get(&*problem.name)
            .into_iter()
            .flatten()
            .copied();
        // Without a score, tests were left out, and the groups' points mean nothing.
        let is_whole = |result: &SolutionResult| result.score.is_some() || result.has_judge_error();
        let results: Vec<_> = results
            .filter(|result| {
                result.contestant.is_none() && !result.groups.is_empty() && is_whole(result)
            })
            .collect();

        if let Some(first) = results.first() {
            text += &format!("\n{}", paint::line(DIM, "points in each group of tests"));
            text += &table(&problem.name, &innermost(&first.groups), &results, window);
        }
    }
    text
}

/// The indices of the groups that hold no other.
fn innermost(groups: &[GroupResult]) -> Vec<usize> {
    let holds_next = |index: usize| {
        groups
            .get(index + 1)
            .is_some_and(|next| next.name.starts_with(&format!("{}/", groups[index].name)))
    };
    (0..groups.len())
        .filter(|&index| !holds_next(index))
        .collect()
}

/// Groups that do not fit the window go into further tables.
fn table(problem: &str, groups: &[usize], results: &[&SolutionResult], window: usize) -> String {
    let names = results.iter().map(|result| result.solution.as_str());
    let name_width = paint::widest(names.chain([problem]));

    let mut text = String::new();
    let mut lines = Vec::new();
    let mut used = 0;
    for &group in groups {
        let name = &results[0].groups[group].name;
        let mut cells = vec![(BOLD, visible(name.strip_prefix("secret/").unwrap_or(name)))];
        cells.extend(results.iter().map(|result| {
            result
                .groups
                .get(group)
                .map_or((PLAIN, String::new()), cell)
        }));
        let width = cells
            .iter()
            .map(|(_, text)| text.width())
            .max()
            .unwrap_or(0);

        if lines.is_empty() || used + GAP.len() + width > window {
            if !lines.is_empty() {
                text += &(joined(&lines) + "\n");
            }
            lines = vec![paint(BOLD, padded(problem, name_width))];
            lines.extend(
                results
                    .iter()
                    .map(|result| padded(&result.solution, name_width)),
            );
            used = name_width;
        }

        for (line, (style, content)) in lines.iter_mut().zip(cells) {
            *line += &format!(
                "{GAP}{}{}",
                paint(style, &content),
                " ".repeat(width - content.width())
            );
        }
        used += GAP.len() + width;
    }
    text + &joined(&lines)
}

fn cell(group: &GroupResult) -> (anstyle::Style, String) {
    let most = group
        .max_score
        .map(|most| format!("/{}", rounded(most)))
        .unwrap_or_default();
    match group.verdict {
        Verdict::Skip => (DIM, "not run".into()),
        Verdict::Je => (verdict_style(Verdict::Je), "JE".into()),
        verdict => (
            verdict_style(verdict),
            format!("{verdict} {}{most}", rounded(group.score)),
        ),
    }
}

fn joined(lines: &[String]) -> String {
    let end = |line: &String| format!("{}\n", line.trim_end());
    lines.iter().map(end).collect()
}
