//! Writes a problem from the browser into `tests/NAME/`, where the source `NAME.cpp` finds it.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::own_tests::{self, Embedded};
use super::{Known, folder, plain};
use crate::atomic::AtomicFile;
use crate::model::Diagnostic;
use crate::text;

const TESTS_FOLDER: &str = "tests";
/// The most characters in a name that is made from a title.
const MAX_NAME_LENGTH: usize = 48;
/// How many problems of one contest may have the same title.
const MAX_NAMESAKES: usize = 20;

pub struct ReceivedProblem {
    pub contest: String,
    pub settings: ReceivedSettings,
    pub tests: Vec<ReceivedTest>,
}

/// The keys of its `problem.toml`. The title and the address tell it from other problems.
#[derive(Default, Serialize)]
pub struct ReceivedSettings {
    pub title: String,
    pub url: String,
    pub time_limit: Option<String>,
    pub memory_limit: Option<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interactive: bool,
}

pub struct ReceivedTest {
    pub input: String,
    pub answer: Option<String>,
}

/// What became of a problem.
pub struct Receipt {
    pub folder: PathBuf,
    /// The source that gets its tests, which may be yet to be written.
    pub source: PathBuf,
    /// How many files were new.
    pub written: usize,
    pub warnings: Vec<Diagnostic>,
}

/// A folder of sources, and the name of a problem's source in it.
struct Place {
    home: PathBuf,
    name: String,
}

impl ReceivedProblem {
    /// Writes the files that are missing below `top`, and replaces none.
    pub fn save(&self, top: &Path, known: Known) -> Result<Receipt, Diagnostic> {
        let mut warnings = Vec::new();
        let place = self.choose_place(top, known, &mut warnings)?;
        let mut receipt = Receipt {
            folder: place.folder(),
            source: place.sources(known).remove(0),
            written: 0,
            warnings,
        };

        // The settings come first, as they claim the folder.
        let settings = toml::to_string(&self.settings).map_err(Diagnostic::general)?;
        receipt.add(&[(plain::SETTINGS_FILE.into(), &settings)])?;
        for (test, number) in self.tests.iter().zip(1..) {
            let mut files = vec![(format!("{number}.in"), &*test.input)];
            if let Some(answer) = &test.answer {
                files.push((format!("{number}.ans"), answer));
            }
            receipt.add(&files)?;
        }
        Ok(receipt)
    }

    /// Where it was saved before, or else the first place that is free. Once a contest has a folder
    /// of its own, the rest of its problems go there too.
    fn choose_place(
        &self,
        top: &Path,
        known: Known,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Place, Diagnostic> {
        let title = &self.settings.title;
        let long_name = file_name(title, "problem");
        let short_name = label(title).unwrap_or(long_name.clone());
        let usual = Place {
            home: top.into(),
            name: short_name.clone(),
        };
        if usual.holds(self) {
            return Ok(usual);
        }

        let home = top.join(file_name(&self.contest, "contest"));
        let numbered = (2..=MAX_NAMESAKES).map(|number| format!("{long_name}-{number}"));
        let names = [short_name, long_name.clone()].into_iter().chain(numbered);
        let place = |name| Place {
            home: home.clone(),
            name,
        };
        let mut others: Vec<_> = names.map(place).collect();
        if let Some(index) = others.iter().position(|place| place.holds(self)) {
            return Ok(others.remove(index));
        }

        if !home.join(TESTS_FOLDER).is_dir() {
            if usual.is_free(known) {
                return Ok(usual);
            }
            let message = format!(
                "another problem has the name {} here, so this contest goes into a folder of its own",
                usual.name
            );
            warnings.push(Diagnostic::new(&home, message));
        }
        let free = others.into_iter().find(|place| place.is_free(known));
        free.ok_or_else(|| Diagnostic::new(&home, format!("has no free name for {title}")))
    }
}

impl Place {
    fn folder(&self) -> PathBuf {
        self.home.join(TESTS_FOLDER).join(&self.name)
    }

    fn holds(&self, problem: &ReceivedProblem) -> bool {
        let path = self.folder().join(plain::SETTINGS_FILE);
        let text = text::read_settings(&path).unwrap_or_default();
        let keys: toml::Table = text.parse().unwrap_or_default();

        let has = |key, value: &str| keys.get(key).and_then(toml::Value::as_str) == Some(value);
        has("title", &problem.settings.title) && has("url", &problem.settings.url)
    }

    /// Whether its folder is absent, and no source of its name has tests in any other form.
    fn is_free(&self, known: Known) -> bool {
        if self.home.symlink_metadata().is_err() {
            return true;
        }

        let has_tests =
            |source: &PathBuf| match own_tests::read(source, known, &mut Embedded::default()) {
                // The tests that `a2` borrows from `a` are not its own.
                Ok(problem) => problem.is_some_and(|own| own.name.to_lowercase() == self.name),
                Err(_) => true,
            };
        folder::child(&self.home.join(TESTS_FOLDER), &self.name).is_none()
            && !self.folder().is_symlink()
            && !self.sources(known).iter().any(has_tests)
    }

    /// The sources of its name, or else the one to create: in the language that was saved last in
    /// this folder, or in C++.
    fn sources(&self, known: Known) -> Vec<PathBuf> {
        let all = own_tests::sources_in(&self.home, known.languages);
        let has_name = |source: &&PathBuf| {
            let stem = source.file_stem().unwrap_or_default();
            stem.to_string_lossy().to_lowercase() == self.name
        };
        let own: Vec<_> = all.iter().filter(has_name).cloned().collect();
        if !own.is_empty() {
            return own;
        }

        let saved_at = |source: &&PathBuf| source.metadata().and_then(|file| file.modified()).ok();
        let newest = all.iter().max_by_key(saved_at);
        let extension = newest.and_then(|source| source.extension());
        let source = self.home.join(&self.name);
        vec![source.with_extension(extension.unwrap_or("cpp".as_ref()))]
    }
}

impl Receipt {
    /// Writes those of the files that are missing. If one differs, none is written, so that no
    /// answer ends up beside another input.
    fn add(&mut self, files: &[(String, &str)]) -> Result<(), Diagnostic> {
        let mut missing = Vec::new();
        for (name, content) in files {
            let path = self.folder.join(name);
            if path.symlink_metadata().is_err() {
                missing.push((path, content));
            } else if !has_text(&path, content) {
                let warning = Diagnostic::new(&path, "differs from what was sent, and is kept");
                let help = "to replace it, delete it and send the problem again";
                self.warnings.push(warning.with_help(help));
                return Ok(());
            }
        }

        for (path, content) in missing {
            AtomicFile::create(&path)
                .and_then(|file| file.write(false, |out| out.write_all(content.as_bytes())))
                .map_err(|error| Diagnostic::new(&path, format!("cannot be written: {error}")))?;
            self.written += 1;
        }
        Ok(())
    }
}

/// Whether a file has this text, however its lines end.
fn has_text(path: &Path, content: &str) -> bool {
    text::read_settings(path).is_ok_and(|own| own.lines().eq(content.lines()))
}

/// A problem's letter in its contest, as in `B. Two Sums`, `C1 - Easy` or `Problem D: Trees`.
fn label(title: &str) -> Option<String> {
    let title = title.strip_prefix("Problem ").unwrap_or(title);
    let end = title.find(|next: char| !next.is_ascii_alphanumeric())?;
    let (label, rest) = title.split_at(end);

    let is_label = match label.as_bytes() {
        [letter] | [letter, b'0'..=b'9'] => letter.is_ascii_uppercase(),
        other => other == b"Ex",
    };
    let is_set_off = [". ", ": ", " - "]
        .iter()
        .any(|mark| rest.starts_with(mark));
    (is_label && is_set_off).then(|| label.to_lowercase())
}

/// A name of letters, digits and inner hyphens, which means nothing in a path or to a shell.
fn file_name(title: &str, fallback: &str) -> String {
    let title = title.to_lowercase();
    let words = title.split(|next: char| !next.is_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        return fallback.into();
    }

    let name: String = words.join("-").chars().take(MAX_NAME_LENGTH).collect();
    name.trim_end_matches('-').into()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::TempDir;

    use super::*;
    use crate::language::Languages;

    fn receive(top: &TempDir, contest: &str, title: &str) -> Receipt {
        let problem = ReceivedProblem {
            contest: contest.into(),
            settings: ReceivedSettings {
                title: title.into(),
                url: format!("https://example.com/{contest}"),
                ..ReceivedSettings::default()
            },
            tests: vec![ReceivedTest {
                input: "1 2\n".into(),
                answer: Some("3\n".into()),
            }],
        };
        let known = Known {
            builtins: &[],
            languages: &Languages::load(None).unwrap(),
        };
        problem.save(top.path(), known).unwrap()
    }

    fn source_for(top: &TempDir, contest: &str, title: &str) -> String {
        let source = receive(top, contest, title).source;
        source.strip_prefix(top).unwrap().display().to_string()
    }

    #[test]
    fn a_source_is_named_by_the_letter_or_else_the_title() {
        let top = TempDir::new().unwrap();
        for (title, source) in [
            ("B. Two Sums", "b.cpp"),
            ("B2 - Hard", "b2.cpp"),
            ("Problem D: Trees", "d.cpp"),
            ("Ex - Last", "ex.cpp"),
            ("A + B", "a-b.cpp"),
            ("Сумма чисел", "сумма-чисел.cpp"),
            ("../../.x/\u{1b}[2J $(y)", "x-2j-y.cpp"),
            ("..", "problem.cpp"),
        ] {
            assert_eq!(source_for(&top, "Round", title), source);
        }
        assert_eq!(file_name(&"ab ".repeat(99), "").len(), MAX_NAME_LENGTH - 1);
    }

    #[test]
    fn another_contest_gets_a_folder_of_its_own() {
        let top = TempDir::new().unwrap();
        for _ in 0..2 {
            assert_eq!(source_for(&top, "Round 1", "A. One"), "a.cpp");
            assert_eq!(source_for(&top, "Round 2", "A. One"), "round-2/a.cpp");
            assert_eq!(source_for(&top, "Round 2", "B. Two"), "round-2/b.cpp");
            assert_eq!(source_for(&top, "Round 2", "B. Too"), "round-2/b-too.cpp");
        }
    }

    #[test]
    fn a_source_keeps_the_tests_that_it_has() {
        let top = TempDir::new().unwrap();
        for name in ["a.py", "a1.in", "a1.out"] {
            fs::write(top.path().join(name), "1\n").unwrap();
        }
        assert_eq!(source_for(&top, "Round", "B. Two"), "b.py");
        assert_eq!(source_for(&top, "Round", "A. One"), "round/a.cpp");
    }

    #[test]
    fn only_missing_files_are_written_again() {
        let top = TempDir::new().unwrap();
        let again = || {
            let receipt = receive(&top, "Round", "A. One");
            (receipt.written, receipt.warnings.len())
        };
        let input = top.path().join("tests/a/1.in");
        let answer = input.with_extension("ans");
        assert_eq!(again(), (3, 0));
        assert_eq!(again(), (0, 0));

        fs::write(&input, "1 2\r\n").unwrap();
        fs::remove_file(&answer).unwrap();
        assert_eq!(again(), (1, 0));

        fs::write(&input, "5 5\n").unwrap();
        fs::remove_file(&answer).unwrap();
        assert_eq!(again(), (0, 1));
        assert_eq!(fs::read_to_string(input).unwrap(), "5 5\n");
    }
}
