//! Recognises settings that no reader took, and says whether they decide results.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::package::paths::lower_case_name;
use crate::text;

/// A tool whose problems are not read.
struct Tool {
    name: &'static str,
    file: &'static str,
    /// A text that tells its file from others of that name.
    sign: &'static str,
}

const fn tool(name: &'static str, file: &'static str, sign: &'static str) -> Tool {
    Tool { name, file, sign }
}

/// Each of these files makes its folder a problem.
const TOOLS: [Tool; 8] = [
    tool("rime", "PROBLEM", "problem("),
    tool("pisek", "config", "[task]"),
    tool("rbx", "problem.rbx.yml", ""),
    tool("Terry", "task.yaml", "max_score"),
    tool("DMOJ", "init.yml", "test_cases"),
    tool("DMOJ", "init.yml", "archive:"),
    tool("UOJ", "problem.conf", "n_tests"),
    tool("Hydro", "config.ini", ".in|"),
];

/// The first parts of the names of settings files, and what may follow.
const STEMS: &str = "config data domjudge-problem info init limits problem settings subtasks task \
    test_group testdata";
const EXTENSIONS: &str = "cfg conf ini json tml toml xml yaml yml";

/// The keys that decide results wherever they are, in lower case and without separators.
const DECIDING_KEYS: &str = "acceptscore checker checkertype floattolerance graderflags hasmanager \
    interactor maxscore memlimit memorylimit outputlimit outputvalidatorargs outputvalidatorflags \
    requirepass scoreaggregation scorer scoretype subtasks testcases timelimit validatorflags";
/// Other programs use these too, so they count only at the top of a file.
const COMMON_KEYS: &str =
    "archive args filename infile interactive memory outfile time tolerance validation";

/// A key in any syntax. `top` is there if the key starts its line.
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?<top>^)?\b(?<key>[A-Za-z][\w-]*)["']?[ \t]*[:=]"#)
        .expect("the pattern is tested")
});

fn is_among(key: &str, list: &str) -> bool {
    let plain = key.to_lowercase().replace(['_', '-', '@'], "");
    list.split(' ').any(|known| known == plain)
}

/// Whether a key of a problem's own settings would decide a verdict or a score.
pub fn decides_results(key: &str) -> bool {
    is_among(key, DECIDING_KEYS) || is_among(key, COMMON_KEYS)
}

/// The name of the tool that a file is the settings of, if its problems are not read.
pub fn other_tool(path: &Path) -> Option<&'static str> {
    let is_its = |tool: &&Tool| {
        path.ends_with(tool.file)
            && text::read_settings(path).is_ok_and(|text| text.contains(tool.sign))
    };
    TOOLS.iter().find(is_its).map(|tool| tool.name)
}

/// Whether a file is named as settings are, also with a slip as in `problem.toml.txt`.
pub fn looks_like_settings(path: &Path) -> bool {
    let name = lower_case_name(path);
    let is_in = |list: &str, part: &str| list.split(' ').any(|known| known == part);

    let mut parts = name.split('.');
    let has_stem = parts.next().is_some_and(|stem| is_in(STEMS, stem));
    let has_extension = parts.any(|part| is_in(EXTENSIONS, part));
    (has_stem && has_extension) || name == ".timelimit" || other_tool(path).is_some()
}

/// Whether a file that looks like settings has any that would decide a verdict or a score.
pub fn states_rules(path: &Path) -> bool {
    if other_tool(path).is_some() || path.ends_with(".timelimit") {
        return true;
    }

    let text = text::read_settings(path).unwrap_or_default();
    let mut lines = text.lines().filter(|line| !line.trim().starts_with('#'));
    lines.any(|line| {
        KEY.captures_iter(line).any(|found| {
            let is_at_the_top = found.name("top").is_some();
            is_among(&found["key"], DECIDING_KEYS)
                || (is_at_the_top && is_among(&found["key"], COMMON_KEYS))
        })
    })
}
