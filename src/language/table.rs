//! The language table: the built-in one, with a user's file applied on top.

use std::collections::BTreeMap;
use std::path::Path;

use toml::{Spanned, Table, Value};

use super::Shebang;
use super::entry::{BUILD_AND_RUN, Language, MAKE, RUN, TableError};
use crate::model::Diagnostic;
use crate::syntax::Family;
use crate::text;

const BUILT_IN: &str = include_str!("languages.toml");

/// All known languages, in the order of preference.
pub struct Languages {
    all: Vec<Language>,
    warnings: Vec<Diagnostic>,
}

/// An entry of the user's file.
struct UsersEntry {
    line: usize,
    /// The built-in table has no language with its id.
    is_new: bool,
    has_build: bool,
}

/// The warning for compiler flags that ask for the leak checker. It needs ptrace, which the sandbox
/// forbids.
pub fn unchecked_leaks(flags: &[String]) -> Option<&'static str> {
    let sanitizers = flags
        .iter()
        .filter_map(|word| word.strip_prefix("-fsanitize="));
    if !sanitizers
        .flat_map(|list| list.split(','))
        .any(|name| name == "address" || name == "leak")
    {
        return None;
    }
    Some("memory leaks are not detected, as the sanitizer's leak checker cannot run in the sandbox")
}

impl Languages {
    pub fn load(users_file: Option<&Path>) -> Result<Self, Diagnostic> {
        let mut tables: BTreeMap<String, Table> =
            toml::from_str(BUILT_IN).expect("the built-in table is tested");
        let path = users_file.unwrap_or(Path::new("languages.toml"));
        let users_entries = match users_file {
            Some(path) => apply_users_file(path, &mut tables)?,
            None => BTreeMap::new(),
        };

        let mut languages = Vec::new();
        let mut warnings = Vec::new();
        for id in tables.keys() {
            let fault = |message: String| {
                Diagnostic::new(path, format!("[{id}] {message}"))
                    .at(users_entries.get(id).map(|entry| entry.line))
            };
            let mut language = resolve(id, &tables).map_err(|why| fault(why.to_string()))?;
            language.has_users_build = [id]
                .into_iter()
                .chain(&language.extends)
                .any(|id| users_entries.get(id).is_some_and(|entry| entry.has_build));

            if !language.environment.contains_key("ASAN_OPTIONS") {
                let warning = language
                    .build
                    .iter()
                    .find_map(|argv| unchecked_leaks(&argv.0));
                warnings.extend(warning.map(|warning| fault(warning.into())));
            }
            languages.push(language);
        }

        let families: Vec<_> = languages
            .iter()
            .map(|language| family_of(language, &languages))
            .collect();
        for (language, family) in languages.iter_mut().zip(families) {
            language.family = family;
        }

        let is_new = |language: &Language| {
            users_entries
                .get(&language.id)
                .is_some_and(|entry| entry.is_new)
        };
        // Mono stands in for .NET, unless the user has set it up.
        let is_stand_in = |language: &Language| {
            language.extends.is_some()
                || (language.id == "csharp" && !users_entries.contains_key("csharp"))
        };
        languages.sort_by_key(|language| (!is_new(language), is_stand_in(language)));
        Ok(Self {
            all: languages,
            warnings,
        })
    }

    /// Warnings about settings in the user's file that have no effect.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub fn all(&self) -> &[Language] {
        &self.all
    }

    pub fn with_id(&self, id: &str) -> Option<&Language> {
        self.all
            .iter()
            .chain([&*RUN, &*BUILD_AND_RUN, &*MAKE])
            .find(|language| language.id == id)
    }

    /// Whether a file has the extension of any language's sources or headers.
    pub fn is_code(&self, path: &Path) -> bool {
        self.all.iter().any(|language| language.may_import(path))
    }

    /// The language that a person means by its id, its name or its code, in any letter case.
    pub fn named(&self, name: &str) -> Option<&Language> {
        let find = |spelling: fn(&Language) -> &str| {
            self.all
                .iter()
                .find(|language| spelling(language).eq_ignore_ascii_case(name))
        };
        find(|language| &language.id)
            .or_else(|| find(|language| &language.name))
            .or_else(|| find(Language::code))
    }

    /// The language that a tool belongs to, given the tool's name or path.
    pub fn for_tool(&self, name: &str) -> Option<&Language> {
        let name = name.rsplit('/').next().unwrap_or(name);
        self.all.iter().find(|language| {
            language
                .tools
                .as_ref()
                .is_some_and(|tools| tools.0.is_match(name))
        })
    }

    /// The further entries of an installation that a tool needs, by all languages that name the
    /// tool.
    pub fn installation_of(&self, name: &str) -> Vec<&str> {
        let own = self.for_tool(name);
        let uses_it = |language: &&Language| {
            let mut commands = language.build.iter().chain([&language.run]);
            own.is_some_and(|own| own.id == language.id) || commands.any(|argv| argv.0[0] == name)
        };
        self.all
            .iter()
            .filter(uses_it)
            .flat_map(|language| &language.installation)
            .map(String::as_str)
            .collect()
    }

    /// The languages that a file's extension allows; a `#!` line puts one of them first.
    pub fn for_file(&self, path: &Path) -> Vec<&Language> {
        let mut found: Vec<_> = self
            .all
            .iter()
            .filter(|language| language.is_source(path))
            .collect();
        if found.len() > 1
            && let Some(named) =
                Shebang::read(path).and_then(|shebang| self.for_tool(shebang.name()))
        {
            found.sort_by_key(|language| language.id != named.id);
        }
        found
    }
}

/// Adds the keys in the user's file to the built-in tables, and gives that file's entries by id.
fn apply_users_file(
    path: &Path,
    tables: &mut BTreeMap<String, Table>,
) -> Result<BTreeMap<String, UsersEntry>, Diagnostic> {
    let text = text::read_settings(path).map_err(|error| Diagnostic::new(path, error))?;
    let located = |error: toml::de::Error| {
        let line = error.span().map(|span| text::line_at(&text, span.start));
        Diagnostic::new(path, error.message()).at(line)
    };

    // Read by itself first, while a bad key or value still has its line.
    toml::from_str::<BTreeMap<String, Language>>(&text).map_err(located)?;
    let users_tables: BTreeMap<String, Spanned<Table>> = toml::from_str(&text).map_err(located)?;

    let mut entries = BTreeMap::new();
    for (id, table) in users_tables {
        let entry = UsersEntry {
            line: text::line_at(&text, table.span().start),
            is_new: !tables.contains_key(&id),
            has_build: table.get_ref().contains_key("build"),
        };
        entries.insert(id.clone(), entry);
        tables.entry(id).or_default().extend(table.into_inner());
    }
    Ok(entries)
}

/// The language with this id, with the keys of the one that it extends.
fn resolve(id: &str, tables: &BTreeMap<String, Table>) -> Result<Language, TableError> {
    let mut table = Table::new();
    if let Some(base) = tables[id].get("extends").and_then(Value::as_str) {
        let found = tables
            .get(base)
            .filter(|base| !base.contains_key("extends"));
        table = found
            .ok_or_else(|| TableError::BadBase(base.into()))?
            .clone();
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
    language.links_sources = !language.has_placeholder("{main}");
    Ok(language)
}

/// A user's own entry is for the same language as a built-in one whose files it takes, or else as
/// the one that it extends.
fn family_of(language: &Language, all: &[Language]) -> Family {
    let shares_files = |other: &&Language| {
        other
            .extensions
            .iter()
            .any(|extension| language.extensions.contains(extension))
    };
    let mut relatives = [&language.id]
        .into_iter()
        .chain(all.iter().filter(shares_files).map(|other| &other.id))
        .chain(&language.extends);

    match relatives.find_map(|id| built_in_family(id)) {
        Some(family) => family,
        None if language.has_placeholder("{class}") => Family::Java,
        None => Family::Other,
    }
}

fn built_in_family(id: &str) -> Option<Family> {
    Some(match id {
        "c" => Family::C,
        "cpp" => Family::Cpp,
        "csharp" | "csharp-dotnet" => Family::CSharp,
        "go" => Family::Go,
        "java" => Family::Java,
        "javascript" => Family::JavaScript,
        "kotlin" => Family::Kotlin,
        "python" | "pypy" => Family::Python,
        "rust" => Family::Rust,
        "shell" => Family::Shell,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_entry_has_the_family_of_its_files_whatever_its_commands() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let table = "java = { run = 'java {main}' }
            clang = { endings = ['cc'], run = 'x' }
            cython = { extends = 'python', endings = ['pyx'] }
            groovy = { endings = ['groovy'], run = 'groovy {class}' }
            perl = { endings = ['pl'], run = 'perl {main}' }";
        std::fs::write(&file, table).unwrap();

        let languages = Languages::load(Some(file.path())).unwrap();
        for (id, family) in [
            ("java", Family::Java),
            ("kotlin", Family::Kotlin),
            ("clang", Family::Cpp),
            ("cython", Family::Python),
            ("groovy", Family::Java),
            ("perl", Family::Other),
        ] {
            assert_eq!(languages.with_id(id).unwrap().family, family, "{id}");
        }
    }

    #[test]
    fn extensions_ignore_case_except_for_c() {
        let languages = Languages::load(None).unwrap();
        let ids = |name| {
            languages
                .for_file(Path::new(name))
                .iter()
                .map(|found| found.id.clone())
                .collect::<Vec<_>>()
        };
        assert_eq!(ids("a.c"), ["c"]);
        assert_eq!(ids("a.C"), ["cpp"]);
        assert_eq!(ids("A.CPP"), ["cpp"]);
        assert_eq!(ids("a.Py"), ["python", "pypy"]);
        assert!(ids("a.txt").is_empty());
    }
}
