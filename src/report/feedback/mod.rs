//! A page for each contestant, in a folder or a zip.

mod archive;
mod names;
mod page;
mod secrecy;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::OutputFolder;
use super::destination::{check_free, check_writable, replace};
use crate::model::{CourseSystem, Diagnostic, Person, Run};
use crate::text::{first_few, has_extension};
use names::file_names;
use page::Page;

const LEDGER: &str = ".accolade-feedback";
const PROBLEMS_NAMED: usize = 5;

/// The folder or zip for the contestants' pages, and whether those may show the tests.
pub struct Feedback {
    pub path: PathBuf,
    pub is_zip: bool,
    reveals_tests: bool,
    /// The names of the pages that are to come.
    file_names: Vec<String>,
}

impl Feedback {
    pub fn new<'a>(
        path: &Path,
        reveals_tests: bool,
        people: impl IntoIterator<Item = &'a Person>,
    ) -> Self {
        let is_zip = has_extension(path, &["zip"]) && !path.is_dir();
        let people: BTreeSet<_> = people.into_iter().collect();
        Self {
            path: path.into(),
            is_zip,
            reveals_tests,
            file_names: file_names(people.iter().copied()),
        }
    }

    /// The pages that it is going to write into its folder.
    pub fn page_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.file_names.iter().map(|name| self.path.join(name))
    }

    /// Whether the file in its place is a zip of feedback that nobody has changed.
    pub fn holds_an_earlier_zip(&self) -> bool {
        archive::is_sealed(&self.path)
    }

    /// Checks that the folder or zip can be written, and that nothing but earlier feedback would be
    /// replaced.
    pub fn check_place(&self) -> Result<(), Diagnostic> {
        if self.is_zip {
            let why = "accolade did not write it, or it was changed since";
            return check_free(&self.path, self.holds_an_earlier_zip(), why);
        }

        check_writable(&self.path.join(LEDGER)).map_err(|error| Diagnostic {
            path: Some(self.path.clone()),
            ..error
        })?;
        let folder = OutputFolder::open(&self.path, LEDGER)?;
        self.file_names
            .iter()
            .try_for_each(|name| folder.check_free(Path::new(name)))
    }

    /// Warns of the problems whose pages show nothing of any test.
    pub fn warning_of_no_samples(&self, run: &Run) -> Option<Diagnostic> {
        let judged: BTreeSet<_> = run.results.iter().map(|result| &result.problem).collect();
        let problems = run.problems.iter().filter(|it| judged.contains(&it.name));
        let blank = problems.filter(|problem| problem.samples.is_empty());
        let names: Vec<_> = blank.map(|problem| &problem.name).collect();
        if self.reveals_tests || names.is_empty() {
            return None;
        }

        let message = format!(
            "shows no input or output for {}, as no test there is a sample",
            first_few(&names, PROBLEMS_NAMED)
        );
        let help = "name a test like sample1.in, or show all tests with --reveal-tests";
        Some(Diagnostic::new(&self.path, message).with_help(help))
    }

    /// Writes the pages to `path`, which is its own or one beside that. Returns their number.
    pub fn write(&self, run: &Run, path: &Path) -> Result<usize, Diagnostic> {
        let pages = self.pages(run);
        if self.is_zip {
            let is_for_moodle = run
                .class
                .is_some_and(|class| class.system == Some(CourseSystem::Moodle));
            replace(path, |out| archive::write(&pages, is_for_moodle, out))?;
        } else {
            write_folder(&pages, OutputFolder::open(path, LEDGER)?)?;
        }
        Ok(pages.len())
    }

    fn pages(&self, run: &Run) -> Vec<Page> {
        let runs = secrecy::own_runs(run, self.reveals_tests);
        let names = file_names(runs.keys());

        let page = |((person, run), file_name)| Page {
            person,
            file_name,
            run,
        };
        runs.into_iter().zip(names).map(page).collect()
    }
}

/// Writes the pages, and removes those of earlier runs that none of them replaces.
fn write_folder(pages: &[Page], mut folder: OutputFolder) -> Result<(), Diagnostic> {
    let current: BTreeSet<_> = pages
        .iter()
        .map(|page| Path::new(&page.file_name))
        .collect();
    // First, since an old name may be a new one in another letter case.
    for name in folder.names() {
        if !current.contains(name.as_path()) {
            folder.remove(&name)?;
        }
    }

    for page in pages {
        folder.write(Path::new(&page.file_name), |out| page.write(out))?;
    }
    folder.close()
}
