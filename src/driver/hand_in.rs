//! Puts a solution's files among its driver's, under the names that the driver expects.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::hand_in_java;
use super::name_clashes::{self, Clashes, Stems};
use crate::language::own_files::OwnFiles;
use crate::language::{Files, Language, Project, ProjectError, imported_names};
use crate::syntax::{Code, Family, c, rust};

/// Lets the linker prefer the driver's `main`.
const WEAK_MAIN: &[u8] = b"\n#pragma weak main\n";
/// The most files that a message lists as possible solutions.
const MAX_LISTED_CHOICES: usize = 5;

/// What a driver asks for.
struct Caller<'a> {
    language: &'a Language,
    /// All of its code.
    text: String,
    /// The names of the files and modules that it imports.
    imports: BTreeSet<String>,
    /// The folder of its main file.
    folder: PathBuf,
}

/// A solution's files, with each class in a file of its name.
pub fn as_project<'a>(own: OwnFiles) -> Project<'a> {
    let language = own.languages[0];
    let mut solution = Project {
        files: own.files,
        sources: own.sources,
        ..Project::default()
    };
    solution.sources.retain(|name| language.is_source(name));
    if language.family == Family::Java {
        solution.fix_names(language);
    }
    solution
}

/// The driver with the solution. `hand_in` is the name under which it expects that. Without one,
/// the names that trusted solutions have `supplied` show which of its files are placeholders.
pub fn join<'a>(
    mut solution: Project,
    mut driver: Project<'a>,
    hand_in: Option<&str>,
    supplied: &Stems,
) -> Result<Project<'a>, ProjectError> {
    let caller = Caller::new(&driver);
    let language = caller.language;

    let handed_in = match hand_in {
        Some(hand_in) => give_name(&mut solution, hand_in, &caller, &driver.files)?,
        None => Vec::new(),
    };
    if !handed_in.is_empty() {
        caller.check_that_none_is_shadowed(&solution, &handed_in, &driver.main)?;
        // It is a copy of what the author handed out, or the student's own test.
        let main = Path::new(driver.main.file_name().unwrap_or_default());
        if !handed_in.iter().any(|name| name == main) {
            name_clashes::remove(&mut solution, main);
        }
    }

    if language.family == Family::Java {
        if let Some(hand_in) = hand_in {
            hand_in_java::check_class(&solution, hand_in, &caller.text)?;
        }
        hand_in_java::fit_classes(&mut solution, &driver, &caller.text);
    }

    let clashes = Clashes::new(&driver, &caller.folder);
    let work = match hand_in {
        Some(_) => handed_in.clone(),
        None => clashes.work(&solution, supplied, |name| caller.imports_file(name))?,
    };
    clashes.settle(&mut solution, &work)?;
    caller.check_that_it_calls(&solution, hand_in)?;

    if language.family == Family::Rust
        && let [module] = &handed_in[..]
    {
        fit_modules(&mut solution, module)?;
    }

    for (name, mut content) in solution.files {
        let is_compiled = solution.sources.contains(&name) && !caller.includes(&name);
        if is_compiled && language.family.is_c_or_cpp() && content.contains_str("main") {
            content.extend(WEAK_MAIN);
        }

        let mut name = caller.folder.join(name);
        if name == driver.main {
            name.set_file_name(format!(
                "own_{}",
                name.file_name().unwrap_or_default().display()
            ));
        }
        driver.sources.retain(|other| *other != name);
        if is_compiled {
            driver.sources.push(name.clone());
        }
        driver.files.insert(name, content);
    }
    Ok(driver)
}

/// The driver with an empty file in the place of a solution.
pub fn join_empty<'a>(mut driver: Project<'a>, hand_in: Option<&str>) -> Project<'a> {
    let caller = Caller::new(&driver);
    if let Some(hand_in) = hand_in {
        let name = caller
            .lacking_import(hand_in, &[&driver.files])
            .unwrap_or_else(|| caller.usual_name(hand_in));
        driver.files.entry(caller.folder.join(name)).or_default();
    }
    driver
}

/// Finds the files that are the hand-in, and names them as the driver does. Gives their names.
fn give_name(
    solution: &mut Project,
    hand_in: &str,
    caller: &Caller,
    taken: &Files,
) -> Result<Vec<PathBuf>, ProjectError> {
    let language = caller.language;
    let mut names = Vec::new();
    for old in find(solution, hand_in, language)? {
        let is_source = language.is_source(&old);
        let lacking = caller.lacking_import(hand_in, &[taken, &solution.files]);
        let new = match lacking.or_else(|| caller.header_stub(hand_in, taken, solution, &old)) {
            Some(imported) => imported,
            None if !is_source => format!(
                "{hand_in}.{}",
                old.extension().unwrap_or_default().display()
            )
            .into(),
            None if !language.links_sources && !caller.includes(&old) => caller.usual_name(hand_in),
            None if taken.contains_key(&old) => caller.usual_name(hand_in),
            None => old.clone(),
        };

        let content = solution.files[&old].clone();
        if is_source {
            solution.files.remove(&old);
            solution.sources.retain(|name| *name != old);
            if language.is_source(&new) {
                solution.sources.push(new.clone());
            }
        }
        if !language.links_sources {
            lift(solution, old.parent().unwrap_or(&old));
        }
        // A header keeps its old name too, by which the solution's other files include it.
        solution.files.insert(new.clone(), content);
        names.push(new);
    }
    Ok(names)
}

/// The files that have the name, or else the only source or header.
fn find(
    solution: &Project,
    hand_in: &str,
    language: &Language,
) -> Result<Vec<PathBuf>, ProjectError> {
    let code: Vec<_> = solution
        .files
        .keys()
        .filter(|name| language.may_import(name))
        .cloned()
        .collect();

    let with_stem = |is_same: &dyn Fn(&std::ffi::OsStr) -> bool| -> Vec<PathBuf> {
        code.iter()
            .filter(|name| name.file_stem().is_some_and(is_same))
            .cloned()
            .collect()
    };
    let mut found = with_stem(&|stem| stem == hand_in);
    if found.is_empty() {
        found = with_stem(&|stem| stem.eq_ignore_ascii_case(hand_in));
    }

    let has_source = found.iter().any(|name| language.is_source(name));
    let has_code_in_header = found
        .iter()
        .any(|name| has_function_bodies(&solution.files[name], language));
    match (&solution.sources[..], &code[..]) {
        // Beside a header that holds the work, `main.c` is the student's own test.
        ([only], _)
            if !has_source
                && (!has_code_in_header || only.file_stem().is_some_and(|stem| stem != "main")) =>
        {
            found.push(only.clone());
        }
        ([], [only]) if found.is_empty() => found.push(only.clone()),
        _ => {}
    }

    let sources: Vec<_> = found
        .iter()
        .filter(|name| language.is_source(name))
        .collect();
    if sources.len() > 1
        || (found.is_empty() && (!language.links_sources || solution.sources.is_empty()))
    {
        let choices = if found.is_empty() { &code } else { &found };
        let choices: Vec<_> = choices
            .iter()
            .take(MAX_LISTED_CHOICES)
            .map(|name| name.to_string_lossy())
            .collect();
        return Err(ProjectError::Unusable(format!(
            "cannot tell which of {} is the solution; exactly one must be named `{hand_in}`",
            choices.join(", ")
        )));
    }
    Ok(found)
}

fn has_function_bodies(source: &[u8], language: &Language) -> bool {
    c::has_function_bodies(&Code::new(source, language.family))
}

/// Moves all that is in a folder to the top, so that the modules beside the hand-in stay beside it.
fn lift(solution: &mut Project, folder: &Path) {
    let lifted = |name: PathBuf| name.strip_prefix(folder).map(PathBuf::from).unwrap_or(name);
    let (inside, outside): (Files, Files) = std::mem::take(&mut solution.files)
        .into_iter()
        .partition(|(name, _)| name.starts_with(folder));
    solution.files = outside
        .into_iter()
        .chain(inside)
        .map(|(name, content)| (lifted(name), content))
        .collect();
    solution.sources = std::mem::take(&mut solution.sources)
        .into_iter()
        .map(lifted)
        .collect();
}

/// Lets a Rust file that was written as a program's root be a module.
fn fit_modules(solution: &mut Project, module: &Path) -> Result<(), ProjectError> {
    if solution.files.len() > 1
        && solution
            .files
            .values()
            .any(|content| rust::names_crate_root(content))
    {
        return Err(ProjectError::Unusable(
            "its paths start with `crate::`, but the driver is the crate's root".into(),
        ));
    }

    let others: Files = solution
        .files
        .iter()
        .filter(|(name, _)| *name != module)
        .map(|(name, content)| (module.with_extension("").join(name), content.clone()))
        .collect();
    solution.files.extend(others);

    let content = solution
        .files
        .get_mut(module)
        .expect("the hand-in is among the files");
    *content = rust::with_unused_main(content);
    Ok(())
}

impl<'a> Caller<'a> {
    fn new(driver: &Project<'a>) -> Self {
        let language = driver.languages[0];
        let code = driver
            .files
            .iter()
            .filter(|(name, _)| language.may_import(name));
        let text = code
            .map(|(_, content)| content.to_str_lossy())
            .collect::<Vec<_>>()
            .join("\n");

        let file_name = |path: String| path.rsplit('/').next().unwrap_or_default().to_owned();
        let imports = imported_names(text.as_bytes(), language)
            .into_iter()
            .map(file_name)
            .collect();
        Self {
            language,
            text,
            imports,
            folder: driver.main.parent().unwrap_or(Path::new("")).into(),
        }
    }

    fn usual_name(&self, hand_in: &str) -> PathBuf {
        format!("{hand_in}.{}", self.language.extensions[0]).into()
    }

    /// Whether it imports the file by its whole name, so that the file is not compiled by itself.
    fn includes(&self, name: &Path) -> bool {
        name.file_name()
            .is_some_and(|name| self.imports.contains(&*name.to_string_lossy()))
    }

    /// Whether it imports a file of the solution, with or without the extension.
    fn imports_file(&self, name: &Path) -> bool {
        name.parent() == Some(Path::new(""))
            && (self.includes(name) || self.includes(&name.with_extension("")))
    }

    /// A file of the hand-in's name that it imports, and that is not among `present`.
    fn lacking_import(&self, hand_in: &str, present: &[&Files]) -> Option<PathBuf> {
        let names = self
            .language
            .extensions
            .iter()
            .chain(&self.language.headers);
        let mut names = names.map(|extension| PathBuf::from(format!("{hand_in}.{extension}")));
        let is_present = |name: &PathBuf| {
            present.iter().any(|files| {
                files.contains_key(name) || files.contains_key(&self.folder.join(name))
            })
        };
        names.find(|name| self.includes(name) && !is_present(name))
    }

    /// The driver's own header of the hand-in's name, if the file `own` is to take its place. A
    /// header that only declares, or that the solution's source includes, is the interface and
    /// stays.
    fn header_stub(
        &self,
        hand_in: &str,
        taken: &Files,
        solution: &Project,
        own: &Path,
    ) -> Option<PathBuf> {
        let header = self
            .lacking_import(hand_in, &[&solution.files])
            .filter(|name| !self.language.is_source(name))?;
        let imports = imported_names(&solution.files[own], self.language);
        let is_interface = imports.contains(&*header.to_string_lossy())
            || (self.language.is_source(own)
                && !has_function_bodies(taken.get(&self.folder.join(&header))?, self.language));
        if is_interface { None } else { Some(header) }
    }

    /// Checks that the hand-in does not import a module of its own that has the name of the
    /// driver's main file.
    fn check_that_none_is_shadowed(
        &self,
        solution: &Project,
        handed_in: &[PathBuf],
        main: &Path,
    ) -> Result<(), ProjectError> {
        let name = main.file_name().unwrap_or_default();
        let stem = main.file_stem().unwrap_or_default();
        let mut imports = handed_in
            .iter()
            .flat_map(|own| imported_names(&solution.files[own], self.language));

        if solution.files.contains_key(Path::new(name))
            && imports.any(|import| Path::new(&import).file_stem() == Some(stem))
            && !self.language.links_sources
        {
            return Err(ProjectError::Unusable(format!(
                "it imports its own {}, which is also the driver's name",
                name.display()
            )));
        }
        Ok(())
    }

    /// Checks that a driver which must import the solution does. Otherwise it would test nothing,
    /// or a stub.
    fn check_that_it_calls(
        &self,
        solution: &Project,
        hand_in: Option<&str>,
    ) -> Result<(), ProjectError> {
        if self.language.links_sources {
            return Ok(());
        }

        let is_imported = |name: &PathBuf| self.imports_file(name);
        match hand_in {
            Some(hand_in) if self.text.contains(hand_in) => Ok(()),
            Some(hand_in) => Err(ProjectError::Unusable(format!(
                "the problem's driver never imports `{hand_in}`"
            ))),
            None if solution.sources.iter().any(is_imported) => Ok(()),
            None => Err(ProjectError::Unusable(
                "the problem's driver imports none of its files; \
                 `hand_in` in problem.toml would give it the right name"
                    .into(),
            )),
        }
    }
}
