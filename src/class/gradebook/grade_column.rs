//! The column of a roster that takes the grades, and the most that it takes.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::columns::plain;
use super::moodle;
use super::roster::Roster;
use super::sheet::{Row, number};
use crate::model::{CourseSystem, Diagnostic};
use crate::text::shortened;

static CANVAS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?<title>.+) \(\d+\)$"));
static BLACKBOARD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^(?<title>.+?) ?\[Total Pts: (?:up to )?(?<most>[\d.,]+) *(?<display>[^\]]*)")
});
static BRIGHTSPACE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^(?<title>.+) Points Grade(?:.*MaxPoints: ?(?<most>[\d.,]*\d))?")
});

/// The most characters of headings that a message lists.
const MAX_LIST_WIDTH: usize = 160;
/// How Blackboard may show a column in place of its points. An upload is read in the same way.
const OTHER_DISPLAYS: [&str; 4] = ["letter", "text", "percentage", "complete/incomplete"];
/// What any column may hold for somebody who is excused.
const EXCUSED: [&str; 3] = ["ex", "excused", "exempt"];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is tested")
}

/// A maximum that may have its thousands grouped, so that `1,000` is a thousand. Only Moodle writes
/// three decimals, and it groups nothing.
fn grouped_maximum(cell: &str) -> Option<f64> {
    match cell.split_once(',') {
        Some((first, rest)) if rest.len() == 3 => number(&[first, rest].concat()),
        _ => number(cell),
    }
}

#[derive(Default)]
pub struct GradeColumn {
    /// One past the last column, if the roster has none for grades.
    pub index: usize,
    pub title: String,
    /// The grade for full marks. Without it, points are written as they are.
    pub most: Option<f64>,
    /// What its heading says that it holds, if that is not points.
    other_display: Option<String>,
    /// A text in it, such as `Needs Grading`, stands for a grade that is still to be given.
    has_placeholders: bool,
    /// The column that says whether a grade can be changed.
    changeable: Option<usize>,
}

impl GradeColumn {
    /// The column that is `asked` for, or else the only one, or the one that is named after the
    /// only problem.
    pub fn find(
        roster: &Roster,
        asked: Option<&str>,
        problems: &[&str],
    ) -> Result<Self, Diagnostic> {
        let header = &roster.sheet.rows[roster.columns.header.unwrap_or(0)];
        let headings = &roster.columns.headings.0;
        let is_asked = |index: usize| asked.is_some_and(|asked| plain(asked) == headings[index]);
        let mut columns: Vec<_> = (0..headings.len())
            .filter_map(|index| Self::at(roster, header, index, is_asked(index)))
            .collect();
        let titles: Vec<_> = columns
            .iter()
            .map(|column| format!("`{}`", header.cell(column.index)))
            .collect();

        match (asked, problems) {
            (Some(asked), _) => columns
                .retain(|column| is_asked(column.index) || plain(&column.title) == plain(asked)),
            (None, [problem]) if columns.len() > 1 => {
                columns.retain(|column| plain(&column.title) == plain(problem))
            }
            _ => {}
        }

        let system = roster.columns.system;
        let is_plain = matches!(system, None | Some(CourseSystem::Classroom));
        let error = |message: String| roster.sheet.error(header, message);
        let column = if columns.len() == 1 || (is_plain && !columns.is_empty()) {
            columns.swap_remove(0)
        } else if is_plain {
            Self::new(roster.sheet.width(), asked.unwrap_or("points"), None)
        } else if titles.is_empty() {
            let help = "export it with the assignment's column, or name that with --column";
            return Err(error("has no recognised column for grades".into()).with_help(help));
        } else {
            let titles = shortened(titles.join(", ").as_bytes(), MAX_LIST_WIDTH);
            let help = format!("name one with --column: {titles}");
            return Err(error("it is unclear which column takes the grades".into()).with_help(help));
        };

        if let Some(held) = column.other_content(roster) {
            let message = format!(
                "the column `{}` does not take points: it holds `{held}`",
                column.title
            );
            return Err(
                error(message).with_help("have it show points, or name another with --column")
            );
        }
        let may_lack_maximum = is_plain || system == Some(CourseSystem::Brightspace);
        if column.most.map_or(!may_lack_maximum, |most| most <= 0.0) {
            let message = format!("does not say how many points `{}` is worth", column.title);
            let help = "give the assignment a maximum in points, and export the sheet again";
            return Err(error(message).with_help(help));
        }
        Ok(column)
    }

    fn new(index: usize, title: &str, most: Option<f64>) -> Self {
        Self {
            index,
            title: title.into(),
            most,
            ..Self::default()
        }
    }

    /// The column at an index, if it is one for grades. One that `is_asked` for need not have a
    /// usual heading.
    fn at(roster: &Roster, header: &Row, index: usize, is_asked: bool) -> Option<Self> {
        let heading = header.cell(index);
        let is_called = |names: &[&str]| is_asked || names.contains(&plain(heading).as_str());

        match roster.columns.system {
            Some(CourseSystem::Moodle) => {
                is_called(&moodle::GRADES).then(|| Self::of_moodle(roster, index, heading))
            }
            Some(CourseSystem::Canvas) => {
                let title = &CANVAS.captures(heading)?["title"];
                let most = points_possible(roster).and_then(|row| grouped_maximum(row.cell(index)));
                Some(Self::new(index, title, most))
            }
            Some(CourseSystem::Blackboard) => {
                let found = BLACKBOARD.captures(heading)?;
                let mut column = Self::new(index, &found["title"], grouped_maximum(&found["most"]));
                column.has_placeholders = true;
                if OTHER_DISPLAYS.contains(&found["display"].to_lowercase().as_str()) {
                    column.other_display = Some(found["display"].into());
                }
                (is_asked || !column.is_calculated()).then_some(column)
            }
            Some(CourseSystem::Brightspace) => {
                let found = BRIGHTSPACE.captures(heading)?;
                let most = found
                    .name("most")
                    .and_then(|most| grouped_maximum(most.as_str()));
                Some(Self::new(index, &found["title"], most))
            }
            _ => is_called(&["points", "grade", "score"]).then(|| Self::new(index, heading, None)),
        }
    }

    /// In an unknown language, the maximum and whether the grade can be changed follow the grade.
    fn of_moodle(roster: &Roster, index: usize, heading: &str) -> Self {
        let headings = &roster.columns.headings;
        let maximums = headings.find(&moodle::MAXIMUMS).unwrap_or(index + 1);
        let rows = roster.member_rows();
        let cells: Vec<_> = rows.map(|row| number(row.cell(maximums))).collect();
        let is_one_number = cells.iter().all(|cell| *cell == cells[0]);

        Self {
            changeable: Some(headings.find(&moodle::CHANGEABLES).unwrap_or(maximums + 1)),
            ..Self::new(index, heading, if is_one_number { cells[0] } else { None })
        }
    }

    /// Whether it is one of the totals that Blackboard gives every course.
    fn is_calculated(&self) -> bool {
        ["total", "weightedtotal", "overallgrade"].contains(&plain(&self.title).as_str())
    }

    /// A sign that it is for something other than points: its heading, or that it holds grades such
    /// as `A-` and no number.
    fn other_content<'a>(&'a self, roster: &'a Roster) -> Option<&'a str> {
        let rows = roster.member_rows();
        let has_numbers = rows
            .clone()
            .any(|row| number(row.cell(self.index)).is_some());
        let mut texts = rows.filter_map(|row| self.remark(row));
        let text = texts.find(|text| !has_numbers && !EXCUSED.contains(&plain(text).as_str()));
        self.other_display.as_deref().or(text)
    }

    /// The text that somebody has put in the place of a row's grade.
    pub fn remark<'a>(&self, row: &'a Row) -> Option<&'a str> {
        let cell = row.cell(self.index);
        let is_excused = EXCUSED.contains(&plain(cell).as_str());
        let is_text = !plain(cell).is_empty() && number(cell).is_none();
        (is_excused || (is_text && !self.has_placeholders)).then_some(cell)
    }

    pub fn is_locked(&self, row: &Row) -> bool {
        self.changeable
            .is_some_and(|column| moodle::NO.contains(&plain(row.cell(column)).as_str()))
    }

    /// The index of the headings' row and the heading to write there, if the column is new.
    pub fn new_heading(&self, roster: &Roster) -> Option<(usize, String)> {
        let header = roster.columns.header?;
        (self.index >= roster.columns.headings.0.len()).then(|| (header, self.title.clone()))
    }
}

/// Canvas's row of maximums. In another language than English, it is the last before the people.
fn points_possible(roster: &Roster) -> Option<&Row> {
    let people: HashSet<_> = roster.members.iter().map(|member| member.row).collect();
    let below_header = roster
        .sheet
        .rows
        .iter()
        .enumerate()
        .skip(roster.columns.header? + 1);
    let above_people = below_header.take_while(|(index, _)| !people.contains(index));

    let named = roster
        .sheet
        .rows
        .iter()
        .find(|row| row.is_points_possible());
    named.or(above_people.last().map(|(_, row)| row))
}
