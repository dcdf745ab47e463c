//! Runs a test's shell command in place of the solution.
//!
//! The solution runs from its build, and none of its code or variables reach the shell. So it has
//! no file that a tool of the command would start or import.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Case;
use super::case::TEXT_EXTENSIONS;
use crate::launch::{Contents, Executable, open, replace, store, store_executable};
use crate::model::{INPUT_PLACEHOLDER, PROGRAM_PLACEHOLDER, TestCommand};
use crate::sandbox::{Command, Fault, Sandbox, Step};
use crate::text;

const BASH: &str = "/bin/bash";
/// The name with which the shell starts its own messages.
pub const SHELL_NAME: &str = "test command";
/// What the shell says if a setup ends it, so that the command never runs.
pub const SETUP_EXITED: &str = "the setup exited before the command";
/// The file in the working folder that `{program}` stands for.
const PROGRAM: &str = ".program";

/// Fills the scratch folder, and gives the shell that runs the command there.
pub fn prepare(
    command: &TestCommand,
    solution: &Executable,
    case: Case,
    sandbox: &Sandbox,
) -> Result<Command, Fault> {
    let given = store_given(command, solution, case, sandbox)?;
    store_own_data(solution, case, &given, sandbox)?;

    let mut script = String::new();
    if let Some(setup) = &command.setup {
        script += &format!("exec 9>&2; trap 'echo \"$0: {SETUP_EXITED}\" >&9' EXIT\n");
        script += &format!("{{ :\n{}\n}} </dev/null >/dev/null 2>&1\n", setup.text);
        script += "trap - EXIT; exec 9>&-\n";
        for name in setup.results().chain(&setup.private) {
            script += &format!("rm -f -- {}\n", shell_words::quote(name));
        }
    }
    script += &command.text;
    let shell = shell(&script, solution, case, sandbox);

    let names = command.program_names.iter().map(Path::new);
    for name in names.chain([Path::new(PROGRAM)]) {
        if !given.is_in_the_way_of(name) {
            if let Some(folder) = name.parent()
                && folder != ""
            {
                sandbox
                    .scratch()
                    .create_folder(folder)
                    .step("make the program's folder")?;
            }
            store_program(name, solution, case, &shell, sandbox)?;
        }
    }
    Ok(shell)
}

/// Stores the package's files and the input.
pub fn store_given(
    command: &TestCommand,
    solution: &Executable,
    case: Case,
    sandbox: &Sandbox,
) -> Result<Contents, Fault> {
    let mut given = Contents::of(&case.test.files)?;
    for (name, path) in &command.files {
        // A file that the solution is to write may be left from the author's own run.
        let expected = case.test.expected.files.get(name);
        if expected.is_none_or(|expected| fs::read(expected).ok() != fs::read(path).ok()) {
            given.files.entry(name.into()).or_insert(path.clone());
        }
    }
    if !command.folder.is_empty() {
        given.folders.insert(command.folder.clone().into());
    }
    given
        .folders
        .extend(command.output_folder.iter().map(PathBuf::from));

    for name in &given.folders {
        let made = sandbox.scratch().create_folder(name);
        made.step("make a folder for the test's files")?;
    }
    for (name, path) in &given.files {
        store_executable(sandbox, name, content_of(name, path, case)?)?;
    }

    let mut input_names = command.input_names.clone();
    if case.has_input_placeholder(solution) {
        input_names.push(case.test.input_name());
    }
    for name in input_names {
        store_executable(sandbox, name.as_ref(), case.input()?)?;
        given.files.insert(name.into(), case.test.input.clone());
    }

    let above = given.files.keys().flat_map(|name| name.ancestors().skip(1));
    let above: Vec<_> = above
        .filter(|part| *part != "")
        .map(PathBuf::from)
        .collect();
    given.folders.extend(above);
    Ok(given)
}

/// One of the package's files, as it is stored under `name`.
pub fn content_of(name: &Path, path: &Path, case: Case) -> Result<Box<dyn Read>, Fault> {
    // A shell takes a carriage return for a part of a word.
    if text::has_extension(name, &["sh"]) {
        case.as_input(path)
    } else {
        case.as_given(name, path)
    }
}

/// Stores those of the solution's files that are plain data, outside the package's folders.
fn store_own_data(
    solution: &Executable,
    case: Case,
    given: &Contents,
    sandbox: &Sandbox,
) -> Result<(), Fault> {
    let own = &solution.own_folder;
    for (name, path) in &own.files {
        let Ok(name) = name.strip_prefix(&own.start) else {
            continue;
        };

        let is_data = own.data.contains(path) && text::has_extension(name, &TEXT_EXTENSIONS);
        let is_taken = name.ancestors().any(|part| given.is_in_the_way_of(part))
            || case.reserved_names().any(|file| name.starts_with(file));
        let mut programs = case.test.command.iter().flat_map(|it| &it.program_names);
        let is_settings = name.to_string_lossy().starts_with('.');
        if is_data && !is_taken && !is_settings && !programs.any(|file| name.starts_with(file)) {
            store(sandbox, name, open(path)?)?;
        }
    }
    Ok(())
}

/// The shell for a script, with the solution's limits.
pub fn shell(script: &str, solution: &Executable, case: Case, sandbox: &Sandbox) -> Command {
    let scratch = sandbox.working_folder();
    let neutral = Executable {
        tools: solution.tools.clone(),
        runtime_memory: solution.runtime_memory,
        ..Executable::default()
    };
    let mut shell = neutral.command(case.limits(), scratch);

    let program = scratch.join(PROGRAM);
    let program = program.to_string_lossy();
    let script = script
        .replace(PROGRAM_PLACEHOLDER, &shell_words::quote(&program))
        .replace(
            INPUT_PLACEHOLDER,
            &shell_words::quote(&case.input_argument()),
        );
    let start: &[&str] = if Path::new(BASH).exists() {
        &[BASH, "--norc"]
    } else {
        &["/bin/sh"]
    };
    let words = [start, &["-c", &script, SHELL_NAME]].concat();
    shell.argv = words.into_iter().map(Into::into).collect();
    shell
}

/// Makes a file that starts the solution.
fn store_program(
    name: &Path,
    solution: &Executable,
    case: Case,
    shell: &Command,
    sandbox: &Sandbox,
) -> Result<(), Fault> {
    let mut own = solution.command(case.limits(), sandbox.working_folder());
    case.add_arguments(&mut own.argv);
    own.environment
        .retain(|variable| !shell.environment.contains(variable));

    // Through a link, a program sees the name by which it was called, as it may quote that.
    if let [program] = &own.argv[..]
        && own.environment.is_empty()
        && solution.tools.iter().all(|tool| tool.program != *program)
    {
        let linked = sandbox.scratch().link(name, program.as_ref());
        return linked.step("put the program in its working folder");
    }

    let mut script = OsString::from("#!/bin/sh\n");
    for variable in &own.environment {
        script.push("export ");
        script.push(quoted(variable));
        script.push("\n");
    }
    script.push("exec");
    for word in &own.argv {
        script.push(" ");
        script.push(quoted(word));
    }
    script.push(" \"$@\"\n");
    store_executable(sandbox, name, script.as_encoded_bytes())
}

/// A word for a shell. Unlike with `shell_words`, it need not be UTF-8.
fn quoted(word: &OsStr) -> OsString {
    let mut quoted = OsString::from("'");
    quoted.push(replace(word, "'", r"'\''"));
    quoted.push("'");
    quoted
}
