//! What a host must have in order to judge a program as another host would.

use std::env::consts::ARCH;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Judge;
use crate::cache::Key;
use crate::language::Language;
use crate::model::Isolation;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Need {
    Language { id: String, name: String, definition: String },
    Tool(String),
    Machine(String),
    Namespaces,
}

impl Need {
    pub(super) fn language(language: &Language) -> Self {
        let Language { id, name, build, run, environment, runtime_memory, out_of_memory, crashed, .. } = language;
        let definition = format!("{:?}", (build, run, environment, runtime_memory, out_of_memory, crashed));
        Self::Language { id: id.clone(), name: name.clone(), definition: Key::new().add(definition).name() }
    }

    pub(super) fn this_machine() -> Self {
        Self::Machine(ARCH.into())
    }
}

impl fmt::Display for Need {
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
    pub fn offer(&self, need: &Need) -> Result<Option<String>, String> {
        match need {
            Need::Language { id, .. } => match self.languages.with_id(id).filter(|own| Need::language(own) == *need) {
                Some(language) => self.try_language(language).map(Some).map_err(|error| error.to_string()),
                None => Err("its table of languages differs; give it the same --languages file".into()),
            },
            // Finding a tool may run it without isolation, so another host must not choose the file.
            Need::Tool(name) if name.contains('/') => Err("workers take a tool by its name, without a folder".into()),
            Need::Tool(name) => self.tool(name).map(|_| None).map_err(|error| error.to_string()),
            Need::Machine(name) if name != ARCH => Err(format!("it is {ARCH}")),
            Need::Namespaces if self.isolation != Isolation::Namespaces => Err(format!("it uses {}", self.isolation)),
            Need::Machine(_) | Need::Namespaces => Ok(None),
        }
    }
}
