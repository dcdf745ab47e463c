//! Finds a suite's data files that only its hidden cases read.

use std::collections::HashSet;
use std::path::Path;

use super::pytest;
use crate::language::Files;
use crate::syntax::{Code, Family};
use crate::text::has_extension;

/// The functions with which a case can find files without naming them.
const LISTING_FUNCTIONS: [&str; 10] = [
    "copytree",
    "glob",
    "iglob",
    "iterdir",
    "listFiles",
    "listdir",
    "newDirectoryStream",
    "rglob",
    "scandir",
    "walk",
];

/// Takes out of the `visible` files the data that the `whole` suite names and they do not.
pub fn remove(visible: &mut Files, whole: &Files, family: Family) {
    let lists_folders = |code: Code| {
        let names = code.names();
        LISTING_FUNCTIONS.iter().any(|name| names.contains(*name))
            || code.has_words(&["Files", ".", "list"])
    };
    if sources(visible, family).any(lists_folders) {
        return;
    }

    let named_by_visible = path_parts(visible, family);
    let named_by_any = path_parts(whole, family);
    visible.retain(|name, _| {
        let is_in = |parts: &HashSet<String>, part: &Path| parts.contains(&*part.to_string_lossy());
        let file = Path::new(name.file_name().unwrap_or_default());
        let stem = file.with_extension("");
        if !is_data(name) || is_in(&named_by_visible, file) || is_in(&named_by_visible, &stem) {
            return true;
        }

        // A number in a string is more likely a value than a file's name.
        let mut ways_to_name = vec![file];
        if stem.to_string_lossy().contains(char::is_alphabetic) {
            ways_to_name.push(&stem);
        }
        ways_to_name.extend(inner_folders(name));
        let is_hidden =
            |part: &&Path| is_in(&named_by_any, part) && !is_in(&named_by_visible, part);
        !ways_to_name.iter().any(is_hidden)
    });
}

fn is_data(name: &Path) -> bool {
    !has_extension(name, &["py", "java", "jar"])
        && !pytest::SETTINGS.iter().any(|file| name.ends_with(file))
}

/// The folders above a file that a case must name to reach it: those below the suite's own folder,
/// or below Maven's `resources`.
fn inner_folders(name: &Path) -> impl Iterator<Item = &Path> {
    let top = name.iter().position(|part| part == "resources");
    let folders = name.parent().into_iter().flatten();
    folders.skip(top.unwrap_or(0) + 1).map(Path::new)
}

fn sources(files: &Files, family: Family) -> impl Iterator<Item = Code<'_>> {
    let sources = files
        .iter()
        .filter(|(name, _)| has_extension(name, &["py", "java"]));
    sources.map(move |(_, source)| Code::new(source, family))
}

/// The pieces of the sources' strings that may be the name of a file or folder.
fn path_parts(files: &Files, family: Family) -> HashSet<String> {
    let mut parts = HashSet::new();
    for code in sources(files, family) {
        for piece in code.literals().flat_map(|it| it.split(['"', '\'', '/'])) {
            // A command line has several names in one string.
            let words = piece.split_whitespace().filter(|word| word.contains('.'));
            parts.extend(words.chain([piece]).map(String::from));
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_kept(file: &str, visible: &str, hidden: &str) -> bool {
        let mut files = Files::from([(file.into(), Vec::new()), ("t/a.py".into(), visible.into())]);
        let mut whole = files.clone();
        whole.insert("t/b.py".into(), hidden.into());
        remove(&mut files, &whole, Family::Python);
        files.contains_key(Path::new(file))
    }

    #[test]
    fn data_goes_if_only_hidden_cases_can_name_it() {
        for (file, visible, hidden, expected) in [
            ("t/big.txt", "open('t/a.txt')", "open('t/big.txt')", false),
            ("t/big.txt", "# big.txt", "run('sum < big.txt > x')", false),
            ("t/big.txt", "load('small')", "load('big')", false),
            ("t/more/1.txt", "f't/{n}.txt'", "f't/more/{n}.txt'", false),
            ("t/big.txt", "load('big')", "open('t/big.txt')", true),
            ("t/big.txt", "HERE.glob('*')", "open('t/big.txt')", true),
            ("t/1.txt", "HERE / f'{n}.txt'", "f('1', 't/2.txt')", true),
        ] {
            assert_eq!(
                is_kept(file, visible, hidden),
                expected,
                "{visible} {hidden}"
            );
        }
    }
}
