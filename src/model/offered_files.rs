//! Files that a solution may use in place of stdin and stdout, where no package says which it must.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OfferedFiles {
    /// Each holds the input, as stdin does.
    pub inputs: BTreeSet<String>,
    /// Each may take the place of stdout.
    pub outputs: BTreeSet<String>,
    /// The one of those that the problem's own judge reads, if that is known.
    pub stated_output: Option<String>,
}

impl OfferedFiles {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().chain(&self.outputs).map(String::as_str)
    }

    /// The files that hold a run's output if it has written them, the likeliest first. What a
    /// program prints is its output, unless it also uses a pair such as `a.in` and `a.out`.
    pub fn outputs_of_run(&self, has_printed: bool, has_read_stdin: bool) -> Vec<&str> {
        let (paired, others): (Vec<_>, Vec<_>) =
            self.outputs.iter().partition(|name| self.is_paired(name));

        let mut names = Vec::from_iter(&self.stated_output);
        if !has_printed || !has_read_stdin {
            names.extend(paired);
        }
        if !has_printed {
            names.extend(others);
        }
        names.into_iter().map(String::as_str).collect()
    }

    fn is_paired(&self, output: &str) -> bool {
        let output = output.to_lowercase();
        let Some((before, after)) = output.rsplit_once("out") else {
            return false;
        };

        let after = after.strip_prefix("put").unwrap_or(after);
        let counterparts = ["in", "inp", "input"].map(|word| format!("{before}{word}{after}"));
        let mut inputs = self.inputs.iter();
        inputs.any(|input| counterparts.contains(&input.to_lowercase()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_printed_yields_only_to_a_stated_file_or_to_a_pair_in_use() {
        let mut files = OfferedFiles {
            inputs: ["SCOUT.INP", "input.txt"].map(String::from).into(),
            outputs: ["SCOUT.OUT", "a.out", "output.txt"]
                .map(String::from)
                .into(),
            stated_output: None,
        };
        let pairs = ["SCOUT.OUT", "output.txt"];

        assert_eq!(files.outputs_of_run(true, true), [""; 0]);
        assert_eq!(files.outputs_of_run(true, false), pairs);
        assert_eq!(
            files.outputs_of_run(false, true),
            [pairs[0], pairs[1], "a.out"]
        );

        files.stated_output = Some("a.out".into());
        assert_eq!(files.outputs_of_run(true, true), ["a.out"]);
    }

    #[test]
    fn a_pair_may_mix_long_and_short_words() {
        for (input, output) in [("input.txt", "out.txt"), ("in1.txt", "output1.txt")] {
            let files = OfferedFiles {
                inputs: [input.into()].into(),
                outputs: [output.into()].into(),
                stated_output: None,
            };
            assert_eq!(files.outputs_of_run(true, false), [output]);
        }
    }
}
