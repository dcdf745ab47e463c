//! Reads what contestants handed in. Nothing is guessed: a file that fits nowhere is reported.

mod item;
mod names;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::model::{Diagnostic, Problem, Program, Solution, Source};
use crate::package::Archive;
use item::Item;
use names::{Named, ProblemNames};

/// The depth below a contestant's folder to which their work is looked for.
const MAX_DEPTH: usize = 6;

/// A contestant's submission for one problem, or the lack of one.
pub enum Work {
    Submitted(Box<Solution>),
    /// No submission. Holds the contestant's programs that match no problem, of which one may be meant.
    Missing(Vec<String>),
    /// A submission that cannot be judged, and the reason.
    Unclear(String),
}

pub struct Contestant {
    pub name: String,
    /// Their work on each problem, in the order of the problems.
    pub work: Vec<Work>,
}

/// All contestants and their submissions.
pub struct Class {
    /// The folder or zip, as the user gave it.
    pub path: PathBuf,
    pub contestants: Vec<Contestant>,
    pub warnings: Vec<Diagnostic>,
    /// The unpacked zips, which hold some of the files.
    archives: Vec<Archive>,
}

/// All that belongs to one contestant.
#[derive(Default)]
struct ContestantFiles {
    /// The possible submissions by the problem's index, each with the boundary of its files.
    candidates: HashMap<usize, Vec<(Item, PathBuf)>>,
    unmatched: Vec<String>,
    unreadable: Option<String>,
}

struct Reader<'a> {
    path: &'a Path,
    problems: ProblemNames,
    by_contestant: BTreeMap<String, ContestantFiles>,
    /// The first spelling met of each name that a file or project gives.
    spellings: HashMap<String, String>,
    warnings: Vec<Diagnostic>,
}

/// Reads a folder or zip of submissions, and matches each to a contestant and a problem.
pub fn read(path: &Path, problems: &[&Problem]) -> Result<Class, Diagnostic> {
    let mut archives = Vec::new();
    let mut top = item::read_tree(path, MAX_DEPTH, &mut archives)?;
    let roots: Vec<_> = problems.iter().filter_map(|problem| problem.root.canonicalize().ok()).collect();
    top.retain(|item| !roots.iter().any(|root| root.starts_with(&item.path)));
    let mut reader = Reader {
        path,
        problems: ProblemNames::new(problems),
        by_contestant: BTreeMap::new(),
        spellings: HashMap::new(),
        warnings: Vec::new(),
    };
    reader.sort_out(reader.unwrapped(&top), problems.len() == 1);

    let Reader { by_contestant, mut warnings, .. } = reader;
    let mut contestants = Vec::new();
    for (name, mut files) in by_contestant {
        let work = (0..problems.len()).map(|problem| files.work(&name, problem, path, &mut warnings)).collect();
        contestants.push(Contestant { name, work });
    }
    contestants.sort_by(|left, right| alphanumeric_sort::compare_str(names::key(&left.name), names::key(&right.name)));
    if contestants.iter().flat_map(|contestant| &contestant.work).all(|work| matches!(work, Work::Missing(_))) {
        let problem = &problems[0].name;
        let layouts = format!("name each like CONTESTANT/{problem}.py or {problem}/CONTESTANT.py");
        return Err(Diagnostic::new(path, "holds no submission that matches a problem").with_help(layouts));
    }
    Ok(Class { path: path.into(), contestants, warnings, archives })
}

impl Class {
    /// The solutions handed in for the problem at an index.
    pub fn submissions(&self, problem: usize) -> impl Iterator<Item = &Solution> {
        self.contestants.iter().filter_map(move |contestant| match &contestant.work[problem] {
            Work::Submitted(solution) => Some(&**solution),
            _ => None,
        })
    }

    /// Every place that holds somebody's work.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.archives.iter().map(|archive| archive.folder.clone()).chain([self.path.clone()])
    }

    /// The path at which the user finds a submission, unless it is in a zip.
    pub fn file_of(&self, solution: &Solution) -> Option<PathBuf> {
        let Program::Source(source) = &solution.program else { return None };
        Some(self.path.join(source.path.strip_prefix(self.path.canonicalize().ok()?).ok()?))
    }
}

impl Reader<'_> {
    /// The top items without the one folder that zipping a folder, or unzipping into one, puts around everything.
    fn unwrapped<'a>(&self, top: &'a [Item]) -> &'a [Item] {
        let [only] = top else { return top };
        let inside = only.children();
        let may_wrap = Archive::is_zip(self.path) || self.path.file_name() == only.path.file_name();
        let is_contestant = inside.iter().any(|item| !item.is_folder() && self.names_problem(item));
        if may_wrap && only.is_folder() && !self.names_problem(only) && !is_contestant { inside } else { top }
    }

    fn names_problem(&self, item: &Item) -> bool {
        self.problems.find(&item.title).is_some()
    }

    fn holds_work(&self, folder: &Item) -> bool {
        folder.children().iter().any(|item| self.names_problem(item) || self.holds_work(item))
    }

    fn sort_out(&mut self, top: &[Item], is_single_problem: bool) {
        let has_problem_folders = top.iter().any(|item| item.is_folder() && self.names_problem(item));
        let has_contestant_folders = top.iter().any(|item| !self.names_problem(item) && self.holds_work(item));
        for item in top {
            // A contestant may be called A, like a problem.
            let is_contestant = has_contestant_folders && self.holds_work(item);
            let named = if item.is_folder() && !is_contestant { self.problems.find(&item.title) } else { None };
            match named {
                Some(Named::Judged(problem)) => {
                    if let Some(why) = item.fault() {
                        self.warnings.push(item.warning(self.path, why));
                    }
                    for entry in item.children() {
                        self.add_named_after_contestant(entry, problem);
                    }
                }
                Some(Named::Other) => {}
                None if item.is_folder() && has_contestant_folders => self.add_contestant(item),
                None if is_single_problem && !has_problem_folders => self.add_named_after_contestant(item, 0),
                None if item.is_folder() && !has_problem_folders => self.add_contestant(item),
                None => self.warnings.push(item.warning(self.path, "matches no problem, so it is not judged")),
            }
        }
    }

    fn add_named_after_contestant(&mut self, item: &Item, problem: usize) {
        if item.is_companion() && !item.is_folder() && !item.is_executable() {
            return self.warnings.push(item.warning(self.path, "is not a source file, so it is not judged"));
        }
        let name = self.spellings.entry(names::key(&item.title)).or_insert_with(|| item.title.clone());
        self.by_contestant.entry(name.clone()).or_default().add(item, problem, &item.path);
    }

    fn add_contestant(&mut self, folder: &Item) {
        let files = self.by_contestant.entry(folder.title.clone()).or_default();
        let mut open = vec![(folder, &folder.path)];
        while let Some((parent, boundary)) = open.pop() {
            if let Some(why) = parent.fault() {
                files.unreadable = Some(format!("{} {why}", parent.name));
            }
            let boundary = if parent.is_zip { &parent.path } else { boundary };
            for item in parent.children() {
                match self.problems.find(&item.title) {
                    Some(Named::Judged(problem)) => files.add(item, problem, boundary),
                    Some(Named::Other) => {}
                    None if item.is_folder() => open.push((item, boundary)),
                    None => {
                        if !item.is_companion() {
                            files.unmatched.push(item.name.clone());
                        }
                        self.warnings.push(item.warning(self.path, "matches no problem, so it is not judged"));
                    }
                }
            }
        }
    }
}

impl ContestantFiles {
    fn add(&mut self, item: &Item, problem: usize, boundary: &Path) {
        if !item.is_empty_folder() {
            let boundary = if item.is_zip { &item.path } else { boundary };
            self.candidates.entry(problem).or_default().push((item.clone(), boundary.into()));
        }
    }

    fn work(&mut self, contestant: &str, problem: usize, top: &Path, warnings: &mut Vec<Diagnostic>) -> Work {
        let mut candidates = self.candidates.remove(&problem).unwrap_or_default();
        if candidates.iter().any(|(item, _)| !item.is_companion()) {
            let companions = candidates.extract_if(.., |(item, _)| item.is_companion());
            warnings.extend(companions.map(|(item, _)| item.warning(top, "is not a source file, so it is not judged")));
        }
        match &candidates[..] {
            [] => self.unreadable.clone().map_or_else(|| Work::Missing(self.unmatched.clone()), Work::Unclear),
            [(item, boundary)] => match item.fault() {
                Some(why) => Work::Unclear(format!("{} {why}", item.name)),
                None => Work::Submitted(Box::new(Solution {
                    contestant: Some(contestant.into()),
                    named: true,
                    ..Solution::new(item.name.clone(), program(item, boundary), None)
                })),
            },
            several => {
                let names: Vec<_> = several.iter().map(|(item, _)| item.name.as_str()).collect();
                Work::Unclear(format!("more than one submission ({}); keep one", names.join(", ")))
            }
        }
    }
}

fn program(item: &Item, boundary: &Path) -> Program {
    let mut source = Source::new(&item.path);
    source.boundary = Some(boundary.into());
    Program::Source(source)
}
