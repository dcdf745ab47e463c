//! The class list.

use std::collections::HashMap;
use std::path::Path;

use super::columns::{Columns, plain};
use super::moodle;
use super::sheet::{Row, Sheet};
use crate::model::{CourseSystem, Diagnostic, Person};

/// What people call the rows that they add below a list.
const TOTALS: [&str; 8] = [
    "total",
    "totals",
    "average",
    "averages",
    "mean",
    "median",
    "classaverage",
    "count",
];

/// A class list, as a course system exports it or as somebody types it.
pub struct Roster {
    pub(super) sheet: Sheet,
    pub(super) columns: Columns,
    pub(super) members: Vec<Member>,
}

/// A person in a roster.
pub struct Member {
    /// The index of their row.
    pub row: usize,
    pub name: String,
    pub own_id: Option<String>,
    pub public_ids: Vec<String>,
    pub group: Option<String>,
    /// What a download of Moodle's calls them in blind marking.
    pub anonymous_name: String,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let sheet = Sheet::read(path)?;
        let nobody = || Diagnostic::new(path, "lists nobody");
        sheet.rows.first().ok_or_else(nobody)?;

        let columns = Columns::recognise(&sheet)?;
        let header_rows = columns.header.map_or(0, |header| header + 1);
        let rows = sheet.rows.iter().enumerate().skip(header_rows);
        let members: Vec<_> = rows
            .filter_map(|(index, row)| Member::read(index, row, &columns))
            .collect();
        members.first().ok_or_else(nobody)?;

        let mut lines = HashMap::new();
        for member in &members {
            let row = &sheet.rows[member.row];
            if let Some(line) = lines.insert(member.person(), row.line) {
                let error =
                    sheet.error(row, format!("`{}` is on line {line} too", member.person()));
                return Err(
                    error.with_help("if they are two people, tell them apart in a column `id`")
                );
            }
        }

        Ok(Self {
            sheet,
            columns,
            members,
        })
    }

    /// The rows of its people, without headings and totals.
    pub(super) fn member_rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.members
            .iter()
            .map(|member| &self.sheet.rows[member.row])
    }

    /// All names and ids by which a file could be named after somebody in it.
    pub fn names(&self) -> Vec<&str> {
        let names = self
            .members
            .iter()
            .flat_map(|member| member.public_ids.iter().chain([&member.name]));
        names.map(String::as_str).collect()
    }
}

impl Member {
    fn read(index: usize, row: &Row, columns: &Columns) -> Option<Self> {
        // Brightspace puts `#` before an id.
        let filled = |column: &usize| {
            Some(row.cell(*column).trim_start_matches('#')).filter(|cell| !cell.is_empty())
        };
        let mut own_id = columns.own_id.as_ref().and_then(filled);
        let mut anonymous_name = "";
        if columns.system == Some(CourseSystem::Moodle) {
            let identifier = moodle::identifier(own_id?)?;
            own_id = Some(identifier.number);
            anonymous_name = identifier.word;
        }

        let member = Self {
            row: index,
            name: columns
                .name
                .iter()
                .filter_map(filled)
                .collect::<Vec<_>>()
                .join(" "),
            own_id: own_id.map(String::from),
            public_ids: columns
                .public_ids
                .iter()
                .filter_map(filled)
                .map(String::from)
                .collect(),
            group: columns.group.as_ref().and_then(filled).map(String::from),
            anonymous_name: anonymous_name.into(),
        };

        let is_total = |cell: &String| TOTALS.contains(&plain(cell).trim_end_matches(':'));
        let is_somebody = match columns.system {
            // It has rows without an id, such as `Points Possible`.
            Some(CourseSystem::Canvas) => member.own_id.is_some() && !is_total(&member.name),
            _ => {
                let person = member.person();
                !person.name.is_empty() && !is_total(&person.name)
            }
        };
        is_somebody.then_some(member)
    }

    pub fn person(&self) -> Person {
        let id = self.own_id.as_ref().or(self.public_ids.first()).cloned();
        let name = if self.name.is_empty() {
            id.clone().unwrap_or_default()
        } else {
            self.name.clone()
        };
        Person { name, id }
    }
}
