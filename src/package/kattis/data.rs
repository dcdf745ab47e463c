//! The tests under `data/`, their groups, and their arguments.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::generators::Declared;
use super::group_rules::{
    Inherited, LEGACY_KEYS, apply_current, apply_legacy, warning_of_lost_points,
};
use super::test_settings::{
    ANSWER_VALIDATOR_KEYS, CHECKER_KEYS, IRRELEVANT_KEYS, VALIDATOR_KEYS, validator_arguments,
};
use super::{Kattis, ORIGIN, declared, flags, ignored};
use crate::model::{
    Checker, Diagnostic, Group, InputOrigin, Item, KnownOutput, Package, Recipe, Setting, TaskType,
    Test, Verdict,
};
use crate::package::accounting::Ledger;
use crate::package::folder;
use crate::package::folder_kinds::holds_a_tests_files;
use crate::package::paths::with_ending;
use crate::package::recipes;
use crate::package::yaml::{self, Yaml};
use crate::text::has_extension;

const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
/// The starts of the names of those folders in `data/` whose files are not for solutions.
const OTHER_FOLDERS: [&str; 5] = ["bad", "fuzz", "invalid_", "testing_tool_test", "valid_"];

struct Reader<'a> {
    kattis: &'a Kattis,
    data: PathBuf,
    /// The files, by their path under `data/`, in lower case where the format fixes the name.
    files: HashMap<PathBuf, PathBuf>,
    settings: HashMap<PathBuf, Rc<Yaml>>,
    declared: Declared,
}

pub fn read(kattis: &Kattis, problem: &mut Package, ledger: &mut Ledger) -> Result<(), Diagnostic> {
    let data = folder::child(&problem.root, "data").unwrap_or(problem.root.join("data"));
    let files = list_files(&data, problem, ledger)?;

    let is_input = |name: &&PathBuf| name.extension().is_some_and(|extension| extension == "in");
    let mut stems: Vec<_> = files
        .keys()
        .filter(is_input)
        .map(|name| name.with_extension(""))
        .collect();
    stems.sort();

    let declared = declared::read(kattis, &data, &stems, problem, ledger)?;
    for (stem, test) in &declared.tests {
        if test.recipe != Ok(None) {
            stems.push(stem.clone());
        }
    }
    stems.sort();
    stems.dedup();

    let mut reader = Reader {
        kattis,
        data,
        files,
        settings: HashMap::new(),
        declared,
    };
    reader.read_group_settings()?;
    reader.add_tests(&stems, problem, ledger)?;

    if let TaskType::Batch {
        checker: Checker::Compare(usual),
        ..
    } = &mut problem.spec.task
        && let Some(own) = problem.tests.last().and_then(|test| test.comparison)
    {
        *usual = own;
        problem.origins.insert(Setting::Checker, ORIGIN.into());
    }
    if !problem.tests.is_empty() && problem.tests.iter().all(|test| test.is_sample) {
        let message = "has no secret tests, so only the samples are judged";
        problem
            .warnings
            .push(Diagnostic::new(&reader.data, message));
    }

    reader.report(problem, ledger);
    share_equal_tests(&mut problem.tests);
    Ok(())
}

/// The files for [`Reader::files`]. Warns of tests whose names the format forbids.
fn list_files(
    data: &Path,
    problem: &mut Package,
    ledger: &mut Ledger,
) -> Result<HashMap<PathBuf, PathBuf>, Diagnostic> {
    let mut files = HashMap::new();
    if !data.exists() {
        return Ok(files);
    }

    let mut ignored = BTreeSet::new();
    for name in folder::files(data, |folder| !holds_a_tests_files(folder))? {
        let Some(part) = ignored::ignored_part(&name) else {
            files.insert(with_fixed_case(&name), data.join(name));
            continue;
        };
        if has_extension(&name, &["in", "ans"]) {
            ignored.insert(data.join(&part));
        }
        ledger.add_file(data.join(part));
    }

    problem
        .warnings
        .extend(ignored.iter().map(|path| ignored::warning(path)));
    Ok(files)
}

/// The folder in `data/` that a test is in, such as `secret`.
fn top_folder(stem: &Path) -> &str {
    let top = stem.parent().and_then(|folder| folder.iter().next());
    top.and_then(|name| name.to_str()).unwrap_or_default()
}

/// The name with its extension, its top folder and any group file's name in lower case: those mean
/// the same in any case.
fn with_fixed_case(name: &Path) -> PathBuf {
    let is_group_file = |part: &std::ffi::OsStr| {
        GROUP_FILES
            .iter()
            .any(|known| part.eq_ignore_ascii_case(known))
    };
    let parts = name.iter().enumerate().map(|(index, part)| {
        if index == 0 || is_group_file(part) {
            part.to_ascii_lowercase()
        } else {
            part.into()
        }
    });
    let name: PathBuf = parts.collect();
    name.extension().map_or(name.clone(), |extension| {
        name.with_extension(extension.to_ascii_lowercase())
    })
}

fn group_for(
    folder: &Path,
    parent: usize,
    folders: &mut Vec<PathBuf>,
    groups: &mut Vec<Group>,
) -> usize {
    // Tests come sorted, so a known group is among the latest.
    if let Some(index) = folders.iter().rposition(|known| known == folder) {
        return index;
    }

    let index = groups.len();
    groups[parent].items.push(Item::Group(index));
    groups.push(Group {
        name: folder.to_string_lossy().into(),
        ..Group::default()
    });
    folders.push(folder.into());
    index
}

/// Marks each test that is the same as an earlier one. Groups share tests through links.
fn share_equal_tests(tests: &mut [Test]) {
    let mut first_of_its_kind = HashMap::new();
    for (index, test) in tests.iter_mut().enumerate() {
        let real =
            |path: Option<&PathBuf>| path.map(|path| path.canonicalize().unwrap_or(path.clone()));
        let input = if test.is_generated
            && let Some(recipe) = &test.recipe
            && let Some([original, _]) = &recipe.link_to
        {
            original
        } else {
            &test.input
        };
        let files = [Some(input), test.answer.as_ref(), test.files.first()].map(real);
        let key = (
            files,
            test.checker_arguments.clone(),
            test.solution_arguments.clone(),
        );

        let first = *first_of_its_kind.entry(key).or_insert(index);
        test.same_as = if first == index { None } else { Some(first) };
    }
}

impl Reader<'_> {
    /// A stored file takes the place of what `generators.yaml` says of its group.
    fn read_group_settings(&mut self) -> Result<(), Diagnostic> {
        for (folder, (_, value)) in &self.declared.groups {
            self.settings
                .insert(folder.clone(), Rc::new(self.yaml_within(value)));
        }

        for (name, path) in &self.files {
            if GROUP_FILES.iter().any(|known| name.ends_with(known)) {
                let file = self.yaml(Some(path.clone()))?;
                self.settings
                    .insert(name.parent().unwrap_or(name).into(), Rc::new(file));
            }
        }
        Ok(())
    }

    /// Adds the tests in their groups, and gives those their rules.
    fn add_tests(
        &self,
        stems: &[PathBuf],
        problem: &mut Package,
        ledger: &mut Ledger,
    ) -> Result<(), Diagnostic> {
        let has_legacy_keys =
            |file: &Rc<Yaml>| LEGACY_KEYS.iter().any(|key| file.get(key).is_some());
        let has_legacy_rules = self.kattis.is_legacy || self.settings.values().any(has_legacy_keys);
        let is_group = |folder: &&Path| match folder.iter().count() {
            0 => false,
            1 => true,
            2 if folder.starts_with("secret") && self.settings.contains_key(*folder) => true,
            _ => has_legacy_rules,
        };

        let mut folders = vec![PathBuf::new()];
        problem.groups = vec![Group::default()];
        for stem in stems {
            if !matches!(top_folder(stem), "sample" | "secret") {
                self.add_self_check(stem, problem, ledger)?;
                continue;
            }

            let around: Vec<_> = stem.ancestors().skip(1).filter(is_group).collect();
            let mut group = 0;
            for folder in around.into_iter().rev() {
                group = group_for(folder, group, &mut folders, &mut problem.groups);
            }
            problem.groups[group]
                .items
                .push(Item::Test(problem.tests.len()));
            problem.tests.push(self.test(stem, problem, ledger)?);
        }

        for (index, folder) in folders.iter().enumerate() {
            if has_legacy_rules {
                apply_legacy(self.kattis, &self.inherited(folder), index, problem)?;
            } else {
                let absent = Yaml::default();
                let file = self.settings.get(folder).map_or(&absent, |file| file);
                apply_current(file, index, problem)?;
            }
        }
        if has_legacy_rules {
            problem.warnings.extend(warning_of_lost_points(problem));
        }
        Ok(())
    }

    /// Adds a test that is for the problem's validators, and not for solutions.
    fn add_self_check(
        &self,
        stem: &Path,
        problem: &mut Package,
        ledger: &mut Ledger,
    ) -> Result<(), Diagnostic> {
        if let Some(recipe) = self.recipe(stem) {
            let test = recipes::test(stem.to_string_lossy().into(), recipe);
            problem.self_checks.declared.push(test);
        }

        // The older `bad/` holds both kinds, and an answer tells them apart.
        let kind = match top_folder(stem) {
            "bad" if self.sibling(stem, "ans").is_some() => "invalid_answer",
            "bad" => "invalid_input",
            other => other,
        };
        match kind {
            "invalid_answer" | "invalid_answers" => {
                let test = self.test(stem, problem, ledger)?;
                problem.self_checks.invalid_answers.push(test);
            }
            "invalid_input" | "invalid_inputs" => {
                let test = self.test(stem, problem, ledger)?;
                problem.self_checks.invalid_inputs.push(test);
            }
            _ if kind.contains("valid_output") => {
                let test = self.test(stem, problem, ledger)?;
                let verdict = if kind.starts_with("valid") {
                    Verdict::Ac
                } else {
                    Verdict::Wa
                };
                let checks = &mut problem.self_checks;
                match self.sibling(stem, "out") {
                    Some(output) => checks.outputs.push(KnownOutput {
                        test,
                        output,
                        verdict,
                    }),
                    None => checks.unwritten_outputs.push(test),
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn yaml(&self, path: Option<PathBuf>) -> Result<Yaml, Diagnostic> {
        let Some(path) = path else {
            return Ok(Yaml::default());
        };

        // The scripts that write these files change a key by appending it again.
        let overlay = &self.kattis.overlay;
        Yaml::read_map_with_repeats(&path, |text| {
            String::from_utf8_lossy(&overlay.fill_constants(text.as_bytes())).into_owned()
        })
    }

    /// Settings that are nested in `generators.yaml`.
    fn yaml_within(&self, value: &Value) -> Yaml {
        let filled = self
            .kattis
            .overlay
            .fill_constants(value.to_string().as_bytes());
        Yaml::within(
            &self.declared.path,
            serde_json::from_slice(&filled).unwrap_or(value.clone()),
        )
    }

    fn recipe(&self, stem: &Path) -> Option<Recipe> {
        self.declared.tests.get(stem)?.recipe.clone().ok()?
    }

    /// A test's own settings.
    fn own_yaml(&self, stem: &Path) -> Result<Yaml, Diagnostic> {
        match (self.sibling(stem, "yaml"), self.declared.tests.get(stem)) {
            (None, Some(test)) => match test.others.get("yaml") {
                Some(InputOrigin::File(path)) => self.yaml(Some(path.clone())),
                Some(InputOrigin::Text(text)) => {
                    Ok(self.yaml_within(&yaml::parse(text).unwrap_or_default()))
                }
                _ => Ok(self.yaml_within(&test.settings)),
            },
            (stored, _) => self.yaml(stored),
        }
    }

    fn sibling(&self, stem: &Path, extension: &str) -> Option<PathBuf> {
        self.files.get(&with_ending(stem, extension)).cloned()
    }

    fn inherited(&self, folder: &Path) -> Inherited {
        let mut files: Vec<_> = folder
            .ancestors()
            .filter_map(|folder| self.settings.get(folder).cloned())
            .collect();
        files.reverse();
        Inherited(files)
    }

    fn test(
        &self,
        stem: &Path,
        problem: &Package,
        ledger: &mut Ledger,
    ) -> Result<Test, Diagnostic> {
        let mut inherited = self.inherited(stem.parent().unwrap_or(stem));
        let own_settings = if self.kattis.is_legacy {
            None
        } else {
            Some(Rc::new(self.own_yaml(stem)?))
        };
        inherited.0.extend(own_settings.clone());

        let settings = &self.kattis.settings;
        let mut checker_arguments = settings.words("validator_flags")?.unwrap_or_default();
        let is_compared = problem.spec.task.comparison().is_some();
        let compare = |arguments: &[String], file: &Yaml, key: &str| {
            if !is_compared {
                return Ok(None);
            }
            flags::comparison(arguments, self.kattis.is_legacy)
                .map(Some)
                .map_err(|why| file.fault(key, why))
        };
        let mut comparison = compare(&checker_arguments, settings, "validator_flags")?;

        let of_group = inherited.nearest(&CHECKER_KEYS, |file, key| {
            let own = if file.get(&format!("{key}.flags")).is_some() {
                file.words(&format!("{key}.flags"))
            } else {
                file.words(key)
            };
            let all = [checker_arguments.clone(), own?.unwrap_or_default()].concat();
            Ok(Some((compare(&all, file, key)?, all)))
        })?;
        if let Some(own) = of_group {
            (comparison, checker_arguments) = own;
        }

        let stored = self.sibling(stem, "in");
        let recipe = self.recipe(stem);
        let fault = self
            .declared
            .tests
            .get(stem)
            .and_then(|test| test.recipe.as_ref().err());
        let missing = if stored.is_none() {
            fault.cloned()
        } else {
            None
        };
        let is_generated = stored.is_none() && recipe.is_some();
        let input = stored.unwrap_or(self.data.join(with_ending(stem, "in")));

        let mut files = Vec::new();
        let own_files = input.with_extension("files");
        if own_files.is_dir() {
            // It is copied for every run, so its links must not multiply.
            folder::files(&own_files, |_| true)?;
            files.push(own_files);
        }

        let test = Test {
            name: stem.to_string_lossy().into(),
            answer: if missing.is_none() && !is_generated {
                self.sibling(stem, "ans")
            } else {
                None
            },
            recipe: recipe.map(Box::new),
            is_generated,
            missing,
            is_sample: stem.starts_with("sample"),
            comparison,
            checker_arguments,
            validator_arguments: inherited
                .nearest(&VALIDATOR_KEYS, validator_arguments)?
                .unwrap_or_default(),
            answer_validator_arguments: inherited
                .nearest(&ANSWER_VALIDATOR_KEYS, validator_arguments)?
                .unwrap_or_default(),
            solution_arguments: inherited
                .nearest(&["args"], Yaml::words)?
                .unwrap_or_default(),
            files,
            input,
            ..Test::default()
        };

        if let Some(file) = own_settings {
            ledger.add_yaml(&file, IRRELEVANT_KEYS);
        }
        Ok(test)
    }

    /// Reports the groups' settings, and the files that are no part of judging.
    fn report(&self, problem: &mut Package, ledger: &mut Ledger) {
        let mut folders: Vec<_> = self.settings.keys().collect();
        folders.sort();
        for folder in folders {
            let file = &self.settings[folder];
            let is_in_it = |test: &Test| Path::new(&test.name).starts_with(folder);
            if problem.tests.iter().any(is_in_it) {
                // Neither the root nor the samples have a score of their own.
                let is_scored = folder.starts_with("secret");
                let unscored = if is_scored {
                    ""
                } else {
                    "max_score score_aggregation"
                };
                ledger.add_yaml(file, &format!("{IRRELEVANT_KEYS} {unscored}"));
                continue;
            }

            ledger.add_file(&file.path);
            if folder.starts_with("secret") && folder != Path::new("secret") {
                let message = format!("the group {} has settings, but no tests", folder.display());
                problem.warnings.push(Diagnostic::new(&file.path, message));
            }
        }

        for (name, path) in &self.files {
            let text = name.to_string_lossy();
            let is_for_the_jury = OTHER_FOLDERS.iter().any(|start| text.starts_with(start));
            // `NAME.out` is shown in the statement, and a sample without an input is only shown.
            let is_shown = (has_extension(name, &["out"]) && !self.kattis.is_legacy)
                || (name.starts_with("sample") && self.is_only_shown(name));
            if is_for_the_jury || is_shown {
                ledger.add_file(path);
            }
        }
    }

    fn is_only_shown(&self, name: &Path) -> bool {
        let stem = name.with_extension("");
        let has = |extension: &&str| self.sibling(&stem, extension).is_some();
        !has(&"in")
            && ["interaction", "in.statement", "in.download"]
                .iter()
                .any(has)
    }
}
