//! The files that a source may use in place of stdin and stdout, as far as its strings show.
//!
//! Code that the preprocessor leaves out counts too. Only a run shows which files are used.

use std::collections::BTreeSet;

use super::Code;
use super::paths::{content, redirects};
use super::tokens::Token;

/// The most names that are put together for one extension. Each costs a copy of the input.
const MAX_STEMS: usize = 16;
/// The longest name that file systems take.
const MAX_NAME_BYTES: usize = 255;
/// The strings of a statement with one of these words are not the stems of file names.
const WORDS_OF_OTHER_TEXT: [&str; 10] = [
    "cout", "cerr", "puts", "print", "printf", "println", "fprintf", "write", "return", "pragma",
];

#[derive(Default)]
pub struct IoFiles {
    pub inputs: BTreeSet<String>,
    pub outputs: BTreeSet<String>,
}

#[derive(Clone, Copy)]
enum Role {
    Input,
    Output,
}

pub fn find(code: &Code) -> IoFiles {
    let mut named = Vec::new();
    let mut unexplained = Vec::new();
    let mut stems = Vec::new();
    for line in code.lines() {
        for statement in statements(&line) {
            let strings = statement.iter().filter_map(content);
            let redirected = role_by_redirection(statement);
            let is_log = redirects(statement, "stderr", "setErr");
            let is_text = |token: &Token| WORDS_OF_OTHER_TEXT.contains(&token.text);
            let may_have_stems = !statement.iter().any(is_text);

            for string in strings.filter(|string| !is_log && !is_mode(string)) {
                if may_have_stems && is_stem(&string) && !stems.contains(&string) {
                    stems.push(string.clone());
                }
                match redirected.or_else(|| role_by_name(&string)) {
                    Some(role) => named.push((role, string)),
                    None => unexplained.push(string),
                }
            }
        }
    }

    // `main`, which names the task, usually follows the template.
    let stems = &stems[stems.len().saturating_sub(MAX_STEMS)..];
    let mut files = IoFiles::default();
    for (role, string) in named {
        let names = whole_names(&string, stems).into_iter();
        let names = names.filter(|name| is_plain_name(name));
        match role {
            Role::Input => files.inputs.extend(names),
            Role::Output => files.outputs.extend(names),
        }
    }

    // Beside `trace.in`, `trace.out` is no log.
    unexplained.retain(|name| {
        let stem = name.strip_suffix(".out");
        stem.is_some_and(|stem| files.inputs.contains(&format!("{stem}.in")))
    });
    files.outputs.extend(unexplained);

    // A stem that stands in both redirections is neither file.
    let both = &files.inputs & &files.outputs;
    files.inputs.retain(|name| !both.contains(name));
    files.outputs.retain(|name| !both.contains(name));
    files
}

/// The statements of a line. Calls of `freopen` that commas join count as several.
fn statements<'a, 'b>(line: &'a [Token<'b>]) -> impl Iterator<Item = &'a [Token<'b>]> {
    line.split(|token| token.text == ";")
        .flat_map(|statement| statement.chunk_by(|_, next| next.text != "freopen"))
}

fn role_by_redirection(statement: &[Token]) -> Option<Role> {
    let of_input = redirects(statement, "stdin", "setIn");
    let of_output = redirects(statement, "stdout", "setOut");
    match (of_input, of_output) {
        (true, false) => Some(Role::Input),
        (false, true) => Some(Role::Output),
        _ => None,
    }
}

/// The role of a name such as `paint.in` or `output1.txt`. Any other file may be data or a log.
fn role_by_name(string: &str) -> Option<Role> {
    if string.contains(char::is_whitespace) {
        return None;
    }

    let name = string.rsplit('\\').next()?.to_lowercase();
    let (stem, extension) = name.rsplit_once('.')?;
    let words: Vec<_> = stem.split(|it: char| !it.is_alphabetic()).collect();
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));

    match extension {
        // A well-known set-up for Sublime Text has this name.
        "in" if stem == "outputf" => Some(Role::Output),
        "in" | "inp" => Some(Role::Input),
        _ if has(&["log", "debug", "dbg", "err", "error", "trace"]) => None,
        "out" => Some(Role::Output),
        "txt" if has(&["out", "output", "outputf"]) => Some(Role::Output),
        "txt" if has(&["in", "inp", "input", "inputf"]) => Some(Role::Input),
        _ => None,
    }
}

/// The names that a string may stand for. `.in`, `%s.in` and `{name}.in` lack their stem.
fn whole_names(string: &str, stems: &[String]) -> Vec<String> {
    let name = string.trim_start_matches("./");
    let Some((stem, extension)) = name.rsplit_once('.') else {
        return vec![name.into()];
    };
    if !stem.is_empty() && !stem.starts_with(['%', '{']) {
        return vec![name.into()];
    }

    let stems = stems.iter().map(String::as_str).chain([""]);
    stems.map(|stem| format!("{stem}.{extension}")).collect()
}

/// Whether a string is the second argument of `fopen`.
fn is_mode(string: &str) -> bool {
    ["r", "w", "rb", "wb", "rt", "wt", "r+", "w+"].contains(&string)
}

fn is_stem(string: &str) -> bool {
    let is_in_stem = |it: char| it.is_alphanumeric() || it == '_' || it == '-';
    !string.is_empty() && string.chars().all(is_in_stem)
}

/// Whether a name is that of a file in the working folder itself.
fn is_plain_name(name: &str) -> bool {
    !name.trim_matches('.').is_empty()
        && name.len() <= MAX_NAME_BYTES
        && !name.contains(['/', '\0'])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Family::*;

    #[test]
    fn inputs_and_outputs_are_told_from_data_and_logs() {
        let set_io = r#"void io(string s) { freopen((s + ".in").c_str(), "r", stdin);
            freopen((s + ".out").c_str(), "w", stdout); }
            int main() { io("paint"); cout << "YES"; }"#;
        let task = r#"#define T "A"
            freopen(T ".INP", "r", stdin), freopen(T ".OUT", "w", stdout);"#;

        for (family, source, expected) in [
            (
                C,
                r#"freopen("x", "r", stdin); freopen("y.txt", "w", stdout);"#,
                "x > y.txt",
            ),
            (
                C,
                "#ifdef LOCAL\nfopen(\"./in1.txt\", \"r\");\n#endif",
                "in1.txt > ",
            ),
            (C, r#"// freopen("in.txt", "r", stdin);"#, " > "),
            (
                C,
                r#"freopen("e.out", "w", stderr); puts("no input.txt");"#,
                " > ",
            ),
            (C, r#"fopen("../a.in", "r"); fopen("/a.out", "w");"#, " > "),
            (
                C,
                r#"freopen("x", m, stdin), freopen("y", m, stdout), freopen("z", m, stderr);"#,
                "x > y",
            ),
            (
                Python,
                "open('trace.in')\nopen('trace.out')\nopen('log.out')",
                "trace.in > trace.out",
            ),
            (
                Python,
                "open('inputf.in')\nopen('outputf.in')",
                "inputf.in > outputf.in",
            ),
            (C, task, ".INP A.INP > .OUT A.OUT"),
            (Cpp, set_io, ".in paint.in > .out paint.out"),
            (
                Cpp,
                r#"ifstream a("words.txt"); ofstream b("debug.out");"#,
                " > ",
            ),
            (
                Java,
                r#"new FileReader("a.in"); new FileWriter("a.out");"#,
                "a.in > a.out",
            ),
            (
                Java,
                r#"System.setOut(new PrintStream("r.txt"));"#,
                " > r.txt",
            ),
            (Python, "n = 'cow'\nopen(f'{n}.in')", ".in cow.in > "),
            (
                Python,
                "print(1, file=open('output.txt', 'w'))",
                " > output.txt",
            ),
        ] {
            let files = find(&Code::new(source.as_bytes(), family));
            let [inputs, outputs] =
                [files.inputs, files.outputs].map(|names| Vec::from_iter(names).join(" "));
            assert_eq!(format!("{inputs} > {outputs}"), expected, "{source}");
        }
    }
}
