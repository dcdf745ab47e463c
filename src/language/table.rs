//! The language table: the built-in one, with a user's file laid over it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use toml::{Spanned, Table, Value};

use super::Shebang;
use crate::model::{Diagnostic, parse_size};
use crate::text;

const BUILT_IN: &str = include_str!("languages.toml");

/// The pseudo-language of a jury's program that brings scripts. The shell lets them lack a `#!` line.
pub(super) static RUN: LazyLock<Language> = LazyLock::new(|| scripts("./run", ""));
pub(super) static BUILD_AND_RUN: LazyLock<Language> = LazyLock::new(|| scripts("./build", "build = 'sh -c ./build'"));

/// The pseudo-language of a program that its own Makefile builds. What runs is the executable that the build made.
pub(super) static MAKE: LazyLock<Language> = LazyLock::new(|| {
    let keys = "name = 'Make'\nheaders = ['mk']\nbuild = 'make'\nrun = '{folder}/program'";
    Language { id: "./Makefile".into(), ..toml::from_str(keys).expect("the keys are tested") }
});

fn scripts(id: &str, build: &str) -> Language {
    let run = r#"run = "sh -c 'exec \"$0\" \"$@\"' {main}""#;
    let language = toml::from_str(&["name = 'Scripts'", run, build].join("\n")).expect("the keys are tested");
    Language { id: id.into(), ..language }
}

/// An entry of the language table: how its files are recognised, built and run.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub id: String,
    pub name: String,
    extends: Option<String>,
    #[serde(rename = "endings")]
    pub extensions: Vec<String>,
    /// The extensions of files that go with the sources but are not compiled themselves.
    pub headers: Vec<String>,
    pub imports: Option<Pattern>,
    pub has_main: Option<Pattern>,
    /// The name that a single source file must have.
    pub file_name: Option<String>,
    /// Alternative build commands, of which the first that works on this host is used.
    #[serde(deserialize_with = "one_or_more")]
    pub build: Vec<Argv>,
    /// The folder, within the compiler's home, in which it keeps what every program needs.
    pub build_cache: Option<PathBuf>,
    pub run: Argv,
    pub environment: BTreeMap<String, String>,
    /// The names of its tools, as a command line or a `#!` line gives them.
    pub tools: Option<Pattern>,
    pub locate: Option<Argv>,
    pub version: Option<Argv>,
    #[serde(deserialize_with = "size")]
    pub runtime_memory: u64,
    pub out_of_memory: Option<String>,
    #[serde(deserialize_with = "one_or_more")]
    pub crashed: Vec<String>,
    pub empty_program: Option<String>,
}

/// A regular expression in the language table.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub Regex);

/// A command in the language table, split as a shell would split it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Argv(pub Vec<String>);

/// A mistake in an entry of the language table.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error(transparent)]
    Quoting(#[from] shell_words::ParseError),
    #[error("the command is empty")]
    EmptyCommand,
    #[error("extends `{0}`, which is unknown or extends another itself")]
    BadBase(String),
    #[error("{}", .0.message())]
    BadValue(toml::de::Error),
    #[error("needs both `endings` and `run`")]
    Incomplete,
}

impl TryFrom<String> for Pattern {
    type Error = regex_lite::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Regex::new(&text).map(Self)
    }
}

impl TryFrom<String> for Argv {
    type Error = TableError;

    fn try_from(text: String) -> Result<Self, TableError> {
        let argv = shell_words::split(&text)?;
        if argv.is_empty() { Err(TableError::EmptyCommand) } else { Ok(Self(argv)) }
    }
}

fn one_or_more<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Vec<T>, D::Error> {
    match Value::deserialize(deserializer)? {
        list @ Value::Array(_) => list.try_into(),
        one => one.try_into().map(|item| vec![item]),
    }
    .map_err(D::Error::custom)
}

fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    parse_size(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}

impl Language {
    /// The name by which a problem refers to it, which is the Kattis format's.
    pub fn code(&self) -> &str {
        match &*self.id {
            "python" | "pypy" => "python3",
            "shell" => "bash",
            id => id,
        }
    }

    pub fn is_make(&self) -> bool {
        self.id == MAKE.id
    }

    /// Whether a program's sources are all named to the compiler, and do not import each other.
    pub fn links_sources(&self) -> bool {
        !self.needs("{main}")
    }

    /// Whether the sources themselves are run, so that a build at most checks them.
    pub fn is_interpreted(&self) -> bool {
        self.run.0.iter().any(|word| word.contains("{main}"))
    }

    pub fn is_source(&self, path: &Path) -> bool {
        self.listed_extension(path).is_some()
    }

    /// A source file's extension, as the table spells it.
    pub(super) fn listed_extension(&self, path: &Path) -> Option<&String> {
        let extension = path.extension()?;
        // `.C` is C++ and `.c` is C, but `.CPP` is `.cpp`.
        let matches =
            |known: &&String| extension == known.as_str() || (known.len() > 1 && extension.eq_ignore_ascii_case(known));
        self.extensions.iter().find(matches)
    }

    /// Whether a file has the extension of a source or a header.
    pub fn may_import(&self, path: &Path) -> bool {
        self.is_source(path) || text::has_extension(path, &self.headers)
    }

    /// Whether a build or run command holds a placeholder such as `{class}`.
    pub fn needs(&self, placeholder: &str) -> bool {
        self.build.iter().chain([&self.run]).flat_map(|argv| &argv.0).any(|word| word.contains(placeholder))
    }
}

/// All known languages, in the order of preference.
pub struct Languages {
    all: Vec<Language>,
    warnings: Vec<Diagnostic>,
}

/// The warning for compiler flags that ask for the leak checker. It needs ptrace, which the sandbox forbids.
pub fn unchecked_leaks(flags: &[String]) -> Option<&'static str> {
    let sanitizers = flags.iter().filter_map(|word| word.strip_prefix("-fsanitize="));
    if !sanitizers.flat_map(|list| list.split(',')).any(|name| name == "address" || name == "leak") {
        return None;
    }
    Some("memory leaks are not detected, as the sanitizer's leak checker cannot run in the sandbox")
}

impl Languages {
    pub fn load(users_file: Option<&Path>) -> Result<Self, Diagnostic> {
        let mut tables: BTreeMap<String, Table> = toml::from_str(BUILT_IN).expect("the built-in table is tested");
        let path = users_file.unwrap_or(Path::new("languages.toml"));
        let mut lines = BTreeMap::new();
        if users_file.is_some() {
            let text = text::read_settings(path).map_err(|error| Diagnostic::new(path, error))?;
            let located = |error: toml::de::Error| {
                let line = error.span().map(|span| text::line_at(&text, span.start));
                Diagnostic::new(path, error.message()).at(line)
            };
            // Read by itself first, while a bad key or value still has its line.
            toml::from_str::<BTreeMap<String, Language>>(&text).map_err(located)?;
            for (id, table) in toml::from_str::<BTreeMap<String, Spanned<Table>>>(&text).map_err(located)? {
                lines.insert(id.clone(), (text::line_at(&text, table.span().start), !tables.contains_key(&id)));
                tables.entry(id).or_default().extend(table.into_inner());
            }
        }
        let (mut languages, mut warnings) = (Vec::new(), Vec::new());
        for id in tables.keys() {
            let fault = |message: String| {
                Diagnostic::new(path, format!("[{id}] {message}")).at(lines.get(id).map(|found| found.0))
            };
            let language = resolve(id, &tables).map_err(|why| fault(why.to_string()))?;
            if !language.environment.contains_key("ASAN_OPTIONS") {
                let warning = language.build.iter().find_map(|argv| unchecked_leaks(&argv.0));
                warnings.extend(warning.map(|warning| fault(warning.into())));
            }
            languages.push(language);
        }
        let is_new = |language: &Language| lines.get(&language.id).is_some_and(|found| found.1);
        languages.sort_by_key(|language| (!is_new(language), language.extends.is_some()));
        Ok(Self { all: languages, warnings })
    }

    /// What the user's file asks for in vain.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub fn all(&self) -> &[Language] {
        &self.all
    }

    pub fn with_id(&self, id: &str) -> Option<&Language> {
        self.all.iter().chain([&*RUN, &*BUILD_AND_RUN, &*MAKE]).find(|language| language.id == id)
    }

    /// The language that a person means by its id, its name or its code, in any letter case.
    pub fn named(&self, name: &str) -> Option<&Language> {
        let find = |spelling: fn(&Language) -> &str| {
            self.all.iter().find(|language| spelling(language).eq_ignore_ascii_case(name))
        };
        find(|language| &language.id).or_else(|| find(|language| &language.name)).or_else(|| find(Language::code))
    }

    /// The language that a tool belongs to, given the tool's name or path.
    pub fn for_tool(&self, name: &str) -> Option<&Language> {
        let name = name.rsplit('/').next().unwrap_or(name);
        self.all.iter().find(|language| language.tools.as_ref().is_some_and(|tools| tools.0.is_match(name)))
    }

    /// The languages that a file's extension allows; a `#!` line puts one of them first.
    pub fn for_file(&self, path: &Path) -> Vec<&Language> {
        let mut found: Vec<_> = self.all.iter().filter(|language| language.is_source(path)).collect();
        if found.len() > 1
            && let Some(named) = Shebang::read(path).and_then(|shebang| self.for_tool(shebang.name()))
        {
            found.sort_by_key(|language| language.id != named.id);
        }
        found
    }
}

fn resolve(id: &str, tables: &BTreeMap<String, Table>) -> Result<Language, TableError> {
    let mut table = Table::new();
    if let Some(base) = tables[id].get("extends").and_then(Value::as_str) {
        let found = tables.get(base).filter(|base| !base.contains_key("extends"));
        table = found.ok_or_else(|| TableError::BadBase(base.into()))?.clone();
        table.remove("name");
    }
    table.extend(tables[id].clone());
    table.entry("name").or_insert(id.into());
    let mut language: Language = table.try_into().map_err(TableError::BadValue)?;
    if language.extensions.is_empty() || language.run.0.is_empty() {
        return Err(TableError::Incomplete);
    }
    for extension in language.extensions.iter_mut().chain(&mut language.headers) {
        *extension = extension.trim_start_matches('.').into();
    }
    language.id = id.into();
    Ok(language)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extensions_ignore_case_except_for_c() {
        let languages = Languages::load(None).unwrap();
        let ids = |name| languages.for_file(Path::new(name)).iter().map(|found| found.id.clone()).collect::<Vec<_>>();
        assert_eq!(ids("a.c"), ["c"]);
        assert_eq!(ids("a.C"), ["cpp"]);
        assert_eq!(ids("A.CPP"), ["cpp"]);
        assert_eq!(ids("a.Py"), ["python", "pypy"]);
        assert!(ids("a.txt").is_empty());
    }
}
