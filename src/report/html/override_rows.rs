//! The lines to copy into the file of `--overrides`, for work that has no points yet.

use csv::Writer;

use crate::class::grading::StandingsCell;
use crate::model::Person;
use crate::report::csv::inert;

/// All columns, in the manual's order, so that a row fits a file that was started from there.
const HEADINGS: [&str; 6] = [
    "contestant",
    "problem",
    "points",
    "adjust",
    "file",
    "reason",
];

/// It is not a number, so a row that still has it is refused.
const POINTS_PLACEHOLDER: &str = "POINTS";

/// The headings, and a row that gives the points.
pub fn for_points(cell: &StandingsCell) -> Option<String> {
    for_open_work(cell, POINTS_PLACEHOLDER, "")
}

/// The headings, and a row that names the file to judge.
pub fn for_file(cell: &StandingsCell, file: &str) -> Option<String> {
    for_open_work(cell, "", file)
}

fn for_open_work(cell: &StandingsCell, points: &str, file: &str) -> Option<String> {
    if cell.points().is_some() {
        return None;
    }

    let person = cell.result.person()?;
    Some(sheet(&person, &cell.problem.name, points, file))
}

/// A name that looks like a formula is written in another way that the overrides understand.
fn sheet(person: &Person, problem: &str, points: &str, file: &str) -> String {
    let plain_or = |usual: &str, other: &str| {
        if inert(usual) == usual {
            usual.to_owned()
        } else {
            inert(other)
        }
    };
    let contestant = plain_or(&person.to_string(), person.key());
    let file = plain_or(file, &format!("./{file}"));

    let mut text = Vec::new();
    let mut writer = Writer::from_writer(&mut text);
    for record in [
        HEADINGS,
        [&contestant, &inert(problem), points, "", &file, ""],
    ] {
        writer.write_record(record).expect("memory takes any text");
    }
    drop(writer);

    String::from_utf8_lossy(&text).trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_quoted_and_holds_no_formula() {
        for (person, file, row) in [
            (
                Person::with_id("Lee, Ann", "7"),
                "a b/x.py",
                "\"Lee, Ann (7)\",sum,,,a b/x.py,",
            ),
            (Person::with_id("=1", "7"), "=1/x.py", "7,sum,,,./=1/x.py,"),
            (Person::named("@bo"), "x.py", "'@bo,sum,,,x.py,"),
        ] {
            assert_eq!(sheet(&person, "sum", "", file).lines().nth(1), Some(row));
        }
    }
}
