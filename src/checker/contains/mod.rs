//! Looks for the answer's lines in an output, in order, as whole words and numbers. Both are read a
//! line at a time.
//!
//! An output that lists every candidate contains the answer too. `counting` detects that from one
//! output, and `hedging` from the outputs of all tests, with the help of `echo`. `prompts` decides
//! no verdict: it finds the same wrong result in the outputs of different programs.

mod counting;
mod echo;
mod hedging;
mod prompts;
mod summary;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use counting::Counting;
pub use hedging::find_hedges;
pub use prompts::result_hashes;
pub use summary::OutputSummary;
use tokens::{earlier_part_of_number, remove_escape_codes, rest_of_number, tokens};

use super::number::Deviation;
use crate::model::Comparison;
use crate::text::shortened;

const QUOTED_WIDTH: usize = 60;

/// A line of the answer that the output lacks.
#[derive(Debug, thiserror::Error)]
pub enum NotFound {
    #[error("did not find `{0}` in the output")]
    Anywhere(String),
    #[error("did not find `{wanted}` after `{found}`, which is in line {line} of the output")]
    After {
        wanted: String,
        found: String,
        line: u64,
    },
    #[error("found `{0}` only as part of a longer number")]
    OnlyInANumber(String),
    #[error("found `{0}` only within a long list of evenly spaced numbers")]
    OnlyInASequence(String),
}

pub fn contains(
    answer: impl Read,
    output: impl Read,
    rules: Comparison,
) -> io::Result<Result<Deviation, NotFound>> {
    let quoted = |line: &[u8]| shortened(line.trim_ascii(), QUOTED_WIDTH);
    let mut lines = lines_of(answer);
    let Some(mut line) = lines.next().transpose()? else {
        return Ok(Ok(Deviation::default()));
    };
    let mut next_line = lines.next().transpose()?;

    let mut search = Search::new(output, rules);
    if next_line.is_none() {
        search.counting = Counting::for_answer(&line);
    }

    let mut last_found: Option<(Vec<u8>, u64)> = None;
    loop {
        if !search.find(&line, next_line.as_deref())? {
            if search.has_split_a_number {
                return Ok(Err(NotFound::OnlyInANumber(quoted(&line))));
            }
            return Ok(Err(match last_found {
                Some((found, number)) => NotFound::After {
                    wanted: quoted(&line),
                    found: quoted(&found),
                    line: number,
                },
                None => NotFound::Anywhere(quoted(&line)),
            }));
        }

        let Some(next) = next_line else { break };
        last_found = Some((std::mem::replace(&mut line, next), search.number));
        next_line = lines.next().transpose()?;
    }

    if search.was_only_counted()? {
        return Ok(Err(NotFound::OnlyInASequence(quoted(&line))));
    }
    Ok(Ok(search.deviation))
}

/// The lines of a text that are not blank, without escape codes.
fn lines_of(text: impl Read) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let lines = BufReader::new(text).split(b'\n').map(|line| {
        let mut line = line?;
        remove_escape_codes(&mut line);
        Ok(line)
    });
    lines.filter(|line| {
        !line
            .as_ref()
            .is_ok_and(|line| tokens(line, 0).next().is_none())
    })
}

/// A place in the output.
struct Search<R> {
    output: BufReader<R>,
    line: Vec<u8>,
    /// The line's number, from 1.
    number: u64,
    /// The end of the last match in the line, or 0.
    position: usize,
    rules: Comparison,
    deviation: Deviation,
    counting: Option<Counting>,
    /// The line that is looked for was found, but as part of a longer number.
    has_split_a_number: bool,
}

impl<R: Read> Search<R> {
    fn new(output: R, rules: Comparison) -> Self {
        Self {
            output: BufReader::new(output),
            line: Vec::new(),
            number: 0,
            position: 0,
            rules,
            deviation: Deviation::default(),
            counting: None,
            has_split_a_number: false,
        }
    }

    /// Moves past the next place where a line's tokens are side by side in one line. Returns
    /// whether there is one. `following` is the answer's next line.
    fn find(&mut self, wanted: &[u8], following: Option<&[u8]>) -> io::Result<bool> {
        let wanted: Vec<_> = tokens(wanted, 0).map(|span| &wanted[span]).collect();
        let following = following.and_then(|line| Some(&line[tokens(line, 0).next()?]));

        self.has_split_a_number = false;
        loop {
            if let Some((end, deviation)) = self.find_in_line(&wanted, following) {
                self.position = end;
                self.deviation = deviation;
                return Ok(true);
            }
            if !self.read_line()? {
                return Ok(false);
            }
        }
    }

    /// Moves to the next line. Returns whether there is one.
    fn read_line(&mut self) -> io::Result<bool> {
        self.line.clear();
        self.number += 1;
        self.position = 0;

        let has_line = self.output.read_until(b'\n', &mut self.line)? > 0;
        remove_escape_codes(&mut self.line);
        if let Some(counting) = &mut self.counting {
            counting.add_line(&self.line);
        }
        Ok(has_line)
    }

    /// The end of the first match in the rest of the line, and the deviation with it.
    fn find_in_line(
        &mut self,
        wanted: &[&[u8]],
        following: Option<&[u8]>,
    ) -> Option<(usize, Deviation)> {
        let mut window: VecDeque<Range<usize>> = VecDeque::with_capacity(wanted.len());
        // Where the last try failed. Starting there keeps a long run of equal tokens from being
        // compared each time.
        let mut failed_at: usize = 0;
        for span in tokens(&self.line, self.position) {
            if window.len() == wanted.len() {
                window.pop_front();
            }
            window.push_back(span.clone());
            if window.len() < wanted.len() {
                continue;
            }

            let mut deviation = self.deviation.clone();
            let mut order = [failed_at, failed_at.saturating_sub(1)]
                .into_iter()
                .chain(0..wanted.len());
            let mismatch = order.find(|&index| {
                let actual = &self.line[window[index].clone()];
                !self.is_same(wanted[index], actual, &mut deviation)
            });
            match mismatch {
                Some(index) => failed_at = index,
                None if self.splits_a_number(window[0].start..span.end, following) => {
                    self.has_split_a_number = true
                }
                None => return Some((span.end, deviation)),
            }
        }
        None
    }

    /// Whether a match would take only a part of a number such as `7,5`. The answer's lines may
    /// share one, as the lines `3` and `4` share `(3,4)`: `following` is the first token of the
    /// next.
    fn splits_a_number(&self, span: Range<usize>, following: Option<&[u8]>) -> bool {
        if earlier_part_of_number(&self.line, span.start).is_some_and(|end| end != self.position) {
            return true;
        }

        let Some(rest) = rest_of_number(&self.line, span.end) else {
            return false;
        };
        let next_part = tokens(&self.line, rest).next().map(|span| &self.line[span]);
        !following
            .zip(next_part)
            .is_some_and(|(wanted, actual)| self.is_same(wanted, actual, &mut Deviation::default()))
    }

    fn is_same(&self, wanted: &[u8], actual: &[u8], deviation: &mut Deviation) -> bool {
        wanted == actual
            || (self.rules.ignores_case && wanted.eq_ignore_ascii_case(actual))
            || self
                .rules
                .tolerance
                .is_some_and(|tolerance| deviation.admit(wanted, actual, tolerance))
    }

    /// Whether the answer is one number, which the whole output has only in a count.
    fn was_only_counted(&mut self) -> io::Result<bool> {
        while self.counting.is_some() && self.read_line()? {}
        Ok(self.counting.take().is_some_and(Counting::was_only_counted))
    }
}
