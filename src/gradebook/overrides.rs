//! The teacher's own decisions: a sheet with `contestant` and `problem`, and any of `points`, `file` and `reason`.

use std::path::Path;

use super::columns::plain;
use super::sheet::{Sheet, number};
use crate::model::{Diagnostic, Override, Person, name_words};

const HEADINGS: [&str; 5] = ["contestant", "problem", "points", "file", "reason"];

/// One row of the overrides.
pub struct OverrideRow {
    /// A diagnostic with the row's place, and no message.
    place: Diagnostic,
    contestant: String,
    pub problem: String,
    /// The end of the path of the file that is to be judged.
    pub file: Option<String>,
    pub decision: Override,
}

/// The rows of a file, and any warning about it.
pub fn read_overrides(path: &Path) -> Result<(Vec<OverrideRow>, Option<Diagnostic>), Diagnostic> {
    let sheet = Sheet::read(path)?;
    let help = "the first line names the columns: contestant, problem, and any of points, file and reason";
    let (header, rows) = sheet.rows.split_first().ok_or_else(|| Diagnostic::new(path, "is empty").with_help(help))?;
    let headings: Vec<_> = header.cells.iter().map(|cell| plain(cell)).collect();
    for (index, heading) in headings.iter().enumerate().filter(|(_, heading)| !heading.is_empty()) {
        if !HEADINGS.contains(&heading.as_str()) || headings[..index].contains(heading) {
            let message = format!("the column `{}` is unknown or repeated", header.cell(index));
            return Err(sheet.error(header, message).with_help(help));
        }
    }
    let mut overrides = Vec::new();
    for row in rows {
        let is_stray =
            |(index, cell): (usize, &String)| !cell.is_empty() && headings.get(index).is_none_or(String::is_empty);
        if row.cells.iter().enumerate().any(is_stray) {
            return Err(sheet
                .error(row, "has more cells than headings")
                .with_help("put a cell with a comma in quotes"));
        }
        let [contestant, problem, points, file, reason] = HEADINGS.map(|name| {
            let cell = headings.iter().position(|heading| heading == name).map(|column| row.cell(column));
            cell.filter(|cell| !cell.is_empty()).map(String::from)
        });
        let (Some(contestant), Some(problem)) = (contestant, problem) else {
            return Err(sheet.error(row, "needs both a contestant and a problem").with_help(help));
        };
        let points = points
            .map(|text| number(&text).ok_or_else(|| sheet.error(row, format!("`{text}` is no number of points"))));
        let decision = Override { points: points.transpose()?, reason };
        overrides.push(OverrideRow { place: sheet.error(row, ""), contestant, problem, file, decision });
    }
    Ok((overrides, sheet.encoding_warning()))
}

impl OverrideRow {
    pub fn error(&self, message: String) -> Diagnostic {
        Diagnostic { message, ..self.place.clone() }
    }

    /// The one person whom it names: by id, as `Name (id)`, or by name.
    pub fn person<'a>(&self, people: &'a [Person]) -> Result<&'a Person, Diagnostic> {
        let (typed, words) = (&self.contestant, name_words(&self.contestant));
        let ways: [&dyn Fn(&&Person) -> bool; 3] = [
            &|person| person.to_string() == *typed,
            &|person| person.id.as_ref().is_some_and(|id| id.eq_ignore_ascii_case(typed)),
            &|person| name_words(&person.name) == words,
        ];
        let mut found = ways.iter().map(|way| people.iter().filter(way).collect::<Vec<_>>());
        match found.find(|found| !found.is_empty()).unwrap_or_default()[..] {
            [person] => Ok(person),
            [one, other, ..] => {
                Err(self.error(format!("`{typed}` could be `{one}` or `{other}`")).with_help("give the id"))
            }
            [] => Err(self
                .error(format!("`{typed}` is not in this class"))
                .with_help("`accolade list --submissions` shows the names and ids")),
        }
    }
}
