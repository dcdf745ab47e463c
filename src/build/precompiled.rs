//! Most of a contest solution's build goes to `<bits/stdc++.h>`, so GCC gets it precompiled.
//!
//! It is offered only to a program that starts with that very line, where it means the same as the
//! header itself, and is built with the same command.

use std::path::PathBuf;

use super::Builder;
use super::compile::BuildCache;
use super::header_use::Demand;
use super::toolchain::{Toolchain, stack_flag};
use crate::language::Project;
use crate::model::Limits;
use crate::syntax::{Code, Family, c};

impl Builder<'_> {
    /// A folder for a build's include path.
    pub(super) fn precompiled_header(
        &self,
        project: &Project,
        toolchain: &Toolchain,
        demand: Demand,
    ) -> Option<PathBuf> {
        let mut template = toolchain.build_command(project)?;
        let [source] = &project.sources[..] else {
            return None;
        };
        let output = template
            .windows(2)
            .position(|argv| argv == ["-o", "program"])?
            + 1;
        let code = Code::new(&project.files[source], Family::Cpp);
        let is_first = c::starts_by_including(&code, "bits/stdc++.h")
            && !template.iter().any(|word| word == "-include");
        if template[0] != "g++" || !is_first {
            return None;
        }

        let header = Project::from_text(
            toolchain.language,
            "bits/all.hpp".into(),
            "#include <bits/stdc++.h>\n",
        );
        let header = Project {
            cpp_standard: project.cpp_standard,
            ..header
        };
        let key = self.key(&header, toolchain, Limits::JURY);

        let making = {
            let mut uses = self.memos.header_uses.lock().expect("no thread panics");
            uses.entry(key.name()).or_default().record(demand)
        };
        let stored = self.cache.build(&key);
        if stored.is_some() {
            return stored;
        }

        let making = making?;

        template[output] = "bits/stdc++.h.gch".into();
        // With a flag for the linker, GCC would go on to link.
        template.retain(|word| *word != stack_flag());
        let compiler = toolchain.compiler_for(&template, &header);
        making.get_or_init(|| {
            // Without the header, builds only take longer.
            let _ = self.run_compiler(&compiler, &header, &key, Limits::JURY, BuildCache::Unused);
        });
        self.cache.build(&key)
    }
}
