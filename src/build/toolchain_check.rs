//! Tries a toolchain on an empty program, so that its faults are not taken for a submission's.

use super::toolchain::Toolchain;
use super::{BuildError, Builder};
use crate::cache::Key;
use crate::language::{Language, Project, Tool};
use crate::launch::{Quota, capture, retrying};
use crate::model::{Limits, ToolchainName};
use crate::platform::IS_MACOS;
use crate::sandbox::address_space_cap;
use crate::text;

/// The headers that only GCC's C++ library has, and that contest programs take for granted.
const GNU_HEADERS: [&str; 4] = [
    "bits/stdc++.h",
    "bits/extc++.h",
    "ext/pb_ds/assoc_container.hpp",
    "ext/rope",
];

/// Checks that a compiler's message is not about one of the [`GNU_HEADERS`], in Clang's words or in
/// GCC's.
pub(super) fn check_gnu_headers(message: &str) -> Result<(), BuildError> {
    let is_missing = |header: &&str| {
        [
            format!("fatal error: '{header}' file not found"),
            format!("fatal error: {header}: No such file"),
        ]
        .iter()
        .any(|words| message.contains(words))
    };

    let Some(header) = GNU_HEADERS.into_iter().find(is_missing) else {
        return Ok(());
    };
    let cure = if IS_MACOS {
        "`brew install gcc` installs it"
    } else {
        "install g++"
    };
    Err(BuildError::Unavailable(format!(
        "it needs <{header}>, which comes only with GCC's C++ library; {cure}"
    )))
}

fn broken(toolchain: &Toolchain, step: &str, why: &[u8]) -> BuildError {
    let name = &toolchain.language.name;
    let why = text::inline_excerpt(why, 3, 0);
    let flags = match toolchain.flags {
        [] => "",
        flags if flags.iter().any(|word| word.starts_with("-fsanitize=")) => " with sanitizers",
        _ => " with the problem's `flags`",
    };
    BuildError::Unavailable(format!(
        "the {name} toolchain cannot {step} even an empty program{flags}: {why}"
    ))
}

impl Builder<'_> {
    /// Builds and runs the smallest program in a language. Gives its toolchain.
    pub fn try_language(&self, language: &Language) -> Result<ToolchainName, BuildError> {
        let mut first_error = None;
        for index in 0..language.build.len().max(1) {
            match self
                .toolchain(language, index, &[])
                .and_then(|toolchain| self.check_toolchain(&toolchain).and(Ok(toolchain)))
            {
                Ok(toolchain) => return Ok(self.describe_toolchain(&toolchain)),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.expect("there is at least one toolchain"))
    }

    pub(super) fn check_toolchain(&self, toolchain: &Toolchain) -> Result<(), BuildError> {
        let key = (
            toolchain.language.id.clone(),
            toolchain.index,
            toolchain.flags.into(),
        );
        self.memos
            .toolchain_checks
            .get(key, || self.try_empty_program(toolchain))
    }

    /// Checks that built programs run. A build that succeeds says nothing of the runtime, nor of
    /// which build command gives programs that work here. So each is tried once and then
    /// remembered.
    pub(super) fn check_runtime(&self, toolchain: &Toolchain) -> Result<(), BuildError> {
        let language = toolchain.language;
        if language.empty_program.is_none()
            || (toolchain.runtime.is_none() && language.build.len() < 2)
        {
            return Ok(());
        }

        let conditions = (
            [&toolchain.compiler, &toolchain.runtime].map(|tool| tool.as_ref().map(Tool::identity)),
            (language.build.get(toolchain.index), toolchain.flags),
            &language.run,
            &language.environment,
            &language.empty_program,
            (self.sandboxes.isolation, address_space_cap()),
        );
        self.cache
            .until_it_works(Key::new().add_value(&conditions), || {
                self.check_toolchain(toolchain)
            })
    }

    /// Checks that a package's limits on compiling are not too tight for this host's toolchain,
    /// whatever the program.
    pub(super) fn check_build_limits(
        &self,
        toolchain: &Toolchain,
        limits: Limits,
    ) -> Result<(), BuildError> {
        let Some(empty) = Project::empty(toolchain.language) else {
            return Ok(());
        };
        if limits == Limits::JURY
            || self
                .cache
                .build(&self.key(&empty, toolchain, limits))
                .is_some()
        {
            return Ok(());
        }

        match self.compile(&empty, toolchain, limits) {
            Err(BuildError::Rejected(why)) => Err(broken(
                toolchain,
                "build, within the package's limits,",
                why.as_bytes(),
            )),
            result => result.map(drop),
        }
    }

    fn try_empty_program(&self, toolchain: &Toolchain) -> Result<(), BuildError> {
        let Some(empty) = Project::empty(toolchain.language) else {
            return Ok(());
        };
        let broken = |step, why: &[u8]| broken(toolchain, step, why);

        let folder =
            self.compile(&empty, toolchain, Limits::JURY)
                .map_err(|error| match error {
                    BuildError::Rejected(message) => broken("build", message.as_bytes()),
                    other => other,
                })?;

        let program = self.executable_from_build(&empty, toolchain, folder);
        let reply = retrying(|| {
            let sandbox = self.sandboxes.create_ready(&program, Quota::JURY)?;
            capture(
                &sandbox,
                &program,
                &[],
                Limits::JURY,
                std::io::empty(),
                self.cancel,
            )
        })?;

        match reply.failure_message() {
            Some(failure) => Err(broken("run", failure.as_bytes())),
            None if !reply.stdout.is_empty() => {
                Err(broken("run", &[b"it prints ", &reply.stdout[..]].concat()))
            }
            None => Ok(()),
        }
    }
}
