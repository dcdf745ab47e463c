//! What `similar` found: its report files, and the words that they share with the terminal.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use csv::{Terminator, WriterBuilder};

use super::csv::{BYTE_ORDER_MARK, inert};
use super::destination::{check_replaceable, has_signature, replace};
use super::html;
use crate::model::{
    ComparedProgram, Diagnostic, ProblemSimilarity, SimilarPair, Similarity, Uncompared,
};
use crate::text::{counted, has_extension};

pub const CAUTION: &str =
    "A score says how alike two programs are, and not why. Read both before you draw a conclusion.";

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Page,
    Csv,
    Json,
}

/// A file that the findings will go to.
pub struct SimilarityFile {
    pub path: PathBuf,
    format: Format,
}

impl SimilarityFile {
    pub fn new(path: &Path) -> Result<Self, Diagnostic> {
        let formats = [
            ("html", Format::Page),
            ("csv", Format::Csv),
            ("json", Format::Json),
        ];
        let found = formats
            .iter()
            .find(|(extension, _)| has_extension(path, &[extension]));
        let Some(&(_, format)) = found else {
            return Err(Diagnostic::new(
                path,
                "a report's name must end in one of: .html, .csv, .json",
            ));
        };
        Ok(Self {
            path: path.into(),
            format,
        })
    }

    pub fn is_page(&self) -> bool {
        self.format == Format::Page
    }

    /// Whether an earlier report of `similar` is in its place.
    pub fn holds_a_report(&self) -> bool {
        let signature = match self.format {
            Format::Page => "<html lang=\"en\" class=\"accolade-similar\">",
            Format::Csv => "problem,first,second,score",
            Format::Json => "{\n  \"similar\": ",
        };
        has_signature(&self.path, &[signature])
    }

    pub fn check_place(&self) -> Result<(), Diagnostic> {
        check_replaceable(&self.path, self.holds_a_report())
    }

    pub fn write(&self, found: &Similarity) -> Result<(), Diagnostic> {
        replace(&self.path, |out| match self.format {
            Format::Page => html::similarity::write(found, out),
            Format::Csv => write_csv(found, out),
            Format::Json => write_json(found, out),
        })
    }
}

/// Such as "30 programs, 2 pairs stand out, 1 too short to tell".
pub fn headline(problem: &ProblemSimilarity) -> String {
    let mut phrases = vec![counted(problem.programs.len(), "program")];
    let standing_out = problem.pairs.iter().filter(|pair| pair.stands_out).count();
    let short = problem.programs.iter().filter(|it| it.is_too_short).count();
    let can_tell = problem.pairs.iter().any(|pair| !pair.is_too_short);

    match standing_out {
        0 if !can_tell => {}
        0 => phrases.push("no pair stands out".into()),
        1 => phrases.push("1 pair stands out".into()),
        count => phrases.push(format!("{count} pairs stand out")),
    }
    if short > 0 {
        phrases.push(format!("{short} too short to tell"));
    }
    phrases.join(", ")
}

fn write_csv(found: &Similarity, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut sheet = WriterBuilder::new()
        .terminator(Terminator::CRLF)
        .from_writer(out);
    sheet.write_record(["problem", "first", "second", "score"])?;

    for problem in &found.problems {
        for pair in &problem.pairs {
            let [first, second] = problem.programs_of(pair).map(|it| inert(&it.contestant));
            sheet.write_record([
                inert(&problem.name),
                first,
                second,
                format!("{:.4}", pair.score),
            ])?;
        }
    }
    sheet.flush()
}

#[derive(serde::Serialize)]
struct SavedFindings<'a> {
    /// The version of this format.
    similar: u32,
    problems: Vec<SavedProblem<'a>>,
    not_compared: &'a [Uncompared],
}

#[derive(serde::Serialize)]
struct SavedProblem<'a> {
    name: &'a str,
    programs: Vec<SavedProgram<'a>>,
    pairs: Vec<SavedPair<'a>>,
    omitted_pairs: usize,
    spread: &'a [usize],
    clusters: &'a [Vec<String>],
}

#[derive(serde::Serialize)]
struct SavedProgram<'a> {
    contestant: &'a str,
    file: &'a str,
    too_short: bool,
}

#[derive(serde::Serialize)]
struct SavedPair<'a> {
    first: &'a str,
    second: &'a str,
    score: f64,
    stands_out: bool,
    too_short: bool,
    files: [&'a str; 2],
}

impl<'a> SavedProblem<'a> {
    fn new(problem: &'a ProblemSimilarity) -> Self {
        let program = |program: &'a ComparedProgram| SavedProgram {
            contestant: &program.contestant,
            file: &program.name,
            too_short: program.is_too_short,
        };
        let pair = |pair: &SimilarPair| {
            let [first, second] = problem.programs_of(pair);
            SavedPair {
                first: &first.contestant,
                second: &second.contestant,
                score: pair.score,
                stands_out: pair.stands_out,
                too_short: pair.is_too_short,
                files: [&first.name, &second.name],
            }
        };
        Self {
            name: &problem.name,
            programs: problem.programs.iter().map(program).collect(),
            pairs: problem.pairs.iter().map(pair).collect(),
            omitted_pairs: problem.omitted_pairs,
            spread: &problem.spread,
            clusters: &problem.clusters,
        }
    }
}

fn write_json(found: &Similarity, out: &mut dyn Write) -> io::Result<()> {
    let saved = SavedFindings {
        similar: 1,
        problems: found.problems.iter().map(SavedProblem::new).collect(),
        not_compared: &found.uncompared,
    };
    serde_json::to_writer_pretty(&mut *out, &saved)?;
    writeln!(out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_headline_clears_nobody_who_is_in_no_pair() {
        let program = |contestant: &str| ComparedProgram {
            contestant: contestant.into(),
            name: "main".into(),
            files: Vec::new(),
            is_too_short: false,
        };
        let mut problem = ProblemSimilarity {
            name: "p".into(),
            programs: vec![program("ann"), program("bob")],
            pairs: Vec::new(),
            omitted_pairs: 0,
            spread: Vec::new(),
            clusters: Vec::new(),
        };
        assert_eq!(headline(&problem), "2 programs");

        problem.pairs.push(SimilarPair {
            programs: [0, 1],
            score: 0.1,
            is_too_short: false,
            stands_out: false,
            parts: None,
        });
        assert_eq!(headline(&problem), "2 programs, no pair stands out");
    }
}
