//! Why a program crashed, in plain words.

use std::sync::LazyLock;

use regex_lite::Regex;

/// What sanitizers, libstdc++ and `crash_trace.c` say, and what that means. The first pattern that matches is used.
const MEANINGS: [(&str, &str); 25] = [
    (
        r"runtime error: signed integer overflow: (.*) cannot be represented in type '([^']+)'",
        "integer overflow: $1 does not fit in $2",
    ),
    (
        r"runtime error: index (\S+) out of bounds for type '([^']+)'",
        "index $1 is out of range for $2",
    ),
    (
        r"runtime error: execution reached the end of a value-returning",
        "this function ended without returning a value",
    ),
    (
        r"runtime error: .* null pointer",
        "use of a null pointer, or of an element of an empty container",
    ),
    (
        r"runtime error: .* with insufficient space",
        "access past the end of an array",
    ),
    (r"runtime error: (.*)", "$1"),
    (
        r"out-of-bounds\s+index\s+(\S+),\s+but\s+container\s+only\s+holds\s+(\d+)",
        "index $1 is out of range: the container's size is $2",
    ),
    (
        r"__n \(which is (\d+)\) >= this->size\(\) \(which is (\d+)\)",
        "index $1 is out of range: the container's size is $2",
    ),
    (r"(?m)^Error: (attempt[^.]*)\.", "$1"),
    (
        r"(?m)^Error: (comparison doesn't meet[^.]*|elements in iterator[^.]*|function requires[^.]*)",
        "$1",
    ),
    (
        r"Assertion '!(?:this->)?empty\(\)' failed",
        "the container is empty",
    ),
    (
        r"Assertion '__(?:pos|n) <=? (?:this->)?size\(\)' failed",
        "an index is out of range",
    ),
    (r"Assertion [`'](.*)' failed", "the assertion `$1` failed"),
    (
        r"throwing an instance of '([^']+)'\s+what\(\):\s*(.*)",
        "uncaught exception $1: $2",
    ),
    (
        r"throwing an instance of '([^']+)'",
        "uncaught exception $1",
    ),
    (
        r"Sanitizer: (?:dynamic-)?(?:heap|stack|global)-buffer-(?:over|under)flow[^\n]*\nWRITE",
        "write outside the bounds of an array",
    ),
    (
        r"Sanitizer: (?:dynamic-)?(?:heap|stack|global)-buffer-(?:over|under)flow",
        "read outside the bounds of an array",
    ),
    (
        r"Sanitizer: heap-use-after-free",
        "use of memory that was freed, as a vector's is when it grows",
    ),
    (
        r"Sanitizer: stack-use-after",
        "use of a local variable that no longer exists",
    ),
    (
        r"Sanitizer: attempting (?:double-)?free",
        "memory is freed twice, or was never allocated",
    ),
    (
        r"Sanitizer: stack-overflow",
        "the stack is full: the recursion is too deep",
    ),
    (
        r"Sanitizer: SEGV|crash trace: signal 11",
        "access to memory that is not the program's, through a bad pointer or index",
    ),
    (r"Sanitizer: FPE|crash trace: signal 8", "division by zero"),
    (
        r"Sanitizer: ABRT|crash trace: signal 6",
        "the program called abort",
    ),
    (
        r"crash trace: signal 4",
        "an instruction that this CPU lacks, or a trap where the code's behaviour is undefined",
    ),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    MEANINGS
        .iter()
        .map(|(pattern, _)| Regex::new(pattern).expect("the patterns are tested"))
        .collect()
});

/// The cause of the crash whose report starts at the byte `start`. A runtime's own message is
/// quoted, and that of a sanitizer or of libstdc++ is reworded.
pub fn in_words(stderr: &str, start: usize) -> String {
    let report = &stderr[start..];
    let first = report.lines().next().unwrap_or_default();

    // Python
    if first.starts_with("Traceback") {
        let mut unindented = report
            .lines()
            .filter(|line| line.starts_with(char::is_alphabetic));
        return unindented.next_back().unwrap_or_default().into();
    }

    // Java
    if let Some(cause) = first.strip_prefix("Caused by: ") {
        return cause.trim_start_matches("java.lang.").into();
    }
    if first.starts_with("Exception in thread") {
        let after_thread_name = first.splitn(3, '"').last().unwrap_or(first);
        return after_thread_name
            .trim()
            .trim_start_matches("java.lang.")
            .into();
    }

    // Rust
    if first.contains("panicked at") {
        return report.lines().nth(1).unwrap_or(first).into();
    }

    // JavaScript
    if (first.contains("js:") || first.starts_with("node:"))
        && let Some(error) = report.lines().find(|line| line.contains("Error"))
    {
        return error.into();
    }

    for (pattern, (_, meaning)) in PATTERNS.iter().zip(MEANINGS) {
        if let Some(found) = pattern.captures(stderr) {
            let mut words = String::new();
            found.expand(meaning, &mut words);
            return words.split_whitespace().collect::<Vec<_>>().join(" ");
        }
    }

    first
        .split_once("ERROR: ")
        .map_or(first, |(_, error)| error)
        .into()
}
