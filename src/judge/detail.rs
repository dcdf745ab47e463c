//! The excerpts and hints that show a failure.

use std::io::Read;

use bstr::ByteSlice;

use super::advice::{NearMiss, near_miss_of_exit, near_miss_of_output};
use super::batch::OUTPUT_KEPT;
use super::crash;
use super::pass::{Pass, PassResult};
use crate::cache::files_of_build;
use crate::checker::short_hash;
use crate::knight::Puzzle;
use crate::language::notebook;
use crate::launch::Failure;
use crate::model::{Detail, Explanation, INPUT_PLACEHOLDER, Isolation, Refusal, Verdict};
use crate::text::{excerpt, read_settings, shortened, visible};

const WIDTH: usize = 100;
const INPUT_READ: u64 = 16 << 10;
const MAX_EXPLAINED: usize = 1 << 20;

pub fn collect(pass: &Pass, result: &PassResult, isolation: Isolation) -> Detail {
    let PassResult { check, output, .. } = result;

    let stderr = relevant_stderr(pass, result);
    let crash = match check.verdict() {
        Verdict::Rte | Verdict::Wa => crash::find(
            &stderr,
            result.finished.stats.status,
            &pass.job.programs.solution,
        ),
        _ => None,
    };
    let stderr = if crash.is_some() {
        crash::without_report(&stderr)
    } else {
        stderr
    };

    let case = pass.job.case;
    let input_name = case.test.input_name();
    let words = case.arguments();
    let arguments =
        shell_words::join(words.map(|word| word.replace(INPUT_PLACEHOLDER, &input_name)));
    let command = case
        .test
        .command
        .as_ref()
        .map_or("", |command| &command.text);

    // A difference shows the output already.
    let output_excerpt = if check.difference.is_some() {
        String::new()
    } else {
        let start = &output[..output.len().min(INPUT_READ as usize)];
        excerpt(start, 4, 0, WIDTH)
    };
    let explanation = if check.verdict() == Verdict::Wa {
        explain(pass, output)
    } else {
        None
    };

    let refusal = sandbox_refusal(result, &stderr, isolation);
    let mut detail = Detail {
        input: excerpt(&input_start(pass, INPUT_READ), 6, 0, WIDTH),
        arguments: shortened(arguments.as_bytes(), WIDTH),
        command: excerpt(command.as_bytes(), 4, 0, WIDTH * 2),
        output: output_excerpt,
        stderr: with_cells(&crash::stderr_excerpt(&stderr, WIDTH * 2), pass),
        trace: String::new(),
        import_failure: None,
        dialogue: excerpt(&result.transcript, 0, 8, WIDTH),
        difference: check.difference.clone(),
        crash,
        explanation,
        hint: hint(result, refusal, isolation),
        advice: refusal.map(|_| Refusal::ADVICE.into()),
        output_hash: output_hash(pass, result),
        result_hash: None,
    };

    // Only a problem's author is told of the setting that would allow it.
    if let Some(miss) = near_miss(pass, result) {
        if case.spec.is_being_solved {
            detail.hint.get_or_insert(miss.to_string());
        } else {
            detail.advice = Some(miss.advice());
        }
    }
    detail
}

/// What the sandbox seems to have refused, by the words on stderr.
fn sandbox_refusal(result: &PassResult, stderr: &[u8], isolation: Isolation) -> Option<Refusal> {
    // Such a test may well name a file that is meant to be absent.
    let expects_errors = matches!(
        result.check.failure,
        Some(Failure::WrongExitCode { .. } | Failure::WrongResult { .. })
    );
    if isolation == Isolation::Off || result.mix_up.is_some() || expects_errors {
        return None;
    }
    Refusal::in_text(&stderr.to_str_lossy())
}

fn near_miss(pass: &Pass, result: &PassResult) -> Option<NearMiss> {
    match result.check.failure {
        Some(Failure::WrongAnswer(_)) => near_miss_of_output(pass.job.case, &result.output),
        Some(Failure::Crash(_)) => near_miss_of_exit(pass, result),
        _ => None,
    }
}

/// Gives nothing unless an output was rejected, and is known as a whole.
fn output_hash(pass: &Pass, result: &PassResult) -> Option<String> {
    let is_rejected = matches!(result.check.failure, Some(Failure::WrongAnswer(_)));
    let is_dialogue = pass.job.case.spec.task.interactor().is_some();
    if !is_rejected || is_dialogue || result.output.len() >= OUTPUT_KEPT {
        return None;
    }

    let words = result.output.split(u8::is_ascii_whitespace);
    Some(short_hash(words.filter(|word| !word.is_empty())))
}

/// The stderr of the program that failed: the checker, or else the solution.
fn relevant_stderr(pass: &Pass, result: &PassResult) -> Vec<u8> {
    let programs = pass.job.programs;
    let checker = programs
        .jury
        .checker
        .as_ref()
        .or(programs.jury.interactor.as_ref());
    let (stderr, author) = match (&result.check.checker_errors, checker) {
        (Some(errors), Some(checker)) => (errors, checker),
        _ => (&result.finished.stderr, &programs.solution),
    };

    // A traceback should name the user's file, not its copy in the cache or the scratch folder.
    let mut copies = Vec::from_iter(author.folder.as_deref());
    if !author.own_folder.files.is_empty() {
        copies.push(pass.sandboxes.solution.working_folder());
    }
    copies.iter().fold(stderr.clone(), |text, folder| {
        text.replace(folder.join("").as_os_str().as_encoded_bytes(), "")
    })
}

/// An excerpt of stderr, with the cell of each place that is in a notebook.
fn with_cells(stderr: &str, pass: &Pass) -> String {
    notebook::name_cells(stderr, |wanted| {
        let mut files = files_of_build(pass.job.programs.solution.folder.as_ref()?);
        let (_, path) = files.find(|(name, _)| name == wanted)?;
        Some(read_settings(&path).ok()?.into())
    })
}

fn hint(result: &PassResult, refusal: Option<Refusal>, isolation: Isolation) -> Option<String> {
    if let Some(mix_up) = &result.mix_up {
        return Some(visible(mix_up.to_string()));
    }

    let text = if result.both_waited {
        "both sides were waiting for the other; does the solution flush its output after each line?"
    } else if isolation != Isolation::Off && result.finished.stats.status.is_foreign_call() {
        "the sandbox runs only 64-bit programs"
    } else {
        refusal?.hint()
    };
    Some(text.into())
}

fn input_start(pass: &Pass, length: u64) -> Vec<u8> {
    let mut start = Vec::new();
    // It was read once already, and an excerpt is not worth a failure.
    if let Ok(input) = pass.input() {
        let _ = input.take(length).read_to_end(&mut start);
    }
    start
}

/// A wrong answer in the problem's own terms, if a built-in solver knows the problem.
fn explain(pass: &Pass, output: &[u8]) -> Option<Explanation> {
    let puzzle = Puzzle::named(pass.job.case.spec.explainer.as_ref()?)?;
    let first_pass = Pass {
        later_input: None,
        ..*pass
    };
    let input = input_start(&first_pass, MAX_EXPLAINED as u64);
    if input.len().max(output.len()) >= MAX_EXPLAINED {
        return None;
    }
    puzzle.explain(&input, output)
}
