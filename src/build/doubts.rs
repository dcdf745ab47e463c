//! Rejections that may come from this host's tools, and so are not compile errors.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::dotnet;
use super::toolchain::Toolchain;
use crate::language::{Project, newer};
use crate::syntax::{Family, java};

/// What a message may say, and what the program then needs.
struct Sign {
    families: &'static [Family],
    pattern: &'static str,
    need: &'static str,
}

const SIGNS: [Sign; 8] = [
    Sign {
        families: &[Family::Java],
        pattern: concat!(
            r"preview feature|(is|are) not supported in|as of release \d+, the underscore|'_' is a keyword",
            r"|symbol: +method (getFirst|getLast|removeFirst|removeLast|reversed)\(\)",
            r"|symbol: +(class Sequenced(Collection|Map|Set)|variable (IO|Gatherers))\b",
            r"|no suitable method found for indexOf\(\w+,int,int\)",
            // These are in the source line that follows the error.
            r"|expected\n(.*\b(instanceof|case) +[A-Z][\w.]*(<.*>)?\(|import module )",
        ),
        need: "a newer Java",
    },
    Sign {
        families: &[Family::Python],
        pattern: concat!(
            r"\n *(type +\w+(\[.*\])? *=|(async +)?def +\w+\[.*\] *\(|class +\w+\[.*\] *[(:]",
            r#"|except *\*|match +[\w(\[{"'-].*:"#,
            // A t-string starts outside other strings.
            r#"|([^"'\n]|"[^"\n]*"|'[^'\n]*')*[ (=,]t["'])"#,
            r".*\n[ ^]*\nSyntaxError: (invalid syntax|expected '[(:]')",
            // In Python 2's `except ValueError, e:` the last name is no class.
            r"|, *([A-Z]\w*|\w+\.[\w.]+) *:.*\n[ ^]*\nSyntaxError: multiple exception types",
        ),
        need: "a newer Python",
    },
    Sign {
        families: &[Family::Python],
        pattern: r"SyntaxError: f-string(: unmatched| expression part cannot|: expecting '\}'|: unterminated)",
        need: "Python 3.12, in which an f-string may hold its own quotes",
    },
    Sign {
        families: &[Family::C, Family::Cpp],
        pattern: concat!(
            r"fatal error: '?(?i:conio|crtdbg|direct|dos|io|pch|process|stdafx|tchar|windows)\.h",
            r"|(error: |undefined )[^\n]*['`‘](\w*(scanf|printf)_s|(fopen|gets|str\w+)_s|__int64",
            r"|_?(getch|getche|itoa|stricmp|strlwr|strrev|strupr))['’]",
            r"|no matching function for call to .std::exception::exception\(",
        ),
        need: "a header or function that only Windows has",
    },
    Sign {
        families: &[Family::Rust],
        pattern: r"error\[E0658\]|argument for `--edition`|edition \d+ is unstable",
        need: "a newer Rust",
    },
    Sign {
        families: &[Family::Go],
        pattern: r"requires (go >=|Go \d)|errors parsing go\.mod|is not in (std|GOROOT)",
        need: "a newer Go, or a package that it lacks",
    },
    Sign {
        families: &[Family::Go],
        pattern: concat!(
            r"no required module|missing go\.sum|GOPROXY=off|updates to go\.mod|cannot find package",
            r"|inconsistent vendoring|replacement directory|no matching files found",
        ),
        need: "a module or a file that it lacks; none is fetched",
    },
    Sign {
        families: &[Family::CSharp],
        pattern: r"is not available in C#|error CS(8652|8795)",
        need: "a newer .NET, or a source generator",
    },
];

static PATTERNS: LazyLock<[Regex; SIGNS.len()]> =
    LazyLock::new(|| SIGNS.map(|sign| Regex::new(sign.pattern).expect("the pattern is tested")));

/// What a project file may bring that a bare compiler does not.
const MSBUILD_ITEMS: [&str; 4] = ["Reference ", "<Using ", "<UseW", "<DefineConstants"];

/// The errors of Mono's compiler that no later C# has lifted, such as a missing `return`. It reports
/// newer syntax and libraries as it does any typo.
const LASTING_ERRORS: [&str; 8] = [
    "0029", "0120", "0126", "0127", "0128", "0139", "0161", "0266",
];

/// What a contestant's program may need in order to build, if its message or its project says so.
pub fn need(project: &Project, message: &str) -> Option<String> {
    let family = project.languages[0].family;
    let has_items = |text: String| MSBUILD_ITEMS.iter().any(|item| text.contains(item));
    if family == Family::CSharp && dotnet::project_files(project).any(has_items) {
        return Some("what its project file refers to, and MSBuild is not run".into());
    }
    let is_compact = |name| java::classes(&project.files[name]).is_compact;
    if family == Family::Java
        && message.contains("error: class, interface")
        && project.sources.iter().any(is_compact)
    {
        return Some("a newer Java, in which `main` needs no class".into());
    }
    let delegates_late = |name| java::delegates_late(&project.files[name]);
    if family == Family::Java
        && message.contains("must be first statement in constructor")
        && project.sources.iter().any(delegates_late)
    {
        return Some("Java 25, in which a constructor may start with other statements".into());
    }
    if let Some(name) = newer::java_name(message) {
        return Some(format!("a newer Java, which has `{name}`"));
    }
    need_in(message, family).map(String::from)
}

fn need_in(message: &str, family: Family) -> Option<&'static str> {
    let mut signs = SIGNS.iter().zip(PATTERNS.iter());
    let found =
        signs.find(|(sign, regex)| sign.families.contains(&family) && regex.is_match(message));
    found.map(|(sign, _)| sign.need)
}

/// Why a toolchain may merely be too old for the program that it rejected with this message.
pub(super) fn about_age(project: &Project, toolchain: &Toolchain, message: &str) -> Option<String> {
    if let Some(year) = toolchain.lacking_standard(project) {
        return Some(format!("it needs a compiler for C++{year}"));
    }
    if let Some(sdk) = &toolchain.sdk {
        let version = sdk.lacking_version(project)?;
        return Some(format!(
            "it may need .NET {version}, which it is written for:\n{message}"
        ));
    }

    let compiler = &toolchain.compiler.as_ref()?.program;
    if compiler.ends_with("mcs") && !is_lasting_in_csharp(message) {
        return Some(format!(
            "Mono's compiler may be too old for it; install the .NET SDK:\n{message}"
        ));
    }
    None
}

/// Whether a current C# compiler would also reject what Mono's rejected with this message.
fn is_lasting_in_csharp(message: &str) -> bool {
    let mut errors = message.split("error CS").skip(1);
    message.contains("error CS")
        && errors.all(|error| LASTING_ERRORS.iter().any(|code| error.starts_with(code)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Family::*;

    #[test]
    fn newer_python_is_told_from_a_mistake_that_looks_like_it() {
        let invalid = "invalid syntax";
        let multiple = "multiple exception types must be parenthesized";
        for (line, error, is_newer) in [
            (r#"print("a", t"{n}")"#, invalid, true),
            (r#"print("Enter t" + str(n) "x")"#, invalid, false),
            ("match n:", invalid, true),
            ("match == 3:", invalid, false),
            ("except ValueError, KeyError:", multiple, true),
            ("except ValueError, struct.error:", multiple, true),
            ("except ValueError, e:", multiple, false),
            ("except ValueError, KeyError as e:", multiple, false),
        ] {
            let message = format!("\n    {line}\n    ^\nSyntaxError: {error}");
            assert_eq!(need_in(&message, Python).is_some(), is_newer, "{line}");
        }
    }

    #[test]
    fn only_a_constructor_may_call_another_late() {
        for (members, expected) in [
            ("B() { y = 1; super(2); }", true),
            ("B(int a) throws E { if (a < 0) { fail(); } this(); }", true),
            ("B() { super(); } void main() { int n; super(); }", false),
            ("B() { int n; if (n > 0) { n++; super(); } }", false),
        ] {
            let source = format!("class B extends A {{ {members} }}");
            assert_eq!(
                java::delegates_late(source.as_bytes()),
                expected,
                "{members}"
            );
        }
    }

    #[test]
    fn a_lack_of_the_host_is_told_from_a_mistake() {
        for (family, message, is_lack) in [
            (C, "a.c:1:10: fatal error: conio.h: No such file", true),
            (
                Cpp,
                "a.cc:1:10: fatal error: 'Windows.h' file not found",
                true,
            ),
            (C, "a.c:1:10: fatal error: studio.h: No such file", false),
            (C, "a.c:(.text+0x5): undefined reference to `scanf_s'", true),
            (Cpp, "a.cc:2:1: error: ‘getch’ was not declared", true),
            (C, "a.c:2:1: error: expected ';'\n 2 | getch()", false),
            (Rust, "error[E0658]: use of unstable library feature", true),
            (Rust, "error[E0425]: cannot find value `a`", false),
            (Go, "go: go.mod requires go >= 1.99 (running go 1.26)", true),
            (Go, "main.go:2:8: no required module provides package", true),
            (Go, "./main.go:3:14: undefined: a", false),
            (
                CSharp,
                "error CS9058: Feature 'a' is not available in C# 11",
                true,
            ),
            (CSharp, "error CS1002: ; expected", false),
            (
                Java,
                "error: cannot find symbol\n  symbol:   method getLast()",
                true,
            ),
            (
                Java,
                "error: cannot find symbol\n  symbol:   method getLsat()",
                false,
            ),
            (Python, "SyntaxError: f-string: unmatched '['", true),
            (Python, "SyntaxError: invalid syntax", false),
            (
                Python,
                "\n  type P = int\n  ^\nSyntaxError: invalid syntax",
                true,
            ),
            (
                Python,
                "\n  def f[T](x):\n  ^\nSyntaxError: expected '('",
                true,
            ),
            (
                Python,
                "\n  def f[x]:\n  ^\nSyntaxError: expected '('",
                false,
            ),
            (
                Python,
                "\n  type(x) = 1\n  ^\nSyntaxError: invalid syntax",
                false,
            ),
            (
                Java,
                "error: ')' expected\nif (a instanceof P(int x)) {",
                true,
            ),
            (Java, "error: ')' expected\nif (a instanceof P {", false),
        ] {
            assert_eq!(need_in(message, family).is_some(), is_lack, "{message}");
        }
    }
}
