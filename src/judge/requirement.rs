//! What a host must have in order to judge a program as another host would.

use std::env::consts::ARCH;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Judge;
use crate::cache::Key;
use crate::language::Language;
use crate::model::Isolation;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Requirement {
    Language { id: String, name: String, definition: String },
    Tool(String),
    Machine(String),
    Namespaces,
}

impl Requirement {
    pub(super) fn language(language: &Language) -> Self {
        let Language { id, name, build, run, environment, runtime_memory, out_of_memory, crashed, .. } = language;
        let definition = (build, run, environment, runtime_memory, out_of_memory, crashed);
        Self::Language { id: id.clone(), name: name.clone(), definition: Key::new().add_value(&definition).name() }
    }

    pub(super) fn this_machine() -> Self {
        Self::Machine(ARCH.into())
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

impl Judge<'_> {
    /// The toolchain, if the need is for one, or why this host cannot meet it.
    pub fn offer(&self, requirement: &Requirement) -> Result<Option<String>, String> {
        match requirement {
            Requirement::Language { id, .. } => {
                match self.languages.with_id(id).filter(|own| Requirement::language(own) == *requirement) {
                    Some(language) => self.try_language(language).map(Some).map_err(|error| error.to_string()),
                    None => Err("its table of languages differs; give it the same --languages file".into()),
                }
            }
            // Finding a tool may run it without isolation, so another host must not choose the file.
            Requirement::Tool(name) if name.contains('/') => {
                Err("workers take a tool by its name, without a folder".into())
            }
            Requirement::Tool(name) => self.tool(name).map(|_| None).map_err(|error| error.to_string()),
            Requirement::Machine(name) if name != ARCH => Err(format!("it is {ARCH}")),
            Requirement::Namespaces if self.isolation != Isolation::Namespaces => {
                Err(format!("it uses {}", self.isolation))
            }
            Requirement::Machine(_) | Requirement::Namespaces => Ok(None),
        }
    }
}
