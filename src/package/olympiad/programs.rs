//! The jury's programs in an olympiad task, and the task type that they make.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::model::{
    Checker, Comparison, Diagnostic, Driver, GeneratorCall, InvalidValue, JuryProgram, MIB, Method,
    Package, Processes, Protocol, Settings, Source, TaskType, TaskTypeError,
};
use crate::package::folder::{child, entries, is_no_program};
use crate::package::{scratch_file_name, stays_within};
use crate::text::has_extension;

/// CMS's limit on the files that a solution writes.
const OUTPUT_LIMIT: u64 = 1024 * MIB;
const MAX_PROCESSES: usize = 64;

pub fn has_stem(path: &Path, stems: &[&str]) -> bool {
    path.file_stem()
        .is_some_and(|stem| stems.iter().any(|name| stem.eq_ignore_ascii_case(name)))
}

/// The one program with one of these names in one of these folders. A source is preferred to what
/// was compiled from it.
pub fn find(root: &Path, folders: &[&str], stems: &[&str]) -> Result<Option<Source>, Diagnostic> {
    let files = folders
        .iter()
        .filter_map(|name| child(root, name))
        .flat_map(|folder| entries(&folder));
    let programs =
        files.filter(|path| !path.is_dir() && has_stem(path, stems) && !is_no_program(path));
    let (sources, binaries): (Vec<_>, Vec<_>) =
        programs.partition(|path| path.extension().is_some());

    if let [first, second, ..] = &sources[..] {
        let other = second.file_name().unwrap_or_default().display();
        return Err(
            Diagnostic::new(first, format!("has the same role as {other}"))
                .with_help("remove one of the two"),
        );
    }

    sources
        .into_iter()
        .chain(binaries)
        .next()
        .map(|path| existing(path).map(Source::new))
        .transpose()
}

/// Refuses a broken link: without its checker or grader, the task would be judged differently.
fn existing(path: PathBuf) -> Result<PathBuf, Diagnostic> {
    if path.exists() {
        Ok(path)
    } else {
        Err(Diagnostic::new(&path, "is a link that leads nowhere"))
    }
}

fn jury_program(source: Source) -> JuryProgram {
    JuryProgram {
        source,
        protocol: Protocol::Cms,
        extra_passes: 0,
    }
}

/// A checker program, or else CMS's own comparison.
pub fn checker(source: Option<Source>) -> Checker {
    match source {
        Some(source) => Checker::Program(jury_program(source)),
        None => Checker::Compare(Comparison {
            method: Method::TokensByLine,
            ..Comparison::default()
        }),
    }
}

pub fn communication(
    manager: Source,
    checker: Option<Source>,
    count: Option<usize>,
    use_fifos: bool,
) -> TaskType {
    TaskType::Communication {
        manager: Box::new(jury_program(manager)),
        checker: checker.map(jury_program),
        processes: Processes {
            count: count.unwrap_or(1),
            use_fifos,
        },
    }
}

pub fn parse_processes(text: &str) -> Result<usize, InvalidValue> {
    let count = text
        .parse()
        .ok()
        .filter(|count| (1..=MAX_PROCESSES).contains(count));
    count.ok_or_else(|| {
        InvalidValue::new(format!(
            "`{text}` is not a number from 1 to {MAX_PROCESSES}"
        ))
    })
}

/// The file that takes the place of stdin or stdout. The empty name stands for none.
pub fn parse_stream_file(name: &str) -> Result<Option<String>, InvalidValue> {
    if name.is_empty() {
        return Ok(None);
    }
    scratch_file_name(name).map(Some)
}

/// Whether the value of `user_io` asks for FIFOs.
pub fn parse_user_io(text: &str) -> Result<bool, InvalidValue> {
    match text {
        "fifo_io" => Ok(true),
        "std_io" => Ok(false),
        _ => Err(InvalidValue::new(format!(
            "`{text}` is not one of: fifo_io, std_io"
        ))),
    }
}

/// The graders or stubs with one of these names, at most `depth` names below a folder, and the
/// headers there. A solution is called `task` beside them.
pub fn driver(
    folder: &Path,
    depth: usize,
    stems: &[&str],
    task: &str,
) -> Result<Option<Driver>, Diagnostic> {
    let mut ignored = Vec::new();
    let mut has_main = false;
    for file in crate::package::folder::files(folder, |_| true)? {
        let is_main = has_stem(&file, stems) && !is_no_program(&file) && file.extension().is_some();
        if file.iter().count() > depth || !(is_main || has_extension(&file, &["h", "hpp"])) {
            ignored.push(file);
        } else if is_main {
            existing(folder.join(file))?;
            has_main = true;
        }
    }

    if !has_main {
        return Ok(None);
    }
    Ok(Some(Driver {
        path: folder.into(),
        ignored,
        hand_in: Some(task.into()),
        trusted: Vec::new(),
        faults: BTreeMap::new(),
    }))
}

/// A call of a generator that its own tool runs in `folder`, so that an argument may name a file
/// there.
pub fn generator_call(generator: Source, arguments: &[String], folder: &Path) -> GeneratorCall {
    let mut call = GeneratorCall::new(generator, arguments.into());
    for argument in arguments {
        let name = Path::new(argument.trim_start_matches("./"));
        if stays_within(name) && folder.join(name).is_file() {
            call.given_files.insert(name.into(), folder.join(name));
        }
    }
    call
}

/// Makes solutions build with `EVAL` defined. Many open the task's files only then.
pub fn define_eval(problem: &mut Package) {
    problem.overlay.defines.push("EVAL".into());
}

/// Sets the limits that the file `origin` gives.
pub fn set_limits(
    problem: &mut Package,
    settings: Settings,
    origin: &Path,
) -> Result<(), TaskTypeError> {
    problem.spec.limits.output = OUTPUT_LIMIT;
    let file_name = origin.file_name().unwrap_or_default().to_string_lossy();
    settings.apply(problem, &file_name)
}
