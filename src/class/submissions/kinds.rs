//! What a file that was handed in is, by its name and its first bytes.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::names::words;
use crate::language::{Language, Languages, Shebang, is_binary, is_makefile, notebook};
use crate::model::name_words;
use crate::text::{self, has_extension};

const ARCHIVES: [&str; 9] = ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz", "zst", "jar"];
/// Extensions of programs that the built-in language table lacks.
const OTHER_CODE: [&str; 23] = [
    "rb", "hs", "pas", "ts", "php", "pl", "r", "m", "scala", "swift", "lua", "ml", "jl", "dart",
    "vb", "rkt", "scm", "lisp", "f90", "asm", "zig", "nim", "sb3",
];
/// The extensions of documents, data, projects' settings, and what compilers make.
const DOCUMENTS: [&str; 55] = [
    "md",
    "txt",
    "pdf",
    "doc",
    "docx",
    "odt",
    "rtf",
    "tex",
    "pptx",
    "png",
    "jpg",
    "jpeg",
    "gif",
    "svg",
    "html",
    "csv",
    "tsv",
    "dat",
    "xlsx",
    "json",
    "xml",
    "toml",
    "yaml",
    "yml",
    "log",
    "in",
    "out",
    "ans",
    "exe",
    "bak",
    "orig",
    "swp",
    "tmp",
    "pyc",
    "o",
    "obj",
    "class",
    "pdb",
    "dll",
    "iml",
    "cfg",
    "ini",
    "properties",
    "gradle",
    "lock",
    "mod",
    "sln",
    "csproj",
    "vcxproj",
    "filters",
    "user",
    "config",
    "cbp",
    "depend",
    "layout",
];

/// The extensions of the documents and pictures in which people hand in code.
const PRINTOUTS: [&str; 10] = [
    "doc", "docx", "html", "jpeg", "jpg", "odt", "pdf", "png", "pptx", "rtf",
];
/// The words by which a document's name says that it is prose.
const PROSE_WORDS: [&str; 6] = [
    "essay",
    "instructions",
    "notes",
    "reflection",
    "report",
    "writeup",
];

const NO_EXTENSION: &str = "looks like a program, but lacks its language's extension; rename it";

/// The size beyond which a text is taken for data.
const MAX_TYPED_BYTES: u64 = 64 << 10;

/// A line that most programs in the usual languages have, and prose does not.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?m)^\s*(#include\s*[<"]|def \w+\(|print\(|public (static|class) |fn main\(|\w[\w, ]*=.*input\()"#;
    Regex::new(pattern).expect("the pattern is tested")
});

pub enum Kind<'a> {
    Source(&'a Language),
    /// A compiled program, or a script whose `#!` line names its language.
    Executable,
    Makefile,
    Header,
    /// It may hold a program, but cannot be judged. The reason follows the file's name.
    Unusable(String),
    /// A document, data, or what a compiler made.
    Other,
}

impl<'a> Kind<'a> {
    /// The kind of a file that can be read.
    pub fn of(path: &Path, languages: &'a Languages) -> Self {
        let is_source = |path: &Path| !languages.for_file(path).is_empty();
        if let Some(language) = languages.for_file(path).first() {
            Self::Source(language)
        } else if notebook::is_notebook(path)
            && let Some(python) = languages.for_file(Path::new("notebook.py")).first()
        {
            match notebook::read(path) {
                Ok(_) => Self::Source(python),
                Err(why) => Self::Unusable(why.to_string()),
            }
        } else if is_makefile(path) {
            Self::Makefile
        } else if languages
            .all()
            .iter()
            .any(|language| language.may_import(path))
        {
            Self::Header
        } else if has_extension(path, &["txt"]) && is_source(&path.with_extension("")) {
            Self::Unusable("was saved as a text file; take .txt off its name".into())
        } else if has_extension(path, &["txt"]) && looks_like_code(path) {
            Self::Unusable(NO_EXTENSION.into())
        } else if is_document(path) {
            Self::Other
        } else if is_binary(path) || Shebang::read(path).is_some() {
            Self::Executable
        } else if has_extension(path, &ARCHIVES) {
            Self::Unusable("is an archive, and only zips are opened; unpack it".into())
        } else if has_extension(path, &OTHER_CODE) {
            Self::Unusable(
                "is in no known language; convert it, or add its language with --languages".into(),
            )
        } else if looks_like_code(path) {
            Self::Unusable(NO_EXTENSION.into())
        } else {
            Self::Other
        }
    }
}

fn looks_like_code(path: &Path) -> bool {
    let is_readme = path
        .file_stem()
        .is_some_and(|stem| stem.eq_ignore_ascii_case("readme"));
    let is_small = path
        .metadata()
        .is_ok_and(|file| file.len() <= MAX_TYPED_BYTES);
    !is_readme && is_small && text::read_settings(path).is_ok_and(|text| CODE.is_match(&text))
}

/// Whether a file's extension shows that it is not a program.
pub fn is_document(path: &Path) -> bool {
    has_extension(path, &DOCUMENTS)
}

/// Whether a title is that of a file which a project has before any work is done.
pub fn is_boilerplate(title: &str) -> bool {
    ["readme", "license", "pyvenv"].contains(&name_words(title).concat().as_str())
}

/// Whether a document may show a program, as `q2.docx` may and `report.pdf` does not.
pub fn may_show_a_program(path: &Path) -> bool {
    let title = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_prose = words(&title)
        .iter()
        .any(|word| PROSE_WORDS.contains(&word.as_str()));
    has_extension(path, &PRINTOUTS) && !is_prose
}
