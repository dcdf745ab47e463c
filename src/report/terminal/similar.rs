//! The view of `similar`.

use super::paint::{self, DIM, PLAIN, WARN, padded, paint};
use crate::model::{ProblemSimilarity, Similarity};
use crate::report::similarity::{CAUTION, headline};
use crate::text::counted;

const SHOWN_PAIRS: usize = 10;
const SHOWN_FILES: usize = 20;

pub fn text(found: &Similarity) -> String {
    let mut text = String::new();
    for problem in &found.problems {
        text += &paint::heading(&problem.name, headline(problem));
        text += &pairs(problem);
        for cluster in &problem.clusters {
            let line = format!(
                "  {} people have similar work: {}",
                cluster.len(),
                cluster.join(", ")
            );
            text += &paint::line(PLAIN, line);
        }
        text += "\n";
    }

    for file in found.uncompared.iter().take(SHOWN_FILES) {
        let what = paint(PLAIN, format!("{}: {}", file.file, file.reason));
        text += &format!("{} {what}\n", paint(WARN, "not compared:"));
    }
    if found.uncompared.len() > SHOWN_FILES {
        let rest = counted(found.uncompared.len() - SHOWN_FILES, "more file");
        text += &paint::line(DIM, format!("and {rest}; -r FILE.html lists all"));
    }
    text + &paint::line(DIM, CAUTION)
}

fn pairs(problem: &ProblemSimilarity) -> String {
    let shown = &problem.pairs[..problem.pairs.len().min(SHOWN_PAIRS)];
    let programs = shown.iter().flat_map(|pair| problem.programs_of(pair));
    let width = paint::widest(programs.map(|it| it.contestant.as_str()));

    let mut text = String::new();
    for pair in shown {
        let [first, second] = problem
            .programs_of(pair)
            .map(|it| padded(&it.contestant, width));
        let line = format!("  {:.2}  {first}  {second}", pair.score);
        text += &if pair.stands_out {
            format!("{line}  {}\n", paint(WARN, "stands out"))
        } else if pair.is_too_short {
            format!("{line}  {}\n", paint(DIM, "too short to tell"))
        } else {
            format!("{}\n", line.trim_end())
        };
    }

    if problem.pairs.len() > shown.len() {
        let rest = counted(problem.pairs.len() - shown.len(), "more pair");
        let mut line = format!("  and {rest}, which -r FILE.csv lists");
        if problem.omitted_pairs > 0 {
            line += &format!(
                "; no report has the {} least similar pairs",
                problem.omitted_pairs
            );
        }
        text += &paint::line(DIM, line);
    }
    text
}
