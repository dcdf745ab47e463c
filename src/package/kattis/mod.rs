//! Kattis and ICPC packages: legacy, 2023-07-draft and 2025-09, with DOMjudge's additions.
//!
//! The version label does not settle the layout, so both names of every folder and file are tried.

mod credits;
mod data;
mod declared;
mod flags;
mod generated_settings;
mod generators;
mod group_rules;
mod ignored;
mod limits;
mod submissions;
mod submissions_yaml;
mod test_settings;
mod verdicts;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

pub use generated_settings::apply as apply_generated_settings;

use super::accounting::Ledger;
use super::folder::{self, child, entries, is_no_program};
use super::format::Format;
use super::yaml::{Yaml, scalar};
use crate::model::{
    Checker, Diagnostic, JuryProgram, Overlay, Package, Program, Protocol, Scoring, Setting,
    Source, TaskType,
};
use crate::text::has_extension;

/// The extensions in the format's table of languages.
const SOURCE_EXTENSIONS: &str = "a68 adb apl c c++ cc cl cob cpp cr cs cxx d dart erl ex f90 fs \
    fth go hs java jl js kt lisp lua m ml mod nim odin pas php pl pm py py2 py3 rb rkt rs scala sh \
    sim sno ss st swift ts vb zig";

const SETTINGS_FILE: &str = "problem.yaml";
pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
/// The origin of a checker that the package's own files give.
const ORIGIN: &str = "the package";

/// The keys that change no result, and those that only some problems have a use for.
const IRRELEVANT_KEYS: &str = "allow_file_writing author credits embargo_until keywords license \
    rights_owner source source_url uuid version grading.show_test_data_groups \
    scoring.show_test_data_groups limits.time_resolution limits.validation_passes validator_flags";

struct Kattis {
    settings: Yaml,
    is_legacy: bool,
    /// The words of `type` and `validation`.
    kinds: Vec<String>,
    /// What is added to the jury's own programs.
    overlay: Overlay,
    /// Entries among the programs that count as absent.
    ignored: BTreeSet<PathBuf>,
}

#[derive(Default)]
struct Validators {
    programs: Vec<Program>,
    scripts: Vec<PathBuf>,
}

pub const FORMAT: Format = Format {
    marker: SETTINGS_FILE,
    recognises: is_package,
    read: |problem, ledger, _, _| read(problem, ledger),
    keeps_tests_in: |folder| ["data", "submissions", "tests"].contains(&folder),
    settings_files: &[".yaml", ".timelimit", DOMJUDGE_FILE],
    may_lack_tests: true,
    has_scoring_rules: true,
};

fn is_package(folder: &Path) -> bool {
    let has =
        |folder: &Path, names: &[&str]| names.iter().any(|name| child(folder, name).is_some());
    let signs = [
        SETTINGS_FILE,
        DOMJUDGE_FILE,
        ".timelimit",
        "submissions",
        "output_validator",
        "output_validators",
    ];
    let has_data = child(folder, "data").is_some_and(|data| has(&data, &["sample", "secret"]));
    (has_data || generators::file_in(folder).is_some()) && has(folder, &signs)
}

fn read(problem: &mut Package, ledger: &mut Ledger) -> Result<(), Diagnostic> {
    let settings = Yaml::read_map(child(&problem.root, SETTINGS_FILE), |text| text)?;
    let version = settings
        .text("problem_format_version")?
        .unwrap_or("legacy".into());
    let is_legacy = match &*version {
        "legacy" | "legacy-icpc" => true,
        "2023-07-draft" | "2023-07" | "2025-09" => false,
        _ => {
            return Err(settings.fault(
                "problem_format_version",
                format!("`{version}` is not supported"),
            ));
        }
    };
    problem.format = format!("Kattis {version}");

    let overlay = Overlay {
        constants: constants(&settings)?,
        prefers_pypy: true,
        runs_among_its_files: true,
        ..Overlay::default()
    };
    let ignored = ignored::among_programs(&problem.root)?;
    problem
        .warnings
        .extend(ignored.iter().map(|path| ignored::warning(path)));
    let kattis = Kattis {
        kinds: kinds(&settings)?,
        settings,
        is_legacy,
        overlay,
        ignored,
    };

    let name = kattis.settings.get("name");
    problem.title = name.and_then(|name| {
        scalar(
            name.get("en")
                .or_else(|| name.as_object()?.values().next())
                .unwrap_or(name),
        )
    });
    problem.credits = credits::read(&kattis.settings);
    problem.spec.raw_input = true;
    problem.spec.shows_submission = !is_legacy;
    problem.overlay = kattis.solution_overlay(&problem.root)?;
    let lower_is_better = is_minimised(&kattis.settings)?;
    if kattis.is("scoring") {
        problem.scoring = Some(Scoring {
            best: None,
            lower_is_better,
        });
    }

    kattis.read_output_validator(problem)?;
    kattis.read_validators(problem);
    limits::read(&kattis, problem, ledger)?;
    data::read(&kattis, problem, ledger)?;
    submissions::read(&kattis, problem)?;
    ledger.add_yaml(&kattis.settings, IRRELEVANT_KEYS);
    Ok(())
}

fn is_minimised(settings: &Yaml) -> Result<bool, Diagnostic> {
    let parse = |text: &str| group_rules::one_of(text, &[("min", true), ("max", false)]);
    let old = settings.parse("grading.objective", parse)?;
    let new = settings.parse("scoring.objective", parse)?;
    Ok(old == Some(true) || new == Some(true))
}

fn kinds(settings: &Yaml) -> Result<Vec<String>, Diagnostic> {
    let mut kinds = Vec::new();
    for (key, known) in [
        ("type", "pass-fail scoring interactive multi-pass"),
        ("validation", "default custom interactive score multi-pass"),
    ] {
        for word in settings.words(key)?.unwrap_or_default() {
            if !known.split(' ').any(|known| known == word) {
                return Err(settings.fault(key, format!("`{word}` is not supported")));
            }
            kinds.push(word);
        }
    }
    Ok(kinds)
}

fn constants(settings: &Yaml) -> Result<BTreeMap<String, String>, Diagnostic> {
    let mut constants = BTreeMap::new();
    for (name, value) in settings
        .get("constants")
        .and_then(Value::as_object)
        .into_iter()
        .flatten()
    {
        let variants = value
            .as_object()
            .into_iter()
            .flatten()
            .map(|(variant, value)| (format!("{name}.{variant}"), value));
        let plain = value.get("value").unwrap_or(value);

        for (full_name, value) in
            variants.chain([(name.clone(), plain), (format!("{name}.value"), plain)])
        {
            let text = scalar(value)
                .ok_or_else(|| settings.fault(name, "must be a value, or a map with `value`"))?;
            constants.insert(full_name, text);
        }
    }
    Ok(constants)
}

fn programs_in(folder: &Path) -> Vec<PathBuf> {
    let is_program = |path: &PathBuf| {
        if path.is_dir() {
            !entries(path).is_empty()
        } else {
            path.exists() && !is_no_program(path)
        }
    };
    let is_present = |path: &PathBuf| !path.file_name().is_some_and(ignored::is_ignored);
    entries(folder)
        .into_iter()
        .filter(is_present)
        .filter(is_program)
        .collect()
}

/// Whether a file is source in one of the format's languages, or a folder holds some or has
/// scripts.
fn has_source(path: &Path) -> bool {
    let extensions: Vec<_> = SOURCE_EXTENSIONS.split(' ').collect();
    if !path.is_dir() {
        return has_extension(path, &extensions);
    }
    let is_source =
        |name: &PathBuf| has_extension(name, &extensions) || name == "build" || name == "run";
    folder::files(path, |_| true)
        .unwrap_or_default()
        .iter()
        .any(is_source)
}

impl Kattis {
    fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|word| word == kind)
    }

    fn jury_source(&self, path: PathBuf) -> Source {
        let ignored = self
            .ignored
            .iter()
            .filter_map(|entry| entry.strip_prefix(&path).ok())
            .map(PathBuf::from)
            .collect();
        Source {
            is_jury_program: true,
            ignored,
            overlay: Box::new(self.overlay.clone()),
            ..Source::new(path)
        }
    }

    /// The one program of a kind, if there is any. The folder `name` is itself a program; `names`
    /// holds programs.
    fn only_program(&self, root: &Path, name: &str) -> Result<Option<Source>, Diagnostic> {
        let mut found: Vec<_> = child(root, &format!("{name}s"))
            .iter()
            .flat_map(|folder| programs_in(folder))
            .collect();
        if let Some(folder) = child(root, name) {
            match &programs_in(&folder)[..] {
                [] => {}
                [inner] if inner.is_dir() => found = vec![inner.clone()],
                _ => found = vec![folder],
            }
        }

        // Beside a program, a binary is left over from a build, and a template or a script for a
        // tool does not count as a second program.
        if found.iter().any(|path| has_source(path)) {
            found.retain(|path| has_source(path));
        } else if found
            .iter()
            .any(|path| path.is_dir() || path.extension().is_some())
        {
            found.retain(|path| path.is_dir() || path.extension().is_some());
        }

        match &found[..] {
            [_, second, ..] => Err(Diagnostic::new(
                second,
                format!("more than one {} is not supported", name.replace('_', " ")),
            )),
            _ => Ok(found.pop().map(|path| self.jury_source(path))),
        }
    }

    fn solution_overlay(&self, root: &Path) -> Result<Overlay, Diagnostic> {
        let folders = child(root, "include")
            .map(|folder| entries(&folder))
            .unwrap_or_default();
        let named = |folder: PathBuf| Some((folder.file_name()?.to_str()?.to_lowercase(), folder));
        let mut languages = self.settings.words("languages")?.unwrap_or_default();
        languages.retain(|code| code != "all");
        let include = folders
            .into_iter()
            .filter(|folder| folder.is_dir())
            .filter_map(named)
            .collect();
        Ok(Overlay {
            include,
            languages,
            ..self.overlay.clone()
        })
    }

    fn read_output_validator(&self, problem: &mut Package) -> Result<(), Diagnostic> {
        if let Some(folder) =
            child(&problem.root, "static_validator").filter(|folder| !entries(folder).is_empty())
        {
            return Err(Diagnostic::new(
                &folder,
                "static validators are not supported",
            ));
        }

        let needed_for = ["custom", "interactive", "multi-pass"]
            .into_iter()
            .find(|kind| self.is(kind));
        let validator = self.only_program(&problem.root, "output_validator")?;
        match (validator, needed_for) {
            (None, None) => {}
            (None, Some(kind)) => {
                let key = if self.settings.get("validation").is_some() {
                    "validation"
                } else {
                    "type"
                };
                return Err(self.settings.fault(
                    key,
                    format!("`{kind}` needs an output validator, but the package has none"),
                ));
            }
            (Some(program), None) if self.is_legacy => {
                problem.warnings.push(Diagnostic::new(
                    &program.path,
                    "is not used, as problem.yaml lacks `validation: custom`",
                ));
            }
            (Some(source), _) => {
                let program = JuryProgram {
                    source,
                    protocol: Protocol::Kattis,
                    extra_passes: limits::extra_passes(self)?,
                };
                problem.spec.task = if self.is("interactive") {
                    TaskType::Interactive {
                        interactor: Box::new(program),
                        checker: None,
                    }
                } else {
                    TaskType::batch(Checker::Program(program))
                };
                problem.origins.insert(Setting::Checker, ORIGIN.into());
            }
        }
        Ok(())
    }

    fn read_validators(&self, problem: &mut Package) {
        let of_inputs = [
            "input_validators",
            "input_format_validators",
            "input_validator",
        ];
        let inputs = self.validators_in(&problem.root, &of_inputs);
        let answers = self.validators_in(&problem.root, &["answer_validators", "answer_validator"]);

        let checks = &mut problem.self_checks;
        checks.validators = inputs.programs;
        checks.scripts = inputs.scripts;
        checks.answer_validators = answers.programs;
        checks.answer_scripts = answers.scripts;
        checks.protocol = Protocol::Kattis;
        checks.answers_may_be_notes = true;
    }

    fn validators_in(&self, root: &Path, folders: &[&str]) -> Validators {
        let is_script = |path: &PathBuf| has_extension(path, &["ctd", "viva"]);
        let holders = folders.iter().filter_map(|name| child(root, name));

        let mut found = Validators::default();
        for path in holders.flat_map(|folder| programs_in(&folder)) {
            if is_script(&path) {
                found.scripts.push(path);
            } else if path.is_dir() && entries(&path).iter().all(is_script) {
                found.scripts.extend(entries(&path));
            } else {
                found.programs.push(Program::Source(self.jury_source(path)));
            }
        }
        found
    }
}
