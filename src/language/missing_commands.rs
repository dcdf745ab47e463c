//! Tells a tool that this host lacks from a script's own mistakes, which a shell also reports as
//! commands that are not found. A name that could be either counts as a tool.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::library_names::is_one_typo_from;

/// The commands that scripts use most, so that a typo in one is noticed.
const COMMON: &str = "awk break case cat continue cut declare done echo elif else esac exit export \
    expr false find for grep head let local printf read return sed seq set shift sleep sort tail \
    test then touch true uniq until while xargs";
/// Tools whose names are near one of those.
const SIMILAR_TOOLS: &str = "ack bat ed egrep fgrep gawk gcat gfind ggrep ghead gsed gseq gsort \
    gtail mawk nawk pgrep sd tsort ugrep zcat zgrep";
/// The words of other languages and of Windows.
const FOREIGN: &str = "cls def elseif elsif end endfor endif endwhile input int pause print println \
    puts scanf var";

static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(.+?): (?:line )?\d+: (\S+): (?:command )?not found$")
        .expect("the pattern is tested")
});

/// A command that a shell did not find.
pub struct MissingCommand<'a> {
    /// The file name of the script that calls it.
    pub script: &'a OsStr,
    pub name: &'a str,
}

pub fn in_stderr(stderr: &str) -> impl Iterator<Item = MissingCommand<'_>> {
    COMPLAINT.captures_iter(stderr).filter_map(|found| {
        Some(MissingCommand {
            script: Path::new(found.get(1)?.as_str()).file_name()?,
            name: found.get(2)?.as_str(),
        })
    })
}

/// Whether a missing command may be a tool. `code` is all of the program's scripts.
pub fn is_tool(name: &str, code: &str) -> bool {
    let is_in_name = |next: char| next.is_ascii_alphanumeric() || "_-.".contains(next);
    let has_form = name.len() > 1
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|next| is_in_name(next) || next == '+');
    // Otherwise it comes from a variable or from the input.
    let is_written = code
        .split(|next| !is_in_name(next) && next != '+')
        .any(|word| word == name);
    if !has_form || !is_written || code.contains(&format!("${name}")) {
        return false;
    }

    let is_among = |words: &str| words.split(' ').any(|word| word == name);
    let own = own_names(code);
    if own.contains(&name) || is_among(FOREIGN) {
        return false;
    }
    let mut meant = COMMON.split(' ').chain(own);
    is_among(COMMON) || is_among(SIMILAR_TOOLS) || !meant.any(|it| is_one_typo_from(name, it))
}

/// The functions and variables that a script defines, or means to, as in `sum = 0`.
fn own_names(code: &str) -> Vec<&str> {
    static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\w+) *(?:\(\)|[-+]?=)|function +(\w+)").expect("the pattern is tested")
    });

    let definitions = DEFINITION.captures_iter(code);
    let names = definitions.filter_map(|found| found.get(1).or(found.get(2)));
    names.map(|name| name.as_str()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_shells_name_the_script_and_the_command() {
        let stderr = "/a/b.sh: line 2: jq: command not found\n./c.sh: 1: bc: not found\nnot found";
        let found = in_stderr(stderr).map(|it| format!("{} {}", it.script.display(), it.name));
        assert_eq!(Vec::from_iter(found), ["b.sh jq", "c.sh bc"]);
    }

    #[test]
    fn a_command_is_a_tool_unless_it_is_plainly_a_mistake() {
        for (name, code, expected) in [
            ("datamash", "datamash sum 1", true),
            ("bc", "x=$(echo 1|bc)", true),
            ("gawk", "gawk 1", true),
            ("ehco", "ehco 1", false),
            ("print", "print 1", false),
            ("sum", "sum = 0", false),
            ("[1", "[$a -gt 0]", false),
            ("hello", "read word; $word", false),
            ("twice", "twice 1; twice() { :; }", false),
            ("twise", "function twice { :; }; twise", false),
        ] {
            assert_eq!(is_tool(name, code), expected, "{code}");
        }
    }
}
