//! One test's entry in `generators.yaml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;
use sha2::{Digest, Sha512};

use super::DeclaredTest;
use crate::model::{
    AnswerOrigin, GeneratorCall, InputOrigin, Program, Recipe, Source, split_quoted_words,
};
use crate::package::kattis::Kattis;
use crate::package::stays_within;
use crate::package::yaml::{Yaml, scalar, words};

/// The extensions of a test's files.
pub const EXTENSIONS: [&str; 9] = [
    "in",
    "ans",
    "out",
    "yaml",
    "interaction",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
];
/// What `{name}` stands for, and so the name of the files that a generator may write.
const NAME: &str = "testcase";
const MAX_RETRIES: u32 = 1000;

static SEED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{seed(:[0-9]+)?\}").expect("the pattern is tested"));

/// The settings that an entry takes from the folders around it.
#[derive(Clone, Default)]
pub struct Inherited {
    /// Null stands for no solution at all.
    solution: Option<Value>,
    salt: String,
    retries: Option<u32>,
}

impl Inherited {
    pub fn with(&self, entry: &Value) -> Self {
        Self {
            solution: entry.get("solution").or(self.solution.as_ref()).cloned(),
            salt: scalar(&entry["random_salt"]).unwrap_or(self.salt.clone()),
            retries: scalar(&entry["retries"])
                .and_then(|text| text.parse().ok())
                .or(self.retries),
        }
    }
}

pub struct Rule<'a> {
    pub kattis: &'a Kattis,
    pub file: &'a Yaml,
    pub entry: &'a Value,
    pub count: i64,
    pub inherited: Inherited,
}

impl Rule<'_> {
    /// The test with this path under `data/`.
    pub fn test(&self, path: &Path, places: [PathBuf; 2]) -> DeclaredTest {
        let mut others = BTreeMap::new();
        let recipe = self.files().and_then(|files| {
            others = files;
            self.recipe(path, places, &mut others)
        });
        DeclaredTest {
            recipe,
            others,
            settings: self.entry["yaml"].clone(),
        }
    }

    fn recipe(
        &self,
        path: &Path,
        places: [PathBuf; 2],
        files: &mut BTreeMap<String, InputOrigin>,
    ) -> Result<Option<Recipe>, String> {
        let command = scalar(&self.entry["generate"])
            .or(scalar(self.entry).filter(|text| !text.ends_with(".in")));
        let mut call = command.map(|command| self.call(&command)).transpose()?;

        let has_settings = files.contains_key("yaml") || self.entry["yaml"].is_object();
        if let Some(call) = &mut call
            && !has_settings
            && !self.kattis.is_legacy
        {
            call.settings_file = Some(format!("{NAME}.yaml"));
        }

        let answer = match files.remove("ans") {
            Some(InputOrigin::File(path)) => AnswerOrigin::File(path),
            Some(InputOrigin::Text(text)) => AnswerOrigin::Text(text),
            _ => {
                if let Some(call) = &mut call {
                    call.answer_file = Some(format!("{NAME}.ans"));
                }
                self.made_answer(path)?
            }
        };

        let command = call.map(Box::new).map(InputOrigin::Command);
        match files.remove("in").or(command) {
            Some(input) => Ok(Some(Recipe::new(input, answer, places))),
            None if path.starts_with("sample") && !files.is_empty() => Ok(None),
            None => Err(
                "its entry has none of `generate`, `copy` and `in`, or the file to copy is absent"
                    .into(),
            ),
        }
    }

    fn made_answer(&self, path: &Path) -> Result<AnswerOrigin, String> {
        if !path.starts_with("sample") && !path.starts_with("secret") {
            return Ok(AnswerOrigin::Absent);
        } else if self.kattis.is("interactive") || self.kattis.is("multi-pass") {
            return Ok(AnswerOrigin::Text(String::new()));
        }
        Ok(match self.inherited.solution.as_ref().map(scalar) {
            None => AnswerOrigin::Solution(None),
            Some(None) => AnswerOrigin::Absent,
            Some(Some(name)) => {
                let path = self.within(&format!("../{}", name.trim_start_matches('/')))?;
                AnswerOrigin::Solution(Some(Box::new(Program::Source(Source::new(path)))))
            }
        })
    }

    /// A path from `generators/` that stays within the package.
    fn within(&self, name: &str) -> Result<PathBuf, String> {
        let generators = self.file.path.with_file_name("");
        let (start, inner) = match name.strip_prefix("../") {
            Some(inner) => (generators.parent().unwrap_or(&generators), inner),
            None => (&*generators, name),
        };
        if stays_within(inner.as_ref()) {
            Ok(start.join(inner))
        } else {
            Err(format!("`{name}` is not a path within the package"))
        }
    }

    /// The files that the entry copies or holds, by their extensions.
    fn files(&self) -> Result<BTreeMap<String, InputOrigin>, String> {
        let mut files = BTreeMap::new();
        let old_form =
            scalar(self.entry).and_then(|text| text.strip_suffix(".in").map(String::from));
        if let Some(base) = scalar(&self.entry["copy"]).or(old_form) {
            for extension in EXTENSIONS {
                let path = self.within(&format!("{base}.{extension}"))?;
                if path.is_file() {
                    files.insert(extension.into(), InputOrigin::File(path));
                }
            }
        }

        for extension in EXTENSIONS {
            if let Some(mut text) = scalar(&self.entry[extension]) {
                if !text.is_empty() && !text.ends_with('\n') {
                    text.push('\n');
                }
                files.insert(extension.into(), InputOrigin::Text(text));
            }
        }

        for extension in EXTENSIONS {
            let target = self.entry[extension]["link"]
                .as_str()
                .and_then(|target| files.get(target));
            if let Some(origin) = target.cloned() {
                files.insert(extension.into(), origin);
            }
        }
        Ok(files)
    }

    fn call(&self, command: &str) -> Result<GeneratorCall, String> {
        let mut command =
            String::from_utf8_lossy(&self.kattis.overlay.fill_constants(command.as_bytes()))
                .into_owned();
        if !self.entry["count"].is_null() {
            command = command.replace("{count}", &self.count.to_string());
        }
        let words = split_quoted_words(&command).map_err(|why| format!("`{command}`: {why}"))?;
        let (name, arguments) = words.split_first().ok_or("its command is empty")?;

        let repeat = if self.count == 1 {
            String::new()
        } else {
            format!(":{}", i128::from(self.count) - 1)
        };
        let hash = Sha512::digest([&self.inherited.salt, &repeat, command.trim()].concat());
        let seed = u32::from_be_bytes(*hash.last_chunk().expect("the hash has 64 bytes"));
        let with_text = |seed: &str| -> Vec<String> {
            arguments
                .iter()
                .map(|word| {
                    SEED.replace(&word.replace("{name}", NAME), seed)
                        .into_owned()
                })
                .collect()
        };
        let with_seed = |retry: u32| with_text(&(seed.wrapping_add(retry) % (1 << 31)).to_string());

        let generator = self
            .generator(name)
            .map_err(|why| format!("`{command}`: {why}"))?;
        Ok(GeneratorCall {
            tries: (0..self.inherited.retries.unwrap_or(1).clamp(1, MAX_RETRIES))
                .map(with_seed)
                .collect(),
            input_files: vec![format!("{NAME}.in")],
            ..GeneratorCall::new(generator, Vec::new()).written_as(&with_text(crate::model::SEED))
        })
    }

    /// A file or folder in `generators/`, or the files that the key `generators` lists, of which
    /// the first starts it.
    fn generator(&self, name: &str) -> Result<Source, String> {
        let listed = self.file.root["generators"]
            .get(name)
            .and_then(words)
            .filter(|files| !files.is_empty());

        let mut paths = Vec::new();
        for name in listed.unwrap_or(vec![name.into()]) {
            let path = self.within(&name)?;
            let real = path
                .canonicalize()
                .map_err(|_| format!("generators/ has no `{name}`"))?;
            paths.push((path, real));
        }

        let main = paths.remove(0).0;
        Ok(Source {
            companions: paths.into_iter().map(|(_, real)| real).collect(),
            ..self.kattis.jury_source(main)
        })
    }
}
