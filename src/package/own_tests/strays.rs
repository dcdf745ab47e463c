//! Notices a test that is named after no source, and so may be meant for this one.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::names::{self, Names};
use super::{has_cph, lone_test};
use crate::package::plain;

/// The name of the first such test among the files of a source's home. Where problems share a
/// folder, an input without an answer is only what was last tried on one of them.
pub fn find(home: &Path, files: &[PathBuf], names: &Names) -> Option<String> {
    let (inputs, others): (Vec<_>, Vec<_>) = files.iter().partition(|file| plain::is_input(file));
    let answered: HashSet<_> = others
        .iter()
        .filter_map(|file| Some(plain::test_name(file)?.to_lowercase()))
        .collect();
    let is_alone = !names.has_other_problems();

    let may_be_its = |test: &String| {
        let is_a_test = is_alone || answered.contains(&test.to_lowercase());
        is_a_test && names.is_stray(test) && !(has_cph(home) && names::has_a_problems_name(test))
    };
    let mut tests = inputs.iter().filter_map(|file| plain::test_name(file));
    if let Some(stray) = tests.find(may_be_its) {
        return Some(stray);
    }

    let lone = lone_test::find(home)?;
    (is_alone || lone_test::has_sure_answer(&lone)).then_some(lone.name)
}
