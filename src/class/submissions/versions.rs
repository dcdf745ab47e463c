//! Attempts that show only in names: `sub_002/`, `hw1 (1).py`, `hw1-1.py` beside `hw1.py`, and
//! dates.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::names::ProblemNames;
use super::part::Order;
use super::upload::HandedFile;

/// The patterns, in the order in which they are tried. A date needs separators or a time, or it may
/// be a student's number.
static PATTERNS: LazyLock<[(Suffix, Regex); 6]> = LazyLock::new(|| {
    let month = "(?:0[1-9]|1[0-2])";
    let day = r"[0-3]\d";
    let dashed = format!(
        r"^(?<base>.*?)[ _-]*(?<number>20\d\d[-_.]{month}[-_.]{day}(?:[ T_-]\d\d(?:[-_.:h]?\d\d){{1,2}})?)$"
    );
    let compact =
        format!(r"^(?<base>.*?)[ _-]*(?<number>20\d\d{month}{day}[T_-]\d{{4}}(?:\d\d)?)$");
    [
        (Suffix::Date, &dashed[..]),
        (Suffix::Date, &compact),
        (
            Suffix::Counter,
            r"(?i)^(?<base>(?:.*[ _-])?(?:sub|submission|attempt|try|version|v))[ _#-]*(?<number>\d{1,4})$",
        ),
        (Suffix::Counter, r"^(?<base>)(?<number>0\d\d)$"),
(Suffix::Copy, r"^(?<base>.+?) ?\((?<number>\d{1,3})\)$"),
        (Suffix::Dash, r"^(?<base>.+)-(?<number>\d{1,2})$"),
    ]
    .map(|(suffix, pattern)| (suffix, Regex::new(pattern).expect("the pattern is tested")))
});

/// The end of a title that tells one version from another.
#[derive(Clone, Copy, PartialEq)]
pub enum Suffix {
    Date,
    /// As in `attempt 2` or `002`. It counts only for folders: `sum_v1.py` is not known to be older
    /// than `sum_final.py`.
    Counter,
    /// As in `hw1 (1)`, which a browser or a course system saves after `hw1`.
    Copy,
    /// As in `hw1-1`. It counts only beside `hw1`, as it may number the parts of a task.
    Dash,
}

/// A title that is taken apart.
pub struct Version<'a> {
    pub base: &'a str,
    pub suffix: Suffix,
    pub order: Order,
}

impl<'a> Version<'a> {
    pub fn of(title: &'a str) -> Option<Self> {
        let (suffix, found) = PATTERNS
            .iter()
            .find_map(|(suffix, pattern)| Some((*suffix, pattern.captures(title)?)))?;
        let digits = found["number"].replace(|character: char| !character.is_ascii_digit(), "");
        let order = if suffix == Suffix::Date {
            Order::NamedDate(format!("{digits:0<14}").parse().ok()?)
        } else {
            Order::Number(digits.parse().ok()?)
        };
        Some(Self {
            base: found.name("base")?.as_str(),
            suffix,
            order,
        })
    }
}

/// Some files, with the title that tells them from other versions.
pub type Labelled<'a, 'b> = (String, Vec<&'a HandedFile<'b>>);

/// The attempts among some files, the oldest first. Each has the newest version, up to its own, of
/// every file.
pub fn split<'a, 'b>(
    files: &[&'a HandedFile<'b>],
    problems: &ProblemNames,
) -> Vec<Labelled<'a, 'b>> {
    let mut attempts = Vec::new();
    for (outer, files) in split_at_level(files, true, problems) {
        for (inner, files) in split_at_level(&files, false, problems) {
            attempts.push((join_labels(&outer, &inner), files));
        }
    }
    attempts
}

/// Two labels as a path. Either may be empty.
pub fn join_labels(outer: &str, inner: &str) -> String {
    if outer.is_empty() || inner.is_empty() {
        format!("{outer}{inner}")
    } else {
        format!("{outer}/{inner}")
    }
}

/// Splits by the titles of folders, or else by those of files.
fn split_at_level<'a, 'b>(
    files: &[&'a HandedFile<'b>],
    by_folders: bool,
    problems: &ProblemNames,
) -> Vec<Labelled<'a, 'b>> {
    let levels = |file: &HandedFile| {
        if by_folders {
            0..file.titles.len() - 1
        } else {
            file.titles.len() - 1..file.titles.len()
        }
    };
    let series = |file: &HandedFile, level: usize, base: &str| {
        let extension = if by_folders {
            None
        } else {
            file.path.extension()
        };
        let extension = extension.unwrap_or_default().to_string_lossy();
        format!("{}/{base}.{extension}", file.titles[..level].join("/")).to_lowercase()
    };

    let present: HashSet<_> = files
        .iter()
        .flat_map(|file| levels(file).map(|level| series(file, level, &file.titles[level])))
        .collect();
    let version = |file: &'a HandedFile<'b>, level: usize| {
        let title = &file.titles[level];
        let version = Version::of(title)?;
        if problems.find(title).is_some() {
            return None;
        }

        let counts = match version.suffix {
            Suffix::Counter => by_folders,
            Suffix::Dash => present.contains(&series(file, level, version.base)),
            Suffix::Date | Suffix::Copy => true,
        };
        counts.then(|| (series(file, level, version.base), version))
    };
    let versions: Vec<_> = files
        .iter()
        .map(|file| levels(file).find_map(|level| Some((level, version(file, level)?))))
        .collect();

    // A plain title is older than its copies. Beside dated ones it could as well be the newest.
    let copied: HashSet<_> = versions
        .iter()
        .flatten()
        .filter(|(_, (_, version))| matches!(version.suffix, Suffix::Copy | Suffix::Dash))
        .map(|(_, (series, _))| series)
        .collect();

    let mut shared = Vec::new();
    let mut by_order = BTreeMap::<Order, (String, HashMap<String, Vec<&HandedFile>>)>::new();
    for (&file, version) in files.iter().zip(&versions) {
        let original = || {
            let mut own = levels(file).map(|level| {
                (
                    level,
                    series(file, level, &file.titles[level]),
                    Order::Unknown,
                )
            });
            own.find(|(_, series, _)| copied.contains(series))
        };
        let numbered = version
            .as_ref()
            .map(|(level, (series, version))| (*level, series.clone(), version.order));
        match numbered.or_else(original) {
            Some((level, series, order)) => {
                let label = if by_folders {
                    &file.titles[level]
                } else {
                    &file.file_name
                };
                let (_, members) = by_order
                    .entry(order)
                    .or_insert_with(|| (label.clone(), HashMap::new()));
                members.entry(series).or_default().push(file);
            }
            None => shared.push(file),
        }
    }
    if by_order.is_empty() {
        return vec![(String::new(), shared)];
    }

    let mut newest = BTreeMap::new();
    let mut attempts = Vec::new();
    for (label, members) in by_order.into_values() {
        newest.extend(members);
        let files = shared.iter().chain(newest.values().flatten()).copied();
        attempts.push((label, files.collect()));
    }
    attempts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_dates_in_names_are_in_order() {
        let oldest_first = [
            "hw1 (2)",
            "hw1-10",
            "attempt 11",
            "hw1 2026-09-30",
            "hw1_2026.09.31",
            "hw1-2026_10_01",
            "hw1 2026-10-01 09h15",
            "hw1_20261001_0916",
            "hw1 2026-10-01T09:16:30",
            "hw1_20261001T211500",
            "hw1 2026-10-01_24-00",
            "2026-10-02",
        ];

        let mut previous = Order::Unknown;
        for title in oldest_first {
            let order = Version::of(title).expect(title).order;
            assert!(previous < order, "{title}");
            previous = order;
        }
    }
}
