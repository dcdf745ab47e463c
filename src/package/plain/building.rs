//! The keys of `problem.toml` that say how solutions are built: `languages`, `flags`, `driver` and
//! `hand_in`.

use std::collections::BTreeMap;

use toml::{Spanned, Value};

use crate::driver::driver_languages;
use crate::language::{Language, Languages};
use crate::model::{Diagnostic, Driver, InvalidValue, Package};
use crate::package::scratch_file_name;
use crate::package::toml_file::{Entry, TomlFile};
use crate::syntax::Family;

/// Modules that are built in or loaded at the start, so Python prefers them to a file of that name.
const PYTHONS_OWN_MODULES: [&str; 14] = [
    "abc",
    "array",
    "codecs",
    "errno",
    "gc",
    "io",
    "itertools",
    "math",
    "os",
    "select",
    "site",
    "stat",
    "sys",
    "time",
];

/// The value of `flags`.
pub type Flags = BTreeMap<String, Spanned<Value>>;

pub fn read_languages(
    file: &TomlFile,
    entry: &Entry,
    table: &Languages,
    problem: &mut Package,
) -> Result<(), Diagnostic> {
    let languages = file.parse_list(entry, |name| named(name, table))?;
    if entry.is_none() {
        return Ok(());
    }
    if languages.is_empty() {
        return Err(file.fault_at(entry, "`languages` allows no language"));
    }

    let allows = |id: &str| languages.iter().any(|language| language.id == id);
    if allows("python") != allows("pypy") {
        problem.overlay.prefers_pypy = allows("pypy");
    }
    problem.overlay.languages = languages
        .iter()
        .map(|language| language.code().into())
        .collect();
    problem.overlay.languages.dedup();
    Ok(())
}

pub fn read_flags(
    file: &TomlFile,
    flags: &Flags,
    table: &Languages,
    problem: &mut Package,
) -> Result<(), Diagnostic> {
    for (name, value) in flags {
        let entry = Some(value.clone());
        let language = named(name, table).map_err(|why| file.fault_at(&entry, why))?;
        if language.build.is_empty() || language.is_interpreted() {
            return Err(file.fault_at(
                &entry,
                format!("{} is not compiled, so it takes no flags", language.name),
            ));
        }

        let words = file
            .parse_list(&entry, |text| {
                shell_words::split(text).map_err(InvalidValue::new)
            })?
            .concat();
        if let Some(warning) = crate::language::unchecked_leaks(&words) {
            problem.warnings.push(file.fault_at(&entry, warning));
        }

        problem
            .overlay
            .flags
            .entry(language.code().into())
            .or_default()
            .extend(words);
    }
    Ok(())
}

pub fn read_driver(
    file: &TomlFile,
    driver: &Entry,
    hand_in: &Entry,
    table: &Languages,
    problem: &mut Package,
) -> Result<(), Diagnostic> {
    let name = file.parse(hand_in, |name| parse_hand_in(name, table))?;
    // A name that the package's format gives is that of a whole program, which a driver is not for.
    if name.is_some() || driver.is_some() {
        problem.hand_in.clone_from(&name);
    }
    // Either key can say whose main source runs.
    problem.possible_driver.take_if(|main| {
        driver.is_some() || main.file_stem().and_then(|stem| stem.to_str()) == name.as_deref()
    });

    let Some(path) = file.parse(driver, |name| file.path_within(name))? else {
        return Ok(());
    };
    if !problem.overlay.include.is_empty() {
        return Err(file.fault_at(
            driver,
            "a package with an `include` folder cannot have a `driver` too",
        ));
    }

    let found = Driver {
        path,
        ignored: Vec::new(),
        hand_in: name,
        trusted: Vec::new(),
        faults: BTreeMap::new(),
    };
    let languages = driver_languages(&found, table);
    let has_python = languages
        .iter()
        .any(|language| language.family == Family::Python);
    if let Some(name) = found.hand_in.as_deref()
        && PYTHONS_OWN_MODULES.contains(&name)
        && has_python
    {
        return Err(file.fault_at(
            hand_in,
            format!("Python would import its own module `{name}`, and not the solution"),
        ));
    }
    if languages.is_empty() {
        return Err(file.fault_at(
            driver,
            "the driver has no source file in a known language, apart from the hand-in",
        ));
    }

    problem.overlay.driver = Some(found);
    Ok(())
}

fn parse_hand_in(name: &str, table: &Languages) -> Result<String, InvalidValue> {
    if table
        .all()
        .iter()
        .any(|language| language.may_import(name.as_ref()))
    {
        return Err(InvalidValue::new(format!(
            "`{name}` must be a name without an extension"
        )));
    }
    scratch_file_name(name)
}

fn named<'a>(name: &str, table: &'a Languages) -> Result<&'a Language, InvalidValue> {
    table.named(name).ok_or_else(|| {
        let ids: Vec<_> = table.all().iter().map(|language| &*language.id).collect();
        InvalidValue::new(format!("`{name}` is not one of: {}", ids.join(", ")))
    })
}
