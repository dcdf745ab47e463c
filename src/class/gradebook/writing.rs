//! A copy of the roster with the grades filled in. Only work that was judged gets one.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::grade_column::GradeColumn;
use super::matching::Matches;
use super::moodle;
use super::names::are_alike;
use super::roster::{Member, Roster};
use super::sheet::{Row, Sheet, number};
use crate::atomic::AtomicFile;
use crate::model::{ClassSummary, CourseSystem, Diagnostic, Person};
use crate::text::{counted, first_few};

/// The most people that a warning names.
const MAX_NAMED: usize = 10;

/// What a contestant earned in a whole run.
pub struct Mark {
    /// Nothing, if some of the work was not judged.
    pub total: Option<f64>,
    pub max_total: Option<f64>,
    /// For each problem, whether it is missing and no override gives it points.
    pub missing: Vec<bool>,
    /// They have files that are neither judged nor settled by an override.
    pub has_unexplained_work: bool,
}

/// What the user asks of a gradebook.
pub struct GradebookOptions<'a> {
    pub path: &'a Path,
    /// The heading of the column for the grades.
    pub column: Option<&'a str>,
    /// Those who handed in nothing get 0.
    pub zeroes_missing: bool,
}

/// A gradebook whose column has been found.
pub struct Gradebook {
    pub path: PathBuf,
    roster: Roster,
    matches: Matches,
    column: GradeColumn,
    zeroes_missing: bool,
    has_ownerless_files: bool,
}

/// Why a cell is left as it is.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Withheld {
    NotJudged,
    Locked,
    /// The cell holds this text, such as `EX`.
    Remark(String),
    NothingHandedIn,
    AlreadyGraded,
    /// Nothing was handed in, and the roster has this status.
    Status(String),
    /// A problem is missing, and a file has no owner.
    OwnerlessFile,
    /// A problem is missing, which somebody who is not in the roster has handed in.
    MayBe(Person),
}

impl Mark {
    fn is_empty(&self) -> bool {
        self.missing.iter().all(|is_missing| *is_missing)
    }
}

impl Gradebook {
    pub fn new(
        options: &GradebookOptions,
        roster: Roster,
        matches: Matches,
        class: ClassSummary,
        problems: &[&str],
    ) -> Result<Self, Diagnostic> {
        if class.lacks_problems {
            let error = Diagnostic::new(
                options.path,
                "cannot be written, as a problem could not be read",
            );
            return Err(error.with_help("fix that problem, or name only the others"));
        }
        let column = GradeColumn::find(&roster, options.column, problems)?;

        if options.zeroes_missing {
            if class.has_ownerless_files {
                return Err(no_zeros("a file has no owner"));
            }
            if let Some(person) = matches.unmatched.first() {
                return Err(no_zeros(&format!("`{person}` is not found in the roster")));
            }
            if class.has_groups || matches.has_groups {
                return Err(no_zeros("work is a group's, and may be theirs too"));
            }
        }

        Ok(Self {
            path: options.path.into(),
            roster,
            matches,
            column,
            zeroes_missing: options.zeroes_missing,
            has_ownerless_files: class.has_ownerless_files,
        })
    }

    pub fn check_place(&self) -> Result<(), Diagnostic> {
        AtomicFile::create(&self.path)
            .map(drop)
            .map_err(|error| unwritable(&self.path, error))
    }

    /// Whether the file in its place starts as the roster does, and so is a gradebook of an earlier
    /// run.
    pub fn holds_an_earlier_one(&self) -> bool {
        let first_cell = |sheet: &Sheet| sheet.rows.first().map(|row| row.cell(0).to_owned());
        Sheet::read(&self.path)
            .is_ok_and(|sheet| first_cell(&sheet) == first_cell(&self.roster.sheet))
    }

    /// Writes the file to `path`. Warns of the cells that it leaves as they were, and of those that
    /// it changes.
    pub fn write(
        &self,
        marks: &HashMap<Person, Mark>,
        path: &Path,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let unexplained = marks.iter().filter(|(_, mark)| mark.has_unexplained_work);
        if self.zeroes_missing
            && let Some(person) = unexplained.map(|(person, _)| person).min()
        {
            return Err(no_zeros(&format!("the work of `{person}` is unexplained")));
        }

        let sheet = &self.roster.sheet;
        let members = self.roster.members.iter().zip(&self.matches.people);
        let with_work = members
            .clone()
            .filter(|(_, person)| !marks[person].is_empty());
        let states: HashSet<_> = with_work
            .map(|(member, _)| moodle::state(self.status(member)))
            .collect();

        let mut cells = BTreeMap::from_iter(self.column.new_heading(&self.roster));
        let mut withheld = BTreeMap::<_, Vec<_>>::new();
        let mut warnings = Vec::new();
        let mut replaced = 0;
        for (member, person) in members {
            let mark = &marks[person];
            let total = match self.total(member, mark, marks, &states) {
                Ok(total) => total,
                Err(reason) => {
                    withheld.entry(reason).or_default().push(member);
                    continue;
                }
            };

            let grade = self.grade(total, mark.max_total)?;
            let row = self.row(member);
            if number(row.cell(self.column.index)).is_some_and(|old| Some(old) != number(&grade)) {
                replaced += 1;
            }
            if let Some(doubt) = self.doubt(member, total, mark) {
                let message = format!("the grade of `{}` is {grade}, {doubt}", member.person());
                warnings.push(Diagnostic::new(path, message).at(Some(row.line)));
            }
            cells.insert(member.row, grade);
        }

        warnings.extend(
            withheld
                .iter()
                .map(|(reason, members)| reason.warning(members, path)),
        );
        if replaced > 0 {
            let count = counted(replaced, "grade");
            let message = format!(
                "changes {count} that the column `{}` had",
                self.column.title
            );
            let help = "check that this is the right column before you import it";
            warnings.push(Diagnostic::new(path, message).with_help(help));
        }

        let written = AtomicFile::create(path)
            .and_then(|file| file.write(true, |out| sheet.write(self.column.index, &cells, out)));
        written.map_err(|error| unwritable(path, error))?;
        Ok(warnings)
    }

    /// The total that goes into a member's cell. `states` are those of the people who handed in work.
    fn total(
        &self,
        member: &Member,
        mark: &Mark,
        marks: &HashMap<Person, Mark>,
        states: &HashSet<&str>,
    ) -> Result<f64, Withheld> {
        let total = mark.total.ok_or(Withheld::NotJudged)?;
        let row = self.row(member);
        if self.column.is_locked(row) {
            return Err(Withheld::Locked);
        }
        if let Some(remark) = self.column.remark(row) {
            return Err(Withheld::Remark(remark.into()));
        }

        if mark.is_empty() {
            let status = self.status(member);
            let is_submitted =
                status.starts_with("Submitted") || states.contains(moodle::state(status));
            if !status.is_empty() && (is_submitted || moodle::is_open(status)) {
                return Err(Withheld::Status(status.into()));
            }
            if !self.zeroes_missing {
                return Err(Withheld::NothingHandedIn);
            }
            if number(row.cell(self.column.index)).is_some() {
                return Err(Withheld::AlreadyGraded);
            }
        } else if mark.missing.contains(&true) {
            if self.has_ownerless_files {
                return Err(Withheld::OwnerlessFile);
            }
            let may_be = |stranger: &&Person| {
                completes(&marks[stranger], mark) && may_be_called(stranger, member)
            };
            if let Some(stranger) = self.matches.strangers.iter().find(may_be) {
                return Err(Withheld::MayBe(stranger.clone()));
            }
        }
        Ok(total)
    }

    /// What the teacher should know of a grade that is written.
    fn doubt(&self, member: &Member, total: f64, mark: &Mark) -> Option<String> {
        let status = self.status(member);
        if total < 0.0 || mark.max_total.is_some_and(|most| total > most) {
            Some("which is out of range".into())
        } else if moodle::is_open(status) {
            Some(format!("and their status is `{status}`"))
        } else {
            None
        }
    }

    fn row(&self, member: &Member) -> &Row {
        &self.roster.sheet.rows[member.row]
    }

    /// What Moodle's worksheet says of a member's submission.
    fn status(&self, member: &Member) -> &str {
        let columns = &self.roster.columns;
        match columns.headings.find(&moodle::STATUSES) {
            Some(column) if columns.system == Some(CourseSystem::Moodle) => {
                self.row(member).cell(column)
            }
            _ => "",
        }
    }

    /// A total as the cell's text, scaled to the column's maximum.
    fn grade(&self, total: f64, max_total: Option<f64>) -> Result<String, Diagnostic> {
        let grade = match (self.column.most, max_total.filter(|most| *most > 0.0)) {
            (Some(most), Some(max_total)) => total / max_total * most,
            (None, Some(_)) => total,
            (_, None) => {
                let error = Diagnostic::new(
                    &self.path,
                    "is not written, as this run has no highest total",
                );
                return Err(
                    error.with_help("judge all tests, of problems whose scores have a bound")
                );
            }
        };

        // Adding zero turns -0 into 0.
        let text = ((grade * 100.0).round() / 100.0 + 0.0).to_string();
        // Moodle takes a point in every language, and a comma only in some.
        let has_decimal_comma = self.roster.sheet.delimiter == b';'
            && self.roster.columns.system != Some(CourseSystem::Moodle);
        Ok(if has_decimal_comma {
            text.replace('.', ",")
        } else {
            text
        })
    }
}

impl Withheld {
    fn warning(&self, members: &[&Member], path: &Path) -> Diagnostic {
        let reason = match self {
            Self::NotJudged => "some of the work was not judged".into(),
            Self::Locked => "the grade is locked".into(),
            Self::Remark(remark) => format!("the cell says `{remark}`"),
            Self::NothingHandedIn => "nothing was handed in".into(),
            Self::AlreadyGraded => "there is a grade, and nothing was handed in".into(),
            Self::Status(status) => {
                format!("the download has no work, and the status is `{status}`")
            }
            Self::OwnerlessFile => "a problem is missing, and a file has no owner".into(),
            Self::MayBe(stranger) => format!("the rest of the work may be that of `{stranger}`"),
        };

        let names: Vec<_> = members
            .iter()
            .map(|member| format!("`{}`", member.person()))
            .collect();
        let names = first_few(&names, MAX_NAMED);

        let count = counted(members.len(), "cell");
        let warning = Diagnostic::new(
            path,
            format!("leaves {count} unchanged, as {reason}: {names}"),
        );
        match self {
            Self::NothingHandedIn => warning.with_help("`--missing zero` writes 0 there"),
            _ => warning,
        }
    }
}

/// Whether one mark has work only for problems that the other lacks.
fn completes(one: &Mark, other: &Mark) -> bool {
    let mut pairs = one.missing.iter().zip(&other.missing);
    pairs.all(|(one, other)| *one || *other)
}

/// Whether somebody who is not in the roster could be one of its people. A single word may be
/// anybody's login.
fn may_be_called(stranger: &Person, member: &Member) -> bool {
    !stranger.name.contains(' ')
        || !member.name.contains(' ')
        || are_alike(&stranger.name, &member.name)
}

fn no_zeros(reason: &str) -> Diagnostic {
    Diagnostic::general(format!("`--missing zero` is refused, as {reason}"))
        .with_help("settle that first, or leave the option out")
}

fn unwritable(path: &Path, error: std::io::Error) -> Diagnostic {
    Diagnostic::new(
        path,
        format!("cannot write the gradebook: {}", error.kind()),
    )
}
