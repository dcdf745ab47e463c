//! Builds a binary of a Cargo project with Cargo itself, which needs the network and the user's own caches. That is
//! the one build that is not isolated.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use bstr::ByteSlice;
use serde_json::Value;

use super::compile::stored;
use super::warnings::WARNINGS;
use super::{BuildError, Builder};
use crate::cache::Key;
use crate::model::Diagnostic;
use crate::text;

/// The name of the executable in the build's folder.
pub const PROGRAM: &str = "program";

impl Builder<'_> {
    /// The folder of the build, or nothing if the file is none of the project's binaries.
    pub(super) fn build_with_cargo(
        &self,
        manifest: &Path,
        main: &Path,
        is_debug: bool,
    ) -> Result<Option<PathBuf>, BuildError> {
        let unreadable = |error| BuildError::Unavailable(format!("cannot read the Cargo project: {error}"));
        let (manifest, main) = (manifest.canonicalize().map_err(unreadable)?, main.canonicalize().map_err(unreadable)?);
        let metadata = self.cargo(&manifest, &["metadata", "--no-deps", "--format-version=1"])?;
        let project: Value = serde_json::from_slice(&metadata.stdout).map_err(|_| failed(&metadata))?;
        let is_its = |target: &&Value| {
            target["kind"][0] == "bin" && path_in(&target["src_path"]).canonicalize().is_ok_and(|path| path == main)
        };
        let mut targets = items(&project["packages"]).flat_map(|package| items(&package["targets"]));
        let Some(name) = targets.find(is_its).and_then(|target| target["name"].as_str()) else { return Ok(None) };
        let profile = if is_debug { "--config=profile.dev.opt-level=1" } else { "--release" };
        let output = self.cargo(&manifest, &["build", "--message-format=json", profile, &format!("--bin={name}")])?;
        let messages: Vec<Value> = output.stdout.lines().flat_map(serde_json::from_slice).collect();
        let executable = messages.iter().rfind(|message| message["executable"].is_string());
        let Some(executable) = executable.filter(|_| output.status.success()) else {
            let errors = own_messages(&messages, "error");
            return Err(if errors.is_empty() { failed(&output) } else { BuildError::Rejected(errors) });
        };
        let warnings = if is_debug { own_messages(&messages, "warning") } else { String::new() };
        // A panic names its file from the workspace's root.
        let source_name = main.strip_prefix(path_in(&project["workspace_root"])).unwrap_or(Path::new("main.rs"));
        self.store_cargo_build(
            [(PROGRAM.as_ref(), path_in(&executable["executable"])), (source_name, &main)],
            &warnings,
        )
        .map(Some)
    }

    fn cargo(&self, manifest: &Path, arguments: &[&str]) -> Result<Output, BuildError> {
        let mut command = Command::new("cargo");
        command.args(arguments).arg("--color=never").current_dir(manifest.with_file_name("")).stdin(Stdio::null());
        tracing::debug!(?command, "running Cargo");
        let output =
            command.output().map_err(|error| BuildError::Unavailable(format!("cannot run `cargo`: {error}")))?;
        if self.cancel.is_set() { Err(BuildError::Cancelled) } else { Ok(output) }
    }

    /// Copies the files, since Cargo may replace them while they run.
    fn store_cargo_build(&self, files: [(&Path, &Path); 2], warnings: &str) -> Result<PathBuf, BuildError> {
        let mut key = Key::new();
        key.add(warnings);
        for (name, path) in files {
            let digest = self
                .cache
                .file_digest(path)
                .map_err(|error| BuildError::Fault(Diagnostic::new(path, error).to_string()))?;
            key.add(name.as_os_str().as_encoded_bytes()).add(digest);
        }
        let open = |(name, path): (&Path, &Path)| match File::open(path) {
            Ok(file) => Ok((name.to_owned(), Box::new(file) as Box<dyn std::io::Read>)),
            Err(error) => Err(Diagnostic::new(path, error)),
        };
        let contents =
            files.into_iter().map(open).chain([Ok((WARNINGS.into(), Box::new(warnings.as_bytes()) as Box<_>))]);
        self.cache.build(&key).map_or_else(|| stored(self.cache.store_build(&key, contents)), Ok)
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn path_in(text: &Value) -> &Path {
    Path::new(text.as_str().unwrap_or_default())
}

/// The compiler's messages of one level about the user's own packages. A dependency that fails is not their fault.
fn own_messages(messages: &[Value], level: &str) -> String {
    let is_own = |message: &&Value| {
        message["message"]["level"] == level
            && message["package_id"].as_str().is_some_and(|id| id.contains("path+file:"))
    };
    let all: String =
        messages.iter().filter(is_own).filter_map(|message| message["message"]["rendered"].as_str()).collect();
    text::excerpt(all.as_bytes(), 40, 5, 200)
}

fn failed(output: &Output) -> BuildError {
    let cause = output.stderr.find("error").map_or(&output.stderr[..], |start| &output.stderr[start..]);
    BuildError::Unavailable(format!("Cargo failed: {}", text::excerpt(cause, 12, 0, 200)))
}
