//! The one list of the files that a command reads and writes.
//!
//! It is checked before anything runs, so that no output destroys an input or another output. It
//! also says what programs must not see.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use crate::model::{Diagnostic, Package, Program};
use crate::package::{Archive, set_folder};
use crate::platform::IS_MACOS;

/// The most links that are followed in one path, as in Linux.
const MAX_LINKS: usize = 40;

/// What a file or folder is to a command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileRole {
    Problem,
    Solution,
    Submissions,
    Starter,
    Roster,
    Overrides,
    Baseline,
    SavedRun,
    Languages,
    /// What `--expose` and `-I` show to programs.
    Exposed,
    /// Anything else that programs must not see, such as an unpacked zip or a worker's credentials.
    Private,
    /// A report in the format of a baseline, which it may replace.
    JsonReport,
    Report,
    Gradebook,
    Feedback,
    KeptOutputs,
}

/// A file or folder that a command writes.
pub struct Output {
    pub role: FileRole,
    pub path: PathBuf,
    pub kind: OutputKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum OutputKind {
    /// A file that is replaced. `is_earlier_output` means that an earlier run wrote the existing
    /// file, for the same role.
    File { is_earlier_output: bool },
    /// A folder that gets files of ours beside any others.
    Folder,
    /// A file in such a folder, whose ledger decides if it may be replaced.
    InOutputFolder,
}

#[derive(Default)]
pub struct FileList {
    inputs: Vec<(FileRole, PathBuf)>,
    outputs: Vec<Output>,
}

/// What two paths have in common if they lead to one file.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Existing { device: u64, inode: u64 },
    New(PathBuf),
}

impl FileList {
    pub fn add_inputs(
        &mut self,
        role: FileRole,
        paths: impl IntoIterator<Item = impl Into<PathBuf>>,
    ) {
        for path in paths {
            let path = path.into();
            // A path may lead into a zip.
            let whole = Archive::containing(&path).map(PathBuf::from);
            self.inputs.push((role, whole.unwrap_or(path)));
        }
    }

    /// Adds the files that make up these programs, or that their command lines name.
    pub fn add_programs<'a>(&mut self, programs: impl IntoIterator<Item = &'a Program>) {
        for program in programs {
            self.add_inputs(FileRole::Solution, paths_of(program));
        }
    }

    pub fn add_output(&mut self, output: Output) {
        self.outputs.push(output);
    }

    pub fn add_report(&mut self, path: &Path, is_earlier_output: bool) {
        self.add_output(Output {
            role: FileRole::Report,
            path: path.into(),
            kind: OutputKind::File { is_earlier_output },
        });
    }

    /// Fails if an output would destroy an input, a file of one of `problems`, or another output.
    pub fn check(&self, problems: &[Package]) -> Result<(), Diagnostic> {
        let mut written = HashMap::new();
        for output in &self.outputs {
            if let Some(other) = written.insert(Identity::of(&output.path), output) {
                let message = format!("would be both {} and {}", other.role, output.role);
                return Err(
                    Diagnostic::new(&output.path, message).with_help("give each a name of its own")
                );
            }
        }

        for output in &self.outputs {
            let mut inputs = self.inputs.iter();
            if let Some((role, _)) = inputs.find(|(role, input)| output.destroys(*role, input)) {
                return Err(output.refusal(*role));
            }
            if output.replaces_a_users_file()
                && problems
                    .iter()
                    .any(|problem| output.destroys_part_of(problem))
            {
                return Err(output.refusal(FileRole::Problem));
            }
        }
        Ok(())
    }

    /// The files and folders that no program may see.
    pub fn private(&self) -> Vec<PathBuf> {
        let entries = self.entries().filter(|(role, _)| {
            !matches!(
                role,
                FileRole::Solution | FileRole::Languages | FileRole::Exposed
            )
        });
        entries.map(|(_, path)| path.clone()).collect()
    }

    /// The folders around the private files, where earlier reports, rosters and feedback are likely
    /// to be.
    pub fn course_folders(&self) -> Vec<PathBuf> {
        let working_folder = std::env::current_dir().unwrap_or_default();
        let mut folders = BTreeSet::from([std::env::temp_dir()]);
        for path in self.private().iter().map(|path| resolved(path)) {
            folders.extend(path.parent().map(PathBuf::from));
            folders.extend(set_folder(&path));

            // Each folder in a `share` belongs to one application, or to one course.
            let is_in_share = |folder: &Path| {
                folder
                    .parent()
                    .is_some_and(|parent| parent.ends_with("share"))
            };
            let wider = path
                .ancestors()
                .filter(|folder| *folder == working_folder || is_in_share(folder));
            folders.extend(wider.map(PathBuf::from));
        }
        folders.into_iter().collect()
    }

    fn entries(&self) -> impl Iterator<Item = (FileRole, &PathBuf)> {
        let inputs = self.inputs.iter().map(|(role, path)| (*role, path));
        let outputs = self
            .outputs
            .iter()
            .map(|output| (output.role, &output.path));
        inputs.chain(outputs)
    }
}

impl Output {
    /// Whether writing it would change an input that has this role.
    fn destroys(&self, role: FileRole, input: &Path) -> bool {
        let is_same = || Identity::of(&self.path) == Identity::of(input);
        let is_inside = || resolved(&self.path).starts_with(resolved(input));

        match (self.kind, role) {
            // A later run would take such a folder or zip for somebody's work.
            (kind, FileRole::Submissions)
                if kind == OutputKind::Folder || self.role == FileRole::Feedback =>
            {
                is_same() || is_inside()
            }
            (OutputKind::InOutputFolder, _) => is_same(),
            (OutputKind::Folder, _) => !input.is_dir() && is_same(),
            (OutputKind::File { .. }, FileRole::Baseline) if self.role == FileRole::JsonReport => {
                false
            }
            (OutputKind::File { .. }, _) => {
                is_same() || (self.replaces_a_users_file() && is_inside())
            }
        }
    }

    /// Whether it would replace a file that is not empty and that no earlier run wrote.
    fn replaces_a_users_file(&self) -> bool {
        let OutputKind::File { is_earlier_output } = self.kind else {
            return false;
        };
        let has_content = |found: std::fs::Metadata| found.is_file() && found.len() > 0;
        !is_earlier_output && self.path.metadata().is_ok_and(has_content)
    }

    /// A problem's tests and programs may be outside its folder, or be links that lead out of it.
    fn destroys_part_of(&self, problem: &Package) -> bool {
        let mut parts = vec![problem.root.clone()];
        for test in &problem.tests {
            parts.push(test.input.clone());
            parts.extend(test.answer.clone());
            parts.extend(test.expected.paths().cloned());
            parts.extend_from_slice(&test.files);
        }
        for program in problem.spec.task.programs() {
            parts.push(program.source.path.clone());
        }
        for solution in &problem.solutions {
            parts.extend(paths_of(&solution.program));
        }
        if let Some(suite) = &problem.overlay.suite {
            parts.push(suite.path.clone());
        }
        if let Some(driver) = &problem.overlay.driver {
            parts.push(driver.path.clone());
        }

        parts
            .iter()
            .any(|part| self.destroys(FileRole::Problem, part))
    }

    fn refusal(&self, input: FileRole) -> Diagnostic {
        let message = format!(
            "cannot be used for {}, as this command reads it: it belongs to {input}",
            self.role
        );
        Diagnostic::new(&self.path, message).with_help("write to another place")
    }
}

fn paths_of(program: &Program) -> Vec<PathBuf> {
    match program {
        Program::Builtin(_) => Vec::new(),
        Program::Source(source) => [&source.path]
            .into_iter()
            .chain(&source.companions)
            .cloned()
            .collect(),
        Program::Command(words) => words
            .iter()
            .map(PathBuf::from)
            .filter(|path| path.is_file())
            .collect(),
    }
}

impl Identity {
    fn of(path: &Path) -> Self {
        let real = resolved(path);
        match real.metadata() {
            Ok(found) => Self::Existing {
                device: found.dev(),
                inode: found.ino(),
            },
            // The usual file system of macOS ignores letter case.
            Err(_) if IS_MACOS => Self::New(real.to_string_lossy().to_lowercase().into()),
            Err(_) => Self::New(real),
        }
    }
}

/// The absolute path without links and dots that a path leads to, once its missing folders have
/// been created.
fn resolved(path: &Path) -> PathBuf {
    fn follow(mut real: PathBuf, rest: &Path, links_left: &mut usize) -> PathBuf {
        for component in rest.components() {
            if component == Component::ParentDir {
                real.pop();
                continue;
            }
            let next = real.join(component);
            real = match next.read_link() {
                Ok(target) if *links_left > 0 => {
                    *links_left -= 1;
                    follow(real, &target, links_left)
                }
                _ => next.components().collect(),
            };
        }
        real
    }

    let mut links_left = MAX_LINKS;
    follow(
        std::env::current_dir().unwrap_or_default(),
        path,
        &mut links_left,
    )
}

impl fmt::Display for FileRole {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Problem => "a problem",
            Self::Solution => "a solution",
            Self::Submissions => "the submissions",
            Self::Starter => "the starter code",
            Self::Roster => "the roster",
            Self::Overrides => "the overrides",
            Self::Baseline => "the baseline",
            Self::SavedRun => "a saved run",
            Self::Languages => "the language file",
            Self::Private => "accolade's own files",
            Self::Exposed => "what programs are shown",
            Self::JsonReport | Self::Report => "a report",
            Self::Gradebook => "the gradebook",
            Self::Feedback => "the feedback",
            Self::KeptOutputs => "the kept outputs",
        })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    const NEW_FILE: OutputKind = OutputKind::File {
        is_earlier_output: false,
    };
    const EARLIER_FILE: OutputKind = OutputKind::File {
        is_earlier_output: true,
    };

    fn course() -> tempfile::TempDir {
        let course = tempfile::tempdir().unwrap();
        let path = |name| course.path().join(name);
        fs::create_dir_all(path("class/ann")).unwrap();
        for name in ["roster.csv", "run.json", "class/ann/notes.md"] {
            fs::write(path(name), "text").unwrap();
        }
        fs::hard_link(path("roster.csv"), path("hard.csv")).unwrap();
        symlink("roster.csv", path("soft.csv")).unwrap();
        symlink("new.csv", path("dangling.csv")).unwrap();
        symlink("class/ann", path("ann")).unwrap();
        course
    }

    fn is_refused(outputs: &[(FileRole, &str, OutputKind)]) -> bool {
        let course = course();
        let mut list = FileList::default();
        for (role, name) in [
            (FileRole::Roster, "roster.csv"),
            (FileRole::Baseline, "run.json"),
            (FileRole::Submissions, "class"),
        ] {
            list.add_inputs(role, [course.path().join(name)]);
        }
        for &(role, name, kind) in outputs {
            list.add_output(Output {
                role,
                path: course.path().join(name),
                kind,
            });
        }
        list.check(&[]).is_err()
    }

    #[test]
    fn an_input_is_known_by_every_path_that_leads_to_it() {
        for name in [
            "roster.csv",
            "./roster.csv",
            "hard.csv",
            "soft.csv",
            "absent/../roster.csv",
            "ann/../../roster.csv",
        ] {
            assert!(
                is_refused(&[(FileRole::Gradebook, name, EARLIER_FILE)]),
                "{name}"
            );
        }

        assert!(!is_refused(&[(
            FileRole::Gradebook,
            "ann/../roster.csv",
            NEW_FILE
        )]));
    }

    #[test]
    fn two_outputs_are_told_apart_before_they_exist() {
        for (name, expected) in [
            ("new.csv", true),
            ("a/../new.csv", true),
            ("dangling.csv", true),
            ("other.csv", false),
        ] {
            let outputs = [
                (FileRole::Gradebook, "new.csv", NEW_FILE),
                (FileRole::Report, name, NEW_FILE),
            ];
            assert_eq!(is_refused(&outputs), expected, "{name}");
        }
    }

    #[test]
    fn only_a_saved_run_may_replace_the_baseline() {
        assert!(!is_refused(&[(
            FileRole::JsonReport,
            "run.json",
            EARLIER_FILE
        )]));
        assert!(is_refused(&[(FileRole::Gradebook, "run.json", NEW_FILE)]));
    }

    #[test]
    fn within_an_input_folder_only_an_earlier_output_is_replaced() {
        assert!(is_refused(&[(FileRole::Report, "ann/notes.md", NEW_FILE)]));
        assert!(!is_refused(&[(
            FileRole::Report,
            "ann/notes.md",
            EARLIER_FILE
        )]));
        assert!(!is_refused(&[(FileRole::Report, "class/new.md", NEW_FILE)]));
        assert!(is_refused(&[(
            FileRole::Feedback,
            "class/feedback",
            OutputKind::Folder
        )]));
    }
}
