//! Reads what contestants handed in. Work is never dropped on a guess: what is unclear is kept,
//! with the reason.
//!
//! `tree` lists the files. `layout` and the `systems` say whose each is, and `upload` gives them
//! their original names. `attempts` then finds each person's possible programs from that person's
//! files alone, and `choice` picks one. `inventory` lists every file, so that none is lost.

mod attempts;
mod candidates;
mod data_files;
mod dates;
mod file_set;
mod fit;
mod handout;
mod inventory;
mod kinds;
mod layout;
mod linking;
mod litter;
mod makefile;
mod names;
mod outputs;
mod part;
mod people;
mod staging;
mod systems;
mod tree;
mod unzip;
mod upload;
mod versions;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

pub use attempts::is_called;
pub use handout::Handout;
pub use kinds::may_show_a_program;
pub use names::{Named, ProblemNames};

use crate::language::Languages;
use crate::model::{
    ClassSummary, Contestant, CourseSystem, Diagnostic, HandedIn, Nature, Package, Person, Source,
};
use fit::Target;
use layout::Layout;
use part::{Form, Part};
use staging::Staging;
use systems::Context;
use upload::{Upload, Uploader};

/// Submissions whose owners are known, and whose programs are yet to be found.
pub struct Download<'a> {
    path: PathBuf,
    problems: &'a [&'a Package],
    languages: &'a Languages,
    pub names: ProblemNames,
    uploads: BTreeMap<Person, Vec<Upload<'a>>>,
    pub summary: ClassSummary,
    pub warnings: Vec<Diagnostic>,
    ownerless: Vec<HandedIn>,
    staging: Staging,
}

/// All contestants and their attempts.
pub struct Class {
    /// The folder or zip, as the user gave it.
    pub path: PathBuf,
    pub contestants: Vec<Contestant>,
    /// The files that are no contestant's.
    pub ownerless: Vec<HandedIn>,
    pub summary: ClassSummary,
    staging: Staging,
}

impl<'a> Download<'a> {
    /// Reads a folder or zip. `known` are the names of people who are expected in it.
    pub fn read(
        path: &Path,
        problems: &'a [&'a Package],
        languages: &'a Languages,
        known: &[&str],
    ) -> Result<Self, Diagnostic> {
        let mut staging = Staging::new()?;
        let mut warnings = Vec::new();
        let roots: Vec<_> = problems
            .iter()
            .filter_map(|problem| problem.root.canonicalize().ok())
            .collect();
        let root = tree::read(path, &roots, &mut staging, &mut warnings)?;

        let mut names = ProblemNames::new(problems);
        names.add_labels(&root.path);
        if let [only] = &root.children[..] {
            names.add_labels(&only.path);
        }

        let context = Context {
            top: path,
            problems: &names,
        };
        let mut layout = Layout::new(context, languages, problems.len());
        layout.read(&root, known)?;
        let system = layout.system();
        let ownerless = inventory::of_nobody(&root, &layout.reading.parts, &layout.notes);

        let mut reading = layout.reading;
        if system == Some(CourseSystem::Moodle) {
            check_one_assignment(&reading.parts, path)?;
        }
        warnings.append(&mut reading.warnings);

        let usual = ClassSummary::default();
        let summary = ClassSummary {
            system,
            penalty_minutes: reading.penalty_minutes.unwrap_or(usual.penalty_minutes),
            penalised: reading.penalised,
            has_ownerless_files: ownerless.iter().any(may_be_work),
            has_groups: has_groups(&reading.parts),
            ..usual
        };

        let mut uploads: BTreeMap<_, _> = reading
            .people
            .into_iter()
            .map(|person| (person, Vec::new()))
            .collect();
        let mut uploader = Uploader::new(languages, &mut staging);
        for (person, parts) in people::group(reading.parts, &mut warnings) {
            let has_attempts = parts.iter().any(|part| part.order != parts[0].order);
            let own = parts.iter().map(|part| uploader.upload(part, has_attempts));
            uploads.insert(person, own.collect::<Result<_, _>>()?);
        }

        Ok(Self {
            path: path.into(),
            problems,
            languages,
            names,
            uploads,
            summary,
            warnings,
            ownerless,
            staging,
        })
    }

    /// An error for each file that may be work, and has no owner.
    pub fn errors(&self) -> Vec<Diagnostic> {
        let error = |file: &HandedIn| {
            Diagnostic::new(&self.path.join(&file.name), &file.nature)
                .with_help("name it after its owner and its problem, or take it out")
        };
        self.ownerless
            .iter()
            .filter(|file| may_be_work(file))
            .map(error)
            .collect()
    }

    pub fn people(&self) -> Vec<Person> {
        self.uploads.keys().cloned().collect()
    }

    /// Finds everybody's attempts. `chosen_file` gives the file that is to be judged for a person
    /// and a problem.
    pub fn into_class<'b>(
        self,
        chosen_file: impl Fn(&Person, &Package) -> Option<&'b str>,
    ) -> Result<Class, Diagnostic> {
        let mut contestants = Vec::new();
        let output_names: Vec<_> = self
            .problems
            .iter()
            .map(|problem| problem.is_output_only.then(|| problem.output_names()))
            .collect();
        let is_only_one_with_outputs = output_names.iter().flatten().count() == 1;

        for (person, uploads) in &self.uploads {
            let mut by_problem = HashMap::<_, Vec<_>>::new();
            for (position, upload) in uploads.iter().enumerate() {
                by_problem.entry(upload.problem).or_default().push(position);
            }
            let for_any = by_problem.remove(&None).unwrap_or_default();
            let deliveries = |own: &[usize]| {
                let mut positions = [&for_any, own].concat();
                positions.sort_unstable();
                let uploads: Vec<_> = positions
                    .iter()
                    .map(|&position| &uploads[position])
                    .collect();
                file_set::deliveries(&uploads, &self.names)
            };
            let usual = deliveries(&[]);

            let attempts = self.problems.iter().enumerate().map(|(index, &problem)| {
                let target = Target {
                    index,
                    problem,
                    names: &self.names,
                    output_names: output_names[index].as_ref(),
                    is_only: self.problems.len() == 1,
                    is_only_one_with_outputs,
                };
                let own = by_problem.get(&Some(index)).map(|own| deliveries(own));
                attempts::find(
                    own.as_ref().unwrap_or(&usual),
                    &target,
                    chosen_file(person, problem),
                )
            });
            contestants.push(Contestant {
                person: person.clone(),
                attempts: attempts.collect(),
                files: inventory::of_person(uploads, &self.names, self.languages),
            });
        }
        contestants.sort_by(|left, right| left.person.alphabetical_order(&right.person));

        if contestants
            .iter()
            .flat_map(|contestant| &contestant.attempts)
            .all(Vec::is_empty)
        {
            let problem = &self.problems[0].name;
            let layouts =
                format!("name each like CONTESTANT/{problem}.py or {problem}/CONTESTANT.py");
            return Err(
                Diagnostic::new(&self.path, "holds no submission that matches a problem")
                    .with_help(layouts),
            );
        }

        Ok(Class {
            path: self.path,
            contestants,
            ownerless: self.ownerless,
            summary: self.summary,
            staging: self.staging,
        })
    }
}

/// The problems that a download itself names. Only a contest package does.
pub fn stated_problems(path: &Path) -> Result<Vec<String>, Diagnostic> {
    let mut staging = Staging::new()?;
    let root = tree::read(path, &[], &mut staging, &mut Vec::new())?;
    let context = Context {
        top: path,
        problems: &ProblemNames::default(),
    };

    let mut folder = &root;
    while let [only] = &folder.children[..] {
        folder = only;
    }
    Ok(systems::problem_ids(folder, &context)?
        .into_iter()
        .collect())
}

/// Whether a file that has no owner is unexplained.
pub fn may_be_work(file: &HandedIn) -> bool {
    matches!(file.nature, Nature::Unusable(_))
}

/// Whether any files were handed in by several people.
fn has_groups(parts: &[Part]) -> bool {
    let mut seen = HashSet::new();
    let mut with_files = parts.iter().filter(|part| part.form != Form::Absent);
    with_files.any(|part| !seen.insert(&part.item.name))
}

/// Moodle gives a person another id in each assignment, so two downloads would give everybody two
/// rows.
fn check_one_assignment(parts: &[Part], top: &Path) -> Result<(), Diagnostic> {
    let problems: HashSet<_> = parts
        .iter()
        .filter(|part| part.person.id.is_some())
        .map(|part| part.problem)
        .collect();
    if problems.len() > 1 {
        let error = Diagnostic::new(
            top,
            "holds the downloads of several Moodle assignments, whose ids differ",
        );
        return Err(error.with_help("judge each download by itself"));
    }
    Ok(())
}

impl Class {
    /// The folder that holds what was unpacked.
    pub fn staging_folder(&self) -> &Path {
        self.staging.path()
    }

    /// The path by which the user can name a submission as a solution, unless it is in a zip or
    /// needs other sources.
    pub fn file_of(&self, source: &Source, languages: &Languages) -> Option<PathBuf> {
        let is_found_anyway = |path: &PathBuf| {
            path.parent() == source.path.parent() && languages.for_file(path).is_empty()
        };
        if source.entry.is_some()
            || source.data.is_some()
            || !source.companions.iter().all(is_found_anyway)
        {
            return None;
        }

        let top = self.path.canonicalize().ok()?;
        let relative = source.path.strip_prefix(top).ok()?;
        Some(self.path.join(relative))
    }
}
