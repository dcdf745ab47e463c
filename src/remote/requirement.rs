//! What a host must have in order to judge a program as another host would.

use std::env::consts::ARCH;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::build::{BuildError, Builder};
use crate::cache::Key;
use crate::language::Language;
use crate::model::Isolation;

/// A worker's answer to a requirement: its toolchain, if the requirement is for one, or why it
/// cannot meet it.
pub type Offer = Result<Option<String>, Refusal>;

/// Why a worker cannot meet a requirement.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    #[error("its table of languages differs; give it the same --languages file")]
    OtherLanguageTable,
    #[error("workers take a tool by its name, without a folder")]
    ToolWithFolder,
    #[error(transparent)]
    Toolchain(#[from] BuildError),
    #[error("it is {0}")]
    OtherMachine(String),
    #[error("it uses {0}")]
    OtherIsolation(Isolation),
}

/// One thing that a worker must have for a task.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Requirement {
    Language {
        id: String,
        name: String,
        definition: String,
    },
    Tool(String),
    Machine(String),
    Namespaces,
}

impl Requirement {
    pub(super) fn language(language: &Language) -> Self {
        let definition = (
            &language.build,
            &language.run,
            &language.environment,
            &language.runtime_memory,
            &language.out_of_memory,
            &language.crashed,
        );
        Self::Language {
            id: language.id.clone(),
            name: language.name.clone(),
            definition: Key::new().add_value(&definition).name(),
        }
    }

    pub(super) fn this_machine() -> Self {
        Self::Machine(ARCH.into())
    }

    /// This host's answer.
    pub(super) fn offer(&self, builder: &Builder) -> Offer {
        let isolation = builder.sandboxes.isolation;
        match self {
            Self::Language { id, .. } => match builder.languages.with_id(id) {
                Some(own) if Self::language(own) == *self => {
                    Ok(Some(builder.try_language(own)?.to_string()))
                }
                _ => Err(Refusal::OtherLanguageTable),
            },
            // Finding a tool may run it without isolation, so another host must not choose the
            // file.
            Self::Tool(name) if name.contains('/') => Err(Refusal::ToolWithFolder),
            Self::Tool(name) => Ok(builder.tool(name).map(|_| None)?),
            Self::Machine(name) if name != ARCH => Err(Refusal::OtherMachine(ARCH.into())),
            Self::Namespaces if isolation != Isolation::Namespaces => {
                Err(Refusal::OtherIsolation(isolation))
            }
            Self::Machine(_) | Self::Namespaces => Ok(None),
        }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Language { name, .. } => write!(formatter, "{name}"),
            Self::Tool(name) => write!(formatter, "`{name}`"),
            Self::Machine(name) => write!(formatter, "an {name} processor"),
            Self::Namespaces => write!(formatter, "isolation by namespaces"),
        }
    }
}
