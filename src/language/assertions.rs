//! Turns assertions on in the languages where they do nothing by default.
//!
//! A driver and a solution are built as one program, and a switch for the whole build would change
//! what the solution does. So each language has a way to reach the chosen files alone.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::files::Files;
use super::{Language, Project};
use crate::syntax::{Family, csharp, java, rust};

/// It makes the compiler keep a file's calls of `Debug` and `Trace`, and moves no line.
const CSHARP_DEFINES: &str = "#define DEBUG\n#define TRACE\n#line 1\n";
/// Mono ignores a failed assertion unless a listener acts on it. These two constants are the
/// names and contents of the files that add one.
const CSHARP_LISTENER: (&str, &str) = (
    "AccoladeListener.cs",
    r#"public class AccoladeListener : System.Diagnostics.DefaultTraceListener {
    public override void Fail(string message, string detail) {
        throw new System.Exception("assertion failed " + message + " " + detail);
    }
}
"#,
);
const CSHARP_SETTINGS: (&str, &str) = (
    "program.exe.config",
    r#"<configuration><system.diagnostics><trace><listeners>
<clear/><add name="accolade" type="AccoladeListener, program"/>
</listeners></trace></system.diagnostics></configuration>
"#,
);

const NODE_FILE: &str = "accolade-assertions.cjs";
/// A script that Node loads first. `FILES` stands for the names of the files whose calls are to
/// throw.
const NODE_SCRIPT: &str = r#"const paths = FILES.map((name) => require("path").join(__dirname, name));
const places = paths.flatMap((path) => [`${path}:`, `${require("url").pathToFileURL(path)}:`]);
const original = console.assert;
console.assert = function assert(holds, ...details) {
  if (holds) return;
  const trace = {};
  Error.captureStackTrace(trace, assert);
  if (!places.some((place) => trace.stack.split("\n")[1].includes(place))) return original(holds, ...details);
  const error = new Error(["assertion failed", ...details].join(" "));
  Error.captureStackTrace(error, assert);
  throw error;
};
"#;

/// It goes at the end of a solution's file, which the driver may include before its own assertions.
const C_RESET: &str = "\n#undef NDEBUG\n#include <assert.h>\n";

/// How a language's assertions are turned on.
#[derive(Clone, Copy, PartialEq)]
enum Switch {
    /// `-ea` for each class.
    Java,
    /// `-ea`. Kotlin asks whether they are on in its own library.
    OtherJvm,
    /// A script that replaces `console.assert`.
    Node,
    /// The macros are renamed.
    Rust,
    /// Symbols in each file, and a listener.
    CSharp,
}

impl Switch {
    fn of(language: &Language) -> Option<Self> {
        // The options are those of `java` and `node`, so another runtime gets none.
        let runs_with = |tool: &str| Path::new(&language.run.0[0]).ends_with(tool);
        match language.family {
            Family::Java if runs_with("java") => Some(Self::Java),
            Family::Rust => Some(Self::Rust),
            Family::CSharp => Some(Self::CSharp),
            _ if runs_with("java") => Some(Self::OtherJvm),
            _ if runs_with("node") => Some(Self::Node),
            _ => None,
        }
    }
}

/// A C# source that keeps its assertions. What it has under `#if DEBUG` stays out, as that may
/// print.
fn with_debug_calls(source: &[u8]) -> Vec<u8> {
    let source = source
        .strip_prefix(CSHARP_DEFINES.as_bytes())
        .unwrap_or(source);
    let source = csharp::with_conditions_on(source, &["DEBUG", "TRACE"], "ACCOLADE_UNDEFINED");
    [CSHARP_DEFINES.as_bytes(), &source].concat()
}

pub fn has_assertions_off_by_default(language: &Language) -> bool {
    Switch::of(language).is_some()
}

/// A source as a compiler's messages quote it once its assertions are on, if that may differ.
pub fn rewritten(source: &[u8], language: &Language) -> Option<Vec<u8>> {
    (language.family == Family::Rust).then(|| rust::with_plain_asserts(source))
}

/// Keeps a C or C++ solution's `#define NDEBUG` from reaching its driver.
pub fn confine_ndebug(files: &mut Files, language: &Language) {
    if !language.family.is_c_or_cpp() {
        return;
    }
    for (_, content) in files
        .iter_mut()
        .filter(|(name, text)| language.may_import(name) && text.contains_str("NDEBUG"))
    {
        content.extend(C_RESET.as_bytes());
    }
}

impl Project<'_> {
    pub fn turn_all_assertions_on(&mut self) {
        let names: Vec<_> = self.files.keys().cloned().collect();
        self.turn_assertions_on(&names);
    }

    /// Turns assertions on in the sources among these files.
    pub(super) fn turn_assertions_on(&mut self, names: &[PathBuf]) {
        let Some(switch) = Switch::of(self.languages[0]) else {
            return;
        };
        let sources: Vec<_> = names
            .iter()
            .filter(|name| self.languages[0].is_source(name))
            .collect();
        if sources.is_empty() {
            return;
        }

        match switch {
            Switch::Java => {
                let options = sources
                    .iter()
                    .flat_map(|name| java_options(name, &self.files[*name]));
                self.runtime_options.extend(options);
            }
            Switch::OtherJvm => self.runtime_options.push("-ea".into()),
            Switch::Node => self.add_node_script(&sources),
            Switch::Rust => self.rewrite(&sources, rust::with_plain_asserts),
            Switch::CSharp => self.add_csharp_listener(&sources),
        }

        self.runtime_options.sort();
        self.runtime_options.dedup();
    }

    fn add_node_script(&mut self, sources: &[&PathBuf]) {
        if sources
            .iter()
            .any(|name| self.files[*name].contains_str("assert"))
        {
            let names: Vec<_> = sources.iter().map(|name| name.to_string_lossy()).collect();
            let script = NODE_SCRIPT.replace("FILES", &serde_json::json!(names).to_string());
            self.files.insert(NODE_FILE.into(), script.into());
            self.runtime_options
                .push(format!("--require={{folder}}/{NODE_FILE}"));
        }
    }

    fn add_csharp_listener(&mut self, sources: &[&PathBuf]) {
        let may_assert = |name: &&PathBuf| {
            ["Assert", "Fail"]
                .iter()
                .any(|word| self.files[*name].contains_str(word))
        };
        if !sources.iter().any(may_assert) {
            return;
        }

        self.rewrite(sources, with_debug_calls);
        if !self.files.contains_key(Path::new(CSHARP_LISTENER.0)) {
            self.files.extend(
                [CSHARP_LISTENER, CSHARP_SETTINGS].map(|(name, text)| (name.into(), text.into())),
            );
            self.sources.push(CSHARP_LISTENER.0.into());
        }
    }

    fn rewrite(&mut self, sources: &[&PathBuf], change: fn(&[u8]) -> Vec<u8>) {
        for &name in sources {
            self.files.insert(name.clone(), change(&self.files[name]));
        }
    }
}

/// The options of `java` that turn assertions on in one source. Nested classes follow the class
/// around them.
fn java_options(name: &Path, source: &[u8]) -> Vec<String> {
    let classes = java::classes(source);
    if classes.is_compact {
        return vec![format!(
            "-ea:{}",
            name.file_stem().unwrap_or_default().display()
        )];
    }

    classes
        .top_level
        .iter()
        .map(|class| format!("-ea:{}", classes.qualified(class)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn csharps_own_debug_code_stays_out() {
        let once = with_debug_calls(b"#if !DEBUG\nvar DEBUG;\n  #elif A && TRACE\n#endif");
        let expected =
            "#if !ACCOLADE_UNDEFINED\nvar DEBUG;\n  #elif A && ACCOLADE_UNDEFINED\n#endif";
        assert_eq!(once, [CSHARP_DEFINES, expected].concat().as_bytes());
        assert_eq!(with_debug_calls(&once), once);
    }

    #[test]
    fn java_is_told_each_class_of_a_source() {
        let source = b"package a.b; public class Main { class Inner {} } class Other {}";
        assert_eq!(
            java_options(Path::new("Main.java"), source),
            ["-ea:a.b.Main", "-ea:a.b.Other"]
        );
    }
}
