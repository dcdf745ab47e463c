//! A package's checker, interactor, validators, generators and solutions.

use std::path::Path;

use roxmltree::Node;

use super::xml::{Reader, SETTINGS_FILE, all, first};
use crate::model::Verdict::{self, Ac, Mle, Rte, Tle, Wa};
use crate::model::{
    Checker, Diagnostic, Expectation, GeneratorCall, JuryProgram, Overlay, Package, Program,
    Settings, Solution, Source, refuse_operators, split_quoted_words,
};
use crate::text;

impl<'a> Reader<'a> {
    /// The program in an element, with the package's headers.
    fn source(&self, holder: Node<'a, 'a>) -> Result<Source, Diagnostic> {
        let path_of = |node: Node| self.file(node, node.attribute("path").unwrap_or_default());
        let mut resources: Vec<_> = all(self.top, "files/resources/file")
            .into_iter()
            .map(path_of)
            .collect::<Result<_, _>>()?;
        resources.retain(|path| text::has_extension(path, &["h", "hpp"]) && path.is_file());

        let node = self.required(holder, "source")?;
        let kind = node.attribute("type").unwrap_or_default();
        let overlay = Box::new(Overlay {
            resources,
            ..Overlay::default()
        });
        Ok(Source {
            overlay,
            language: language(kind),
            cpp_standard: cpp_standard(kind),
            ..Source::new(path_of(node)?)
        })
    }

    /// The command that makes a test, if one does. A generator of several tests writes each into a
    /// file of its own.
    pub fn generator_call(
        &self,
        test: Node<'a, 'a>,
        number: usize,
    ) -> Result<Option<GeneratorCall>, Diagnostic> {
        if test.attribute("method") != Some("generated") {
            return Ok(None);
        }
        let Some(line) = test.attribute("cmd") else {
            return Ok(None);
        };

        refuse_operators(line).map_err(|why| self.fault(test, format!("test {number}: {why}")))?;
        let words =
            split_quoted_words(line).map_err(|why| self.fault(test, format!("`{line}`: {why}")))?;
        let is_meant = |holder: &Node| {
            let path = first(*holder, "source")
                .and_then(|source| source.attribute("path"))
                .unwrap_or_default();
            Path::new(&path.replace('\\', "/"))
                .file_stem()
                .is_some_and(|stem| Some(stem) == words.first().map(AsRef::as_ref))
        };
        let holder = all(self.top, "files/executables/executable")
            .into_iter()
            .find(is_meant);
        let holder = holder.ok_or_else(|| {
            self.fault(
                test,
                format!("test {number}: the package lacks the generator of `{line}`"),
            )
        })?;

        let input_files = test
            .attribute("from-file")
            .map(|name| ["", "0", "00"].map(|zeros| format!("{zeros}{name}")).into());
        Ok(Some(GeneratorCall {
            input_files: input_files.unwrap_or_default(),
            ..GeneratorCall::new(self.source(holder)?, words[1..].into())
        }))
    }

    pub fn read_programs(&self, problem: &mut Package) -> Result<(), Diagnostic> {
        for node in all(self.top, "files/resources/file") {
            if all(node, "assets/asset")
                .iter()
                .any(|asset| asset.attribute("name") == Some("solution"))
            {
                return Err(self.fault(
                    node,
                    "graders that are compiled with the solution are not supported",
                ));
            }
        }

        let source = |holder| self.source(holder);
        let node = self.required(self.top, "assets/checker")?;
        let settings = Settings {
            checker: Some(Checker::Program(JuryProgram::testlib(source(node)?))),
            ..Settings::default()
        };
        settings
            .apply(problem, SETTINGS_FILE)
            .map_err(|why| self.fault(node, why))?;
        if let Some(node) = first(self.top, "assets/interactor") {
            problem
                .spec
                .task
                .set_interactor(JuryProgram::testlib(source(node)?))
                .map_err(|why| self.fault(node, why))?;
        }

        for node in all(self.top, "assets/validators/validator") {
            problem
                .self_checks
                .validators
                .push(Program::Source(source(node)?));
        }

        self.read_solutions(problem)
    }

    fn read_solutions(&self, problem: &mut Package) -> Result<(), Diagnostic> {
        for node in all(self.top, "assets/solutions/solution") {
            let verdicts: &[Verdict] = match node.attribute("tag").unwrap_or_default() {
                "do-not-run" => continue,
                "main" | "accepted" => &[Ac],
                "wrong-answer" | "presentation-error" => &[Wa],
                "time-limit-exceeded" => &[Tle],
                "memory-limit-exceeded" => &[Mle],
                "runtime-error" => &[Rte],
                "time-limit-exceeded-or-accepted" => &[Tle, Ac],
                "time-limit-exceeded-or-memory-limit-exceeded" => &[Tle, Mle],
                "rejected" | "failed" => &Verdict::REJECTIONS,
                _ => &[],
            };

            let source = self.source(node)?;
            let expectation = (!verdicts.is_empty()).then(|| Expectation::any_of(verdicts));
            let solution = Solution::new(source.file_name(), Program::Source(source), expectation);
            if node.attribute("tag") == Some("main") {
                problem.reference = Some(solution.program.clone());
                problem.solutions.insert(0, solution);
            } else {
                problem.solutions.push(solution);
            }
        }
        Ok(())
    }
}

/// The language that a source's `type` demands, where its extension leaves a choice.
fn language(kind: &str) -> Option<String> {
    if kind.starts_with("python.2") || kind.starts_with("python.pypy2") {
        Some("python2".into())
    } else if kind.starts_with("python.pypy") {
        Some("pypy".into())
    } else {
        None
    }
}

/// The year of the C++ standard in a `type` such as `cpp.g++17`, `cpp.gcc13-64-winlibs-g++20` or
/// `cpp.ms2017`. Those without a year are compilers from before C++17.
fn cpp_standard(kind: &str) -> Option<u32> {
    match kind.strip_prefix("cpp.")? {
        "g++" | "ms" => Some(14),
        "ms2017" => Some(17),
        other => other.rsplit_once("g++")?.1.parse().ok(),
    }
}
