//! A notebook's cell, which is Python with IPython's magics and shell lines.

/// The magics that set up the notebook or show something, and change nothing in the program.
const HARMLESS_MAGICS: [&str; 23] = [
    "aimport",
    "autoreload",
    "autosave",
    "conda",
    "config",
    "history",
    "load_ext",
    "ls",
    "lsmagic",
    "mamba",
    "matplotlib",
    "pdb",
    "pinfo",
    "pip",
    "precision",
    "prun",
    "pwd",
    "quickref",
    "reload_ext",
    "timeit",
    "who",
    "whos",
    "xmode",
];
/// The same for shell commands.
const HARMLESS_COMMANDS: [&str; 12] = [
    "apt",
    "apt-get",
    "conda",
    "jupyter",
    "ls",
    "mamba",
    "nvidia-smi",
    "pip",
    "pip3",
    "pwd",
    "uv",
    "which",
];
/// The same for magics that take a whole cell.
const HARMLESS_CELLS: [&str; 7] = [
    "html",
    "javascript",
    "js",
    "latex",
    "markdown",
    "svg",
    "timeit",
];

/// The cell as plain Python, line for line. The error is a line that only IPython can run.
pub fn as_python(cell: &str) -> Result<Vec<String>, &str> {
    let first = cell.lines().find(|line| !line.trim().is_empty());
    let first = first.unwrap_or_default();
    // IPython takes the first line's indentation off all lines.
    let margin = indentation(first);

    let cell_magic = first.trim().strip_prefix("%%").map(first_word);
    match cell_magic {
        Some(name) if HARMLESS_CELLS.contains(&name) => return Ok(Vec::new()),
        None | Some("time" | "capture") => {}
        Some(_) => return Err(first),
    }

    let mut lines = Vec::new();
    let mut open = Open::default();
    let mut is_in_skipped_line = false;
    for line in cell.lines() {
        let line = line.strip_prefix(margin).unwrap_or(line);
        let statement = line.trim();
        let python = if is_in_skipped_line {
            is_in_skipped_line = line.ends_with('\\');
            format!("# {statement}")
        } else if !open.is_nothing() {
            line.into()
        } else if cell_magic.is_some() && statement == first.trim() {
            format!("# {statement}")
        } else if is_harmless(statement) {
            is_in_skipped_line = line.ends_with('\\');
            format!("{}pass  # {statement}", indentation(line))
        } else if let Some(timed) = statement.strip_prefix("%time ") {
            format!("{}{}", indentation(line), timed.trim_start())
        } else if needs_ipython(line) {
            return Err(line);
        } else if cell_magic == Some("capture") && !statement.is_empty() {
            // What it prints is meant to be hidden.
            if !matches!(first_word(statement), "import" | "from") && !statement.starts_with('#') {
                return Err(first);
            }
            line.into()
        } else {
            line.to_owned()
        };

        open.read(&python);
        lines.push(python);
    }
    Ok(lines)
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or_default()
}

fn is_name(text: &str) -> bool {
    let is_part = |character: char| character.is_alphanumeric() || "_.".contains(character);
    !text.is_empty() && text.chars().all(is_part)
}

fn is_harmless(statement: &str) -> bool {
    if let Some(magic) = statement.strip_prefix('%') {
        return HARMLESS_MAGICS.contains(&first_word(magic)) || magic == "time";
    }
    if let Some(command) = statement.strip_prefix('!') {
        return HARMLESS_COMMANDS.contains(&first_word(command))
            || command.contains(" -m pip ")
            || command.ends_with(" --version");
    }

    let asks_for_help = statement.contains('?') && is_name(statement.trim_matches('?'));
    asks_for_help
        || statement.starts_with("pip install ")
        || statement == "from IPython.display import display"
}

fn needs_ipython(line: &str) -> bool {
    let value = match line.split_once('=') {
        Some((names, value)) if names.split(',').all(|name| is_name(name.trim())) => value,
        _ => line,
    };
    let waits_at_top = indentation(line).is_empty()
        && (first_word(value) == "await"
            || line.starts_with("async for ")
            || line.starts_with("async with "));
    waits_at_top || value.trim_start().starts_with(['%', '!'])
}

/// What the lines so far have left open. The lexer cannot tell, as a magic's line is not Python.
#[derive(Default)]
struct Open {
    quote: Option<&'static str>,
    brackets: usize,
    has_backslash: bool,
}

impl Open {
    fn is_nothing(&self) -> bool {
        self.quote.is_none() && self.brackets == 0 && !self.has_backslash
    }

    fn read(&mut self, line: &str) {
        self.has_backslash = false;
        let mut rest = line.as_bytes();
        while let Some(&byte) = rest.first() {
            let is_next = |quote: &&str| rest.starts_with(quote.as_bytes());
            let mut length = 1;
            match (self.quote, byte) {
                (_, b'\\') => {
                    self.has_backslash = rest.len() == 1;
                    length = rest.len().min(2);
                }
                (Some(quote), _) if is_next(&quote) => {
                    self.quote = None;
                    length = quote.len();
                }
                (Some(_), _) => {}
                (None, b'#') => break,
                (None, b'(' | b'[' | b'{') => self.brackets += 1,
                (None, b')' | b']' | b'}') => self.brackets = self.brackets.saturating_sub(1),
                (None, _) => {
                    self.quote = ["'''", "\"\"\"", "'", "\""].into_iter().find(is_next);
                    length = self.quote.map_or(1, str::len);
                }
            }
            rest = &rest[length..];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn magics_are_replaced_line_for_line() {
        for (cell, expected) in [
            ("%matplotlib inline\nx", "pass  # %matplotlib inline\nx"),
            (
                "if x:\n  !pip install 'a",
                "if x:\n  pass  # !pip install 'a",
            ),
            ("%%time\n%time x = 1", "# %%time\nx = 1"),
            (
                "!pip install a \\\n  b \\\n  c\nx",
                "pass  # !pip install a \\\n# b \\\n# c\nx",
            ),
            ("%%html\n<b>", ""),
            ("len?", "pass  # len?"),
            ("  x = 1\n  y = 2", "x = 1\ny = 2"),
        ] {
            assert_eq!(as_python(cell).unwrap().join("\n"), expected);
        }
    }

    #[test]
    fn python_that_looks_like_a_magic_is_kept() {
        for cell in [
            "x = (1\n% 2\n!= 3)",
            "'''\n%run a\n!ls\n'''",
            "x = 1 \\\n% 2",
            "x %= 2  # why?",
            "async def f():\n  await g()",
        ] {
            assert_eq!(as_python(cell).unwrap().join("\n"), cell);
        }
    }

    #[test]
    fn what_may_do_the_work_is_refused() {
        for line in [
            "%run a.py",
            "!python a.py",
            "x = !ls",
            "%%bash",
            "await f()",
        ] {
            assert_eq!(as_python(&format!("{line}\nx")), Err(line));
        }
    }
}
