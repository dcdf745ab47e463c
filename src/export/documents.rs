//! The statement and the attachments, which are copied and never typeset.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::files::files_below;
use super::{Target, Writer};
use crate::model::{Diagnostic, Package};
use crate::text::has_extension;

/// Where formats keep a statement, with English first.
const STATEMENT_FOLDERS: [&str; 7] = [
    "statement",
    "problem_statement",
    "testo",
    "statements/.pdf/english",
    "statements/english",
    "statements/.pdf/russian",
    "",
];
const STATEMENT_STEMS: [&str; 7] = [
    "problem.en",
    "problem",
    "statement",
    "english",
    "testo",
    "task",
    "index",
];
const ATTACHMENT_FOLDERS: [&str; 3] = ["attachments", "att", "public"];
/// Files that a statement may show.
const IMAGES: [&str; 5] = ["png", "jpg", "jpeg", "svg", "pdf"];

pub fn write(writer: &mut Writer) -> Result<(), Diagnostic> {
    add_statement(writer)?;
    add_attachments(writer)
}

fn add_attachments(writer: &mut Writer) -> Result<(), Diagnostic> {
    let folder = if writer.target == Target::Cms {
        "att"
    } else {
        "attachments"
    };
    let root = &writer.problem.root;
    let secrets = secret_files(writer.problem);
    let mut attachments = Vec::new();
    for source in ATTACHMENT_FOLDERS {
        let listing = files_below(&root.join(source));
        attachments.extend(listing.files);
        for fault in listing.faults {
            writer.lose(format!("a part of {source}/ is left out: {fault}"));
        }
    }

    for (name, path) in attachments {
        if path.canonicalize().is_ok_and(|it| secrets.contains(&it)) {
            writer.lose(format!(
                "the attachment {} is left out: it belongs to a hidden test",
                name.display()
            ));
            continue;
        }

        // No target takes folders among them.
        let flat = Path::new(folder).join(name.file_name().unwrap_or_default());
        let is_nested = name.iter().count() > 1;
        let name = name.display();
        if !is_in_package(writer, &path) {
            writer.lose(format!(
                "the attachment {name} is left out: it links to a file outside the problem"
            ));
        } else if writer.draft.has(&flat) {
            writer.lose(format!(
                "the attachment {name} is left out: another has the same name"
            ));
        } else {
            writer.draft.add_copy(flat, &path)?;
            if is_nested {
                writer.lose(format!("the attachment {name} is moved out of its folder"));
            }
        }
    }
    Ok(())
}

/// The real paths of the inputs and answers that contestants may not see.
fn secret_files(problem: &Package) -> BTreeSet<PathBuf> {
    let mut secret = BTreeSet::new();
    let mut public = BTreeSet::new();
    for test in &problem.tests {
        let files = [
            (Some(&test.input), test.is_sample || problem.is_output_only),
            (test.answer.as_ref(), test.is_sample),
        ];
        for (path, is_public) in files {
            let set = if is_public { &mut public } else { &mut secret };
            set.extend(path.and_then(|it| it.canonicalize().ok()));
        }
    }
    &secret - &public
}

fn add_statement(writer: &mut Writer) -> Result<(), Diagnostic> {
    // Each row has an extension that the target takes, and the name of such a statement.
    let forms: &[_] = match writer.target {
        Target::Kattis => &[
            ("tex", "statement/problem.en.tex"),
            ("md", "statement/problem.en.md"),
            ("pdf", "statement/problem.en.pdf"),
        ],
        Target::Domjudge => &[
            ("pdf", "problem_statement/problem.pdf"),
            ("html", "problem_statement/problem.html"),
            ("txt", "problem_statement/problem.txt"),
            ("tex", "problem_statement/problem.en.tex"),
            ("md", "problem_statement/problem.txt"),
        ],
        Target::Cms => &[("pdf", "statement/statement.pdf")],
    };

    for &(extension, name) in forms {
        let Some(statement) = find_statement(writer, extension) else {
            continue;
        };
        writer.draft.add_copy(name, &statement)?;
        if extension == "tex" && writer.target == Target::Domjudge {
            writer.lose("the statement is LaTeX, which DOMjudge does not show; upload a PDF");
        }
        if ["tex", "md", "html"].contains(&extension) {
            add_images(writer, &statement, Path::new(name))?;
        }
        list_translations(writer, &statement);
        return Ok(());
    }

    writer.lose(match writer.target {
        Target::Cms => "there is no statement as a PDF; import the task with --no-statement",
        Target::Kattis | Target::Domjudge => "there is no statement in a form that the judge takes",
    });
    Ok(())
}

/// Notes the statements such as problem.sv.tex that are beside the one that is copied.
fn list_translations(writer: &mut Writer, statement: &Path) {
    for (name, _) in files_below(statement.parent().unwrap_or(statement)).files {
        let stem = name.with_extension("");
        let is_translation =
            stem.to_string_lossy().starts_with("problem.") && stem != Path::new("problem.en");
        if is_translation && has_extension(&name, &["tex", "md", "html", "pdf"]) {
            writer.lose(format!("the statement {} is left out", name.display()));
        }
    }
}

pub fn title(writer: &Writer) -> String {
    let stated = writer.problem.title.clone();
    stated
        .or_else(|| title_in_statement(writer))
        .unwrap_or_else(|| writer.problem.name.clone())
}

/// The title of a LaTeX statement, unless it has markup. A legacy Kattis package may have no other.
fn title_in_statement(writer: &Writer) -> Option<String> {
    let text = crate::text::read_settings(&find_statement(writer, "tex")?).ok()?;
    let command = |line: &str| Some(line.trim().strip_prefix("\\problemname{")?.to_owned());
    let rest = text.lines().find_map(command)?;
    let title = rest.split_once('}')?.0.trim();
    let is_plain = !title.is_empty() && !title.contains(['\\', '$', '{']);
    is_plain.then(|| title.into())
}

fn find_statement(writer: &Writer, extension: &str) -> Option<PathBuf> {
    let places = STATEMENT_FOLDERS.iter().flat_map(|folder| {
        let folder = writer.problem.root.join(folder);
        STATEMENT_STEMS.map(|stem| folder.join(format!("{stem}.{extension}")))
    });
    // The Kattis format cannot typeset the LaTeX of other formats.
    let is_usable = |path: &PathBuf| {
        let has_title = |text: String| text.contains("\\problemname");
        extension != "tex" || crate::text::read_settings(path).is_ok_and(has_title)
    };
    places
        .filter(|path| is_in_package(writer, path))
        .find(is_usable)
}

/// Copies the images that a statement shows.
fn add_images(writer: &mut Writer, statement: &Path, copy: &Path) -> Result<(), Diagnostic> {
    let text =
        crate::text::read_settings(statement).map_err(|error| Diagnostic::new(statement, error))?;
    if text.contains("\\input{") || text.contains("\\include{") {
        writer.lose("the files that the statement reads with \\input or \\include are left out");
    }

    let folder = statement.parent().unwrap_or(statement);
    let mut left_out = Vec::new();
    for (name, path) in files_below(folder).files {
        let beside = copy.with_file_name(&name);
        if !has_extension(&name, &IMAGES) || writer.draft.has(&beside) {
            continue;
        }
        if shows(&text, &name) && is_in_package(writer, &path) {
            writer.draft.add_copy(beside, &path)?;
        } else {
            left_out.push(name.display().to_string());
        }
    }

    // A macro or \graphicspath may show an image in a way that is not seen here.
    if !left_out.is_empty() {
        let names = left_out.join(", ");
        writer.lose(format!(
            "these files beside the statement are left out: {names}"
        ));
    }
    Ok(())
}

/// Whether a statement refers to an image. A mere word must not count, or "solution" in the text
/// would give contestants solution.pdf.
fn shows(statement: &str, image: &Path) -> bool {
    let has_whole_name = ["{", "(", "<", "\"", "'", "=", "]: ", "./"]
        .iter()
        .any(|start| statement.contains(&format!("{start}{}", image.display())));

    // LaTeX finds an image without its extension.
    let stem = image.with_extension("");
    let arguments = ["", "./"].map(|start| format!("{{{start}{}}}", stem.display()));
    let has_stem = statement
        .lines()
        .filter(|line| line.contains("\\includegraphics") || line.contains("\\illustration"))
        .any(|line| arguments.iter().any(|it| line.contains(it)));

    has_whole_name || has_stem
}

/// Contestants get these files, so a link must not bring in any others of the user's.
pub fn is_in_package(writer: &Writer, path: &Path) -> bool {
    match (path.canonicalize(), writer.problem.root.canonicalize()) {
        (Ok(real), Ok(root)) => real.is_file() && real.starts_with(root),
        _ => false,
    }
}
