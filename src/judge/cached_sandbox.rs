//! Keeps a program's sandbox from one job to the next.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use super::Case;
use super::checker_process::CheckerProcess;
use crate::build::Role;
use crate::cache::files_of_build;
use crate::checker::protocol;
use crate::launch::{Executable, Quota, SandboxFactory};
use crate::model::JuryProgram;
use crate::sandbox::{Fault, Sandbox};
use crate::syntax::mutation;
use crate::text;

/// The last sandbox that was made for a role, with the program and the quota that it was made for.
#[derive(Default)]
pub struct CachedSandbox(Option<(Arc<Executable>, Quota, Sandbox)>);

impl CachedSandbox {
    /// The last sandbox, as its program left it.
    pub fn last(&self) -> Option<&Sandbox> {
        self.0.as_ref().map(|(.., sandbox)| sandbox)
    }

    pub fn is_for_other_than(&self, program: &Arc<Executable>) -> bool {
        let last = self.0.as_ref();
        last.is_some_and(|(last, ..)| !can_share_sandbox(last, program))
    }

    /// A sandbox for the program, with its scratch folder empty but for links to the build
    /// `submission`.
    pub fn get(
        &mut self,
        factory: &SandboxFactory,
        program: &Arc<Executable>,
        quota: Quota,
        submission: Option<&Path>,
    ) -> Result<&Sandbox, Fault> {
        let fitting = self.0.take().filter(|(last, last_quota, sandbox)| {
            can_share_sandbox(last, program) && *last_quota == quota && sandbox.is_reusable()
        });
        let sandbox = match (fitting, submission) {
            (Some((.., sandbox)), _) => sandbox,
            (None, Some(build)) => factory.create(&beside_submission(program, build), quota)?,
            (None, None) => factory.create(program, quota)?,
        };

        sandbox.clear()?;
        Ok(&self.0.insert((program.clone(), quota, sandbox)).2)
    }

    pub fn checker_process<'a>(
        &'a mut self,
        factory: &SandboxFactory,
        role: Role,
        program: Option<(&JuryProgram, &'a Arc<Executable>)>,
        case: Case<'a>,
        submission: Option<&Path>,
    ) -> Result<Option<CheckerProcess<'a>>, Fault> {
        let Some((program, executable)) = program else {
            return Ok(None);
        };
        let sandbox = self.get(factory, executable, Quota::JURY, submission)?;
        Ok(Some(CheckerProcess {
            role,
            protocol: program.protocol,
            case,
            executable,
            sandbox,
        }))
    }
}

/// The mutants of one build are one program, which a variable tells what to do.
fn can_share_sandbox(one: &Arc<Executable>, other: &Arc<Executable>) -> bool {
    let is_mutant = |program: &Executable| program.environment.contains_key(mutation::VARIABLE);
    Arc::ptr_eq(one, other) || (is_mutant(one) && is_mutant(other) && one.folder == other.folder)
}

/// The checker, with the files of a submission's build in its working folder. None may take the
/// place of the checker's own files, its feedback, or the settings that a runtime looks for in its
/// home.
fn beside_submission(checker: &Executable, build: &Path) -> Executable {
    let top = |name: &Path| name.iter().next().unwrap_or_default().to_owned();
    let reserved = [
        protocol::INPUT,
        protocol::OUTPUT,
        protocol::ANSWER,
        protocol::FEEDBACK,
    ]
    .map(Path::new);
    let taken: HashSet<_> = checker
        .links
        .iter()
        .map(|(name, _)| &**name)
        .chain(reserved)
        .map(top)
        .collect();

    // A script may start Python in a way that imports from the working folder, as `python3 -m`
    // does.
    let may_import = taken.contains(OsStr::new("run"))
        && checker
            .links
            .iter()
            .any(|(name, _)| text::has_extension(name, &["py"]));
    let is_free = |name: &Path| {
        let is_module = may_import && text::has_extension(name, &["py", "pyc", "so"]);
        !is_module && !taken.contains(&top(name)) && !name.to_string_lossy().starts_with('.')
    };

    let mut checker = checker.clone();
    checker
        .links
        .extend(files_of_build(build).filter(|(name, _)| is_free(name)));
    checker.files.push(build.into());
    checker
}
