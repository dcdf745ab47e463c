//! The teacher's own decisions: a sheet with `contestant` and `problem`, and any of `points`,
//! `adjust`, `file` and `reason`.

use std::collections::HashMap;
use std::path::Path;

use super::columns::plain;
use super::sheet::{Row, Sheet, number};
use crate::model::{Diagnostic, Override, Person, name_words};

const HEADINGS: [&str; 6] = [
    "contestant",
    "problem",
    "points",
    "adjust",
    "file",
    "reason",
];
/// A plus, a hyphen, and what word processors make of a hyphen.
const SIGNS: [char; 4] = ['+', '-', '−', '–'];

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

pub fn read_overrides(path: &Path) -> Result<Vec<OverrideRow>, Diagnostic> {
    let sheet = Sheet::read(path)?;
    let help = "the first line names the columns: contestant, problem, and any of points, adjust, \
                file and reason";

    // A title above the headings is a row with one cell.
    let is_title = |row: &&Row| row.filled() == 1;
    let titles = sheet
        .rows
        .iter()
        .take_while(is_title)
        .count()
        .min(sheet.rows.len().saturating_sub(1));
    let (header, rows) = sheet.rows[titles..]
        .split_first()
        .ok_or_else(|| Diagnostic::new(path, "is empty").with_help(help))?;

    let headings: Vec<_> = header.cells.iter().map(|cell| plain(cell)).collect();
    for (index, heading) in headings
        .iter()
        .enumerate()
        .filter(|(_, heading)| !heading.is_empty())
    {
        if !HEADINGS.contains(&heading.as_str()) || headings[..index].contains(heading) {
            let message = format!("the column `{}` is unknown or repeated", header.cell(index));
            return Err(sheet.error(header, message).with_help(help));
        }
    }

    let mut overrides = Vec::new();
    for row in rows {
        let is_stray = |(index, cell): (usize, &String)| {
            !cell.is_empty() && headings.get(index).is_none_or(String::is_empty)
        };
        if row.cells.iter().enumerate().any(is_stray) {
            return Err(sheet
                .error(row, "has more cells than headings")
                .with_help("put a cell with a comma in quotes"));
        }

        let [contestant, problem, points, adjust, file, reason] = HEADINGS.map(|name| {
            let cell = headings
                .iter()
                .position(|heading| heading == name)
                .map(|column| row.cell(column));
            cell.filter(|cell| !cell.is_empty()).map(String::from)
        });
        let (Some(contestant), Some(problem)) = (contestant, problem) else {
            return Err(sheet
                .error(row, "needs both a contestant and a problem")
                .with_help(help));
        };

        let decision = decision(points.as_deref(), adjust.as_deref(), reason);
        let decision = decision.map_err(|error| Diagnostic {
            help: error.help,
            ..sheet.error(row, error.message)
        })?;
        overrides.push(OverrideRow {
            place: sheet.error(row, ""),
            contestant,
            problem,
            file,
            decision,
        });
    }

    Ok(overrides)
}

/// What a row's cells say. An error has no place yet.
fn decision(
    points: Option<&str>,
    adjust: Option<&str>,
    reason: Option<String>,
) -> Result<Override, Diagnostic> {
    if points.is_some() && adjust.is_some() {
        return Err(Diagnostic::general("has both `points` and `adjust`")
            .with_help("give only the final points"));
    }
    if let Some(signed) = points.filter(|text| text.trim_start_matches('\'').starts_with(SIGNS)) {
        let error = Diagnostic::general(format!(
            "`{signed}` has a sign, but `points` replaces the judged points"
        ));
        return Err(error.with_help("put it in a column `adjust` to add points or take them away"));
    }

    let parse = |text: &str| {
        // A spreadsheet's apostrophe keeps a sign from starting a formula.
        let plain = text
            .trim_start_matches('\'')
            .replace(['−', '–'], "-")
            .replace("+ ", "+")
            .replace("- ", "-");
        number(&plain)
            .ok_or_else(|| Diagnostic::general(format!("`{text}` is not a number of points")))
    };
    Ok(Override {
        points: points.map(parse).transpose()?,
        adjust: adjust.map(parse).transpose()?,
        reason,
    })
}

/// The people of a class, by each way in which a row may name them.
pub struct PeopleIndex<'a> {
    by_name_and_id: HashMap<String, Vec<&'a Person>>,
    by_id: HashMap<String, Vec<&'a Person>>,
    by_name: HashMap<Vec<String>, Vec<&'a Person>>,
}

impl<'a> PeopleIndex<'a> {
    pub fn new(people: &'a [Person]) -> Self {
        let mut index = Self {
            by_name_and_id: HashMap::new(),
            by_id: HashMap::new(),
            by_name: HashMap::new(),
        };

        for person in people {
            index
                .by_name_and_id
                .entry(person.to_string())
                .or_default()
                .push(person);
            index
                .by_name
                .entry(name_words(&person.name))
                .or_default()
                .push(person);
            if let Some(id) = &person.id {
                index
                    .by_id
                    .entry(id.to_ascii_lowercase())
                    .or_default()
                    .push(person);
            }
        }
        index
    }

    fn find(&self, typed: &str) -> &[&'a Person] {
        let found = self.by_name_and_id.get(typed);
        let found = found.or_else(|| self.by_id.get(&typed.to_ascii_lowercase()));
        let found = found.or_else(|| self.by_name.get(&name_words(typed)));
        found.map_or(&[], Vec::as_slice)
    }
}

impl OverrideRow {
    pub fn line(&self) -> Option<usize> {
        self.place.line
    }

    pub fn error(&self, message: String) -> Diagnostic {
        Diagnostic {
            message,
            ..self.place.clone()
        }
    }

    /// The one person whom it names: as `Name (id)`, by id, or by name.
    pub fn person<'a>(&self, people: &PeopleIndex<'a>) -> Result<&'a Person, Diagnostic> {
        let typed = &self.contestant;
        match people.find(typed) {
            [person] => Ok(person),
            [one, other, ..] => Err(self
                .error(format!("`{typed}` could be `{one}` or `{other}`"))
                .with_help("give the id")),
            [] => Err(self
                .error(format!("`{typed}` is not in this class"))
                .with_help("`accolade list --submissions` shows the names and ids")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_belongs_in_adjust_alone() {
        for (typed, value) in [
            ("+2", 2.0),
            ("-2", -2.0),
            ("−1,5", -1.5),
            ("– 2", -2.0),
            ("'+0.5", 0.5),
            ("-,5", -0.5),
        ] {
            assert_eq!(
                decision(None, Some(typed), None).unwrap().adjust,
                Some(value),
                "{typed}"
            );
            assert!(decision(Some(typed), None, None).is_err(), "{typed}");
        }

        assert_eq!(decision(None, Some("2"), None).unwrap().adjust, Some(2.0));
        assert!(decision(None, Some("-10%"), None).is_err());
        assert!(decision(Some("2"), Some("1"), None).is_err());
    }
}
