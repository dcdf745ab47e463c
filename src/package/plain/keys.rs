//! The keys at the top of `problem.toml`.

use serde::Deserialize;
use toml::Spanned;

use super::building::Flags;
use super::expect::ExpectKeys;
use super::groups::GroupKeys;
use super::inline_tests::TestKeys;
use crate::package::toml_file::Entry;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    pub title: Option<String>,
    /// Only `listen` reads it, to tell problems apart.
    #[serde(rename = "url")]
    _url: Option<String>,
    pub time_limit: Entry,
    pub memory_limit: Entry,
    pub output_limit: Entry,
    pub checker: Entry,
    pub tolerance: Entry,
    pub reference: Entry,
    pub generator: Entry,
    pub validator: Entry,
    pub interactor: Entry,
    pub interactive: Option<Spanned<bool>>,
    pub input_file: Entry,
    pub output_file: Entry,
    pub raw_input: Option<bool>,
    pub output_only: Option<Spanned<bool>>,
    pub ignore_case: Option<Spanned<bool>>,
    pub checker_protocol: Entry,
    pub inputs: Entry,
    pub args: Entry,
    pub files: Entry,
    pub exit_code: Entry,
    pub languages: Entry,
    #[serde(default)]
    pub flags: Flags,
    pub driver: Entry,
    pub suite: Entry,
    pub hand_in: Entry,
    pub points: Entry,
    pub objective: Entry,
    pub known_failures: Entry,
    #[serde(default)]
    pub group: Vec<GroupKeys>,
    #[serde(default)]
    pub test: Vec<TestKeys>,
    #[serde(default)]
    pub expect: ExpectKeys,
}
