//! Finds a main source in the teacher's folder that may be the test of the students' other sources.

use std::path::{Path, PathBuf};

use super::commands::Commands;
use super::files::Files;
use crate::syntax::{self, Code, Family, printing};
use crate::text;

/// The template's main source, if it is only a part of the program and could pass by itself: it
/// holds one of the `expected` texts, or it prints and no test `has_input`.
pub fn possible_driver(
    commands: &Commands,
    files: &Files,
    expected: &[&str],
    has_input: bool,
) -> Option<PathBuf> {
    let build = commands.build.as_ref()?;
    let family = match build.language {
        "c" => Family::C,
        "cpp" => Family::Cpp,
        "java" => Family::Java,
        "python3" => Family::Python,
        _ => Family::JavaScript,
    };
    let read = |name: &Path| text::read_settings(&files.root.join(name)).unwrap_or_default();

    let built = Vec::from_iter(build.sources.iter().flat_map(|it| files.matching(it)));
    let has_main =
        |name: &&PathBuf| syntax::has_main(&Code::new(read(name).as_bytes(), family)) == Some(true);
    let main = match &commands.main {
        Some(started) => *files.matching(started).first()?,
        None => built.iter().copied().find(has_main)?,
    };
    let source = read(main);
    let code = Code::new(source.as_bytes(), family);

    let mut used = code.names();
    let imports = syntax::libraries(&code).into_iter();
    let imports = imports.chain(syntax::local_imports(&code).unwrap_or_default());
    used.extend(imports.filter_map(|import| stem(import.as_ref())));
    let is_used = |name: &PathBuf| {
        let is_code =
            name.extension() == main.extension() || text::has_extension(name, &["h", "hpp"]);
        name != main && is_code && stem(name).is_some_and(|stem| used.contains(&stem))
    };
    let has_other_parts =
        build.sources.len() > 1 || built.len() > 1 || files.names.iter().any(is_used);

    let printed = printing::printed_strings(&code);
    let is_printed = |text: &&str| {
        let mut strings = printed.iter().map(|span| &code.text()[span.clone()]);
        text.contains(char::is_alphabetic) && strings.any(|string| string.contains(text))
    };
    let could_pass = expected.iter().any(is_printed) || (printing::prints(&code) && !has_input);
    (has_other_parts && could_pass).then(|| files.root.join(main))
}

fn stem(path: &Path) -> Option<String> {
    Some(path.file_stem()?.to_str()?.to_owned())
}
