//! Runs a compiler in a sandbox of its own, and keeps what it made.

use std::io::{Read, Write};
use std::path::PathBuf;

use super::recipe::Recipe;
use super::station::{Room, retrying};
use super::{BuildError, Executable, Judge, verdict};
use crate::cache::Key;
use crate::language::{Project, Tool};
use crate::model::{Diagnostic, Isolation, Limits, MIB, Verdict};
use crate::sandbox::{Input, Step};
use crate::text;

/// A large initialised array is written twice: in the object file, and in the program.
const ROOM: Room = Room { scratch_bytes: 2048 * MIB, tasks: 512 };
/// Compilers start many threads, and each reserves this much.
const STACK: u64 = 64 * MIB;

impl Judge<'_> {
    pub(super) fn compile(&self, project: &Project, recipe: &Recipe, limits: Limits) -> Result<PathBuf, BuildError> {
        let key = self.key(project, recipe);
        let Some(template) = recipe.language.build.get(recipe.index) else {
            return stored(
                self.cache.store_build(&key, project.files.iter().map(|(name, bytes)| Ok((name.clone(), &bytes[..])))),
            );
        };
        if let Some(folder) = self.precompiled_header(project, recipe) {
            let mut compiler = recipe.compiler_for(&template.0, project);
            compiler.environment.insert("CPLUS_INCLUDE_PATH".into(), folder.clone().into());
            compiler.files.push(folder);
            // Only a build without this short cut may blame the program.
            if let Ok(folder) = self.run_compiler(&compiler, project, &key, limits) {
                return Ok(folder);
            }
        }
        self.run_compiler(&recipe.compiler_for(&template.0, project), project, &key, limits)
    }

    pub(super) fn run_compiler(
        &self,
        compiler: &Executable,
        project: &Project,
        key: &Key,
        limits: Limits,
    ) -> Result<PathBuf, BuildError> {
        retrying(|| {
            let sandbox = self.sandbox_for(compiler, ROOM)?;
            let scratch = sandbox.scratch();
            for (name, content) in &project.files {
                scratch.create(name).and_then(|mut file| file.write_all(content)).step("copy the program's files")?;
            }
            let mut command = compiler.command(limits, sandbox.working_folder());
            command.stack = command.stack.min(STACK);
            let mut running = sandbox.start(command, &Input::empty()?, self.cancel)?;
            let mut message = Vec::new();
            running.by_ref().take(16 << 10).read_to_end(&mut message).step("read the compiler's message")?;
            let finished = running.finish()?;
            if let Some((verdict, why)) = verdict::of_run(&finished, compiler, limits) {
                if verdict == Verdict::Je {
                    return Ok(Err(BuildError::Fault(format!("the compiler failed: {why}"))));
                }
                message.extend(&finished.stderr);
                let mut message = text::excerpt(&message, 40, 5, 200);
                if finished.facts.stopped.is_some() || message.is_empty() {
                    message.insert_str(0, &format!("the compiler failed: {why}\n"));
                }
                return Ok(Err(BuildError::Rejected(message)));
            }
            // Toolchains keep their own caches in the home folder, which is the scratch folder.
            let products = scratch
                .files()?
                .into_iter()
                .filter(|name| project.files.contains_key(name) || !name.to_string_lossy().starts_with('.'));
            let open = |name: PathBuf| match scratch.open_existing(&name) {
                Ok(file) => Ok((name, file)),
                Err(fault) => Err(Diagnostic::new(&name, fault)),
            };
            Ok(stored(self.cache.store_build(key, products.map(open))))
        })?
    }

    pub(super) fn key(&self, project: &Project, recipe: &Recipe) -> Key {
        let mut key = Key::new();
        let language = recipe.language;
        let compiler = recipe.compiler.as_ref().map(Tool::identity);
        key.add(format!(
            "{:?}",
            (language.build.get(recipe.index), &language.environment, compiler, &project.sources, &project.main)
        ));
        // Without isolation a compiler can read the answers, so what it built then must not be trusted later.
        key.add([u8::from(self.isolation == Isolation::Off)]);
        for (name, content) in &project.files {
            key.add(name.as_os_str().as_encoded_bytes()).add(content);
        }
        key
    }
}

fn stored(result: Result<PathBuf, Diagnostic>) -> Result<PathBuf, BuildError> {
    result.map_err(|error| BuildError::Fault(error.to_string()))
}
