//! Steps that remove items from what looks like a list, and lower the numbers that count it.

use std::collections::HashSet;
use std::rc::Rc;

use super::Steps;
use super::layout::{Edit, Layout, Span, chunks};

/// The most lines by which a count may precede its list, unless it is in the first line.
const MAX_COUNT_DISTANCE: usize = 3;
/// How many of a list's possible counts are also lowered one at a time.
const COUNTS_TRIED_SINGLY: usize = 3;
/// A run of at most this many lines may be headers, or lists that each start with their length.
const SHORT_RUN: usize = 3;
/// A lone integer with more digits than this may be a row of a grid.
const SHORT_NUMBER_DIGITS: usize = 3;
/// The most tokens of a header. A line with more is data.
const HEADER_TOKENS: usize = 6;
/// The most lines that a case of unknown shape is assumed to have.
const CASE_LINES: usize = 8;

struct List {
    /// The items. Several rows, equally long, lose the same items, which removes a table's columns.
    rows: Vec<Vec<Span>>,
    /// Numbers that may announce its length, the likeliest first.
    counts: Vec<Span>,
}

impl List {
    /// A list that no number counts.
    fn uncounted(items: Vec<Span>) -> Self {
        Self {
            rows: vec![items],
            counts: Vec::new(),
        }
    }

    fn steps<'a>(self, layout: &'a Layout) -> impl Iterator<Item = Vec<Edit>> + 'a {
        let length = self.rows[0].len();

        // Which counts to lower: each of the likeliest by itself, and then all of them.
        let mut choices: Vec<_> = self
            .counts
            .iter()
            .take(COUNTS_TRIED_SINGLY)
            .map(|count| vec![count.clone()])
            .collect();
        if choices.len() != 1 {
            choices.push(self.counts.clone());
        }

        let may_be_empty = layout.style.is_validated && !self.counts.is_empty();
        let list = Rc::new(self);
        let choices = Rc::new(choices);

        chunks(length)
            .filter(move |chunk| may_be_empty || chunk.len() < length)
            .flat_map(move |chunk| {
                let list = list.clone();
                let choices = choices.clone();
                (0..choices.len()).map(move |choice| {
                    let removed = list
                        .rows
                        .iter()
                        .map(|row| (with_separator(row, &chunk), Vec::new()));
                    let counts = choices[choice]
                        .iter()
                        .map(|count| lowered(layout, count, chunk.len()));
                    removed.chain(counts).collect()
                })
            })
    }
}

fn with_separator(items: &[Span], chunk: &Span) -> Span {
    let first = &items[chunk.start];
    let last = &items[chunk.end - 1];
    match (items.get(chunk.end), chunk.start.checked_sub(1)) {
        (Some(next), _) => first.start..next.start,
        (None, Some(previous)) => items[previous].end..last.end,
        (None, None) => first.start..last.end,
    }
}

fn lowered(layout: &Layout, count: &Span, by: usize) -> Edit {
    let number = layout.integer(count).unwrap_or_default() - by as i128;
    (count.clone(), number.to_string().into())
}

fn steps_of<'a>(layout: &'a Layout, lists: Vec<List>) -> Steps<'a> {
    Box::new(lists.into_iter().flat_map(|list| list.steps(layout)))
}

/// The numbers before a line that equal `length`, the nearest first.
fn counts_before(layout: &Layout, line: usize, length: usize) -> Vec<Span> {
    let first_line = if line > MAX_COUNT_DISTANCE {
        Some(0)
    } else {
        None
    };
    let near = (line.saturating_sub(MAX_COUNT_DISTANCE)..line)
        .rev()
        .chain(first_line);
    let headers = near
        .map(|index| &layout.lines[index].tokens)
        .filter(|tokens| tokens.len() <= HEADER_TOKENS);
    headers
        .flatten()
        .filter(|token| layout.integer(token) == Some(length as i128))
        .cloned()
        .collect()
}

fn spans(layout: &Layout, lines: Span) -> Vec<Span> {
    layout.lines[lines]
        .iter()
        .map(|line| line.span.clone())
        .collect()
}

/// The cases that the first line counts, or else the blocks between blank lines.
fn cases(layout: &Layout) -> Vec<List> {
    let counted = counted_cases(layout).unwrap_or_default();
    if !counted.is_empty() {
        return counted;
    }

    let blocks = layout.lines.split(|line| line.tokens.is_empty());
    let blocks: Vec<_> = blocks
        .filter_map(|block| Some(block.first()?.span.start..block.last()?.span.end))
        .collect();
    if blocks.len() < 2 {
        return Vec::new();
    }
    vec![List::uncounted(blocks)]
}

/// Each way to divide the input into as many cases as its first line says, if that is two or more.
fn counted_cases(layout: &Layout) -> Option<Vec<List>> {
    let lines = &layout.lines;
    let [count] = &lines.first()?.tokens[..] else {
        return None;
    };
    let cases = usize::try_from(layout.integer(count)?).ok()?;
    if cases < 2 {
        return None;
    }

    let filled = || (1..lines.len()).filter(|&index| !lines[index].tokens.is_empty());
    let header_width = filled().next().map(|index| lines[index].tokens.len());
    let body = lines.len() - 1;

    // The lines at which cases may start: after each blank line, at equal distances, or wherever a
    // line has as many tokens as the first case's header.
    let guesses: [Vec<_>; 3] = [
        filled()
            .filter(|&index| index == 1 || lines[index - 1].tokens.is_empty())
            .collect(),
        if body.is_multiple_of(cases) && body > cases {
            (1..lines.len()).step_by(body / cases).collect()
        } else {
            Vec::new()
        },
        filled()
            .filter(|&index| Some(lines[index].tokens.len()) == header_width && body > cases)
            .collect(),
    ];

    let list = |starts: &Vec<usize>| {
        let ends = starts[1..]
            .iter()
            .map(|&index| lines[index].span.start)
            .chain([layout.text.len()]);
        let items = starts
            .iter()
            .zip(ends)
            .map(|(&index, end)| lines[index].span.start..end);
        List {
            rows: vec![items.collect()],
            counts: vec![count.clone()],
        }
    };

    let fitting = guesses.iter().filter(|starts| starts.len() == cases);
    Some(fitting.map(list).collect())
}

/// The tokens of some lines, or else their characters if they are a grid.
fn cells(layout: &Layout, lines: Span) -> Option<Vec<Vec<Span>>> {
    let lines = &layout.lines[lines];
    if lines[0].tokens.len() > 1 {
        return Some(lines.iter().map(|line| line.tokens.clone()).collect());
    }

    let words = || lines.iter().map(|line| line.tokens[0].clone());
    let is_grid =
        words().all(|word| word.len() == lines[0].tokens[0].len() && layout.text[word].is_ascii());
    if !is_grid {
        return None;
    }

    let characters = |word: Span| word.map(|index| index..index + 1).collect();
    Some(words().map(characters).collect())
}

/// The stretches that a run's list may be, as a header can look like the lines that it counts.
fn bodies(run: &Span) -> impl Iterator<Item = Span> + use<> {
    let end = run.end;
    run.clone().take(SHORT_RUN).map(move |start| start..end)
}

/// Whether a line's tokens or characters may be a list, and not just the few fields of a record.
fn may_be_list(layout: &Layout, line: usize) -> bool {
    match &layout.lines[line].tokens[..] {
        [word] => layout.integer(word).is_none() || word.len() > SHORT_NUMBER_DIGITS,
        _ => layout.style.has_lists,
    }
}

fn line_lists(layout: &Layout) -> Vec<List> {
    let mut lists = Vec::new();
    for run in layout.runs() {
        let known = lists.len();
        for body in bodies(&run) {
            let mut counts = counts_before(layout, body.start, body.len());
            let may_be_edges = body == run
                && body.len() > 1
                && matches!(layout.lines[run.start].tokens.len(), 2 | 3);
            if counts.is_empty() && may_be_edges {
                // A tree has one more vertex than edges.
                counts = counts_before(layout, body.start, body.len() + 1);
            }
            if counts.is_empty() {
                continue;
            }

            // With one count for both sides, a row and a column go together.
            let square = cells(layout, body.clone()).filter(|rows| {
                body.len() > 1
                    && rows[0].len() == body.len()
                    && counts.len() == 1
                    && may_be_list(layout, body.start)
            });
            let may_lose_rows = square.is_none() || layout.style.is_validated;
            let lines = vec![spans(layout, body)];
            if let Some(rows) = square {
                lists.push(List {
                    rows: [lines.clone(), rows].concat(),
                    counts: counts.clone(),
                });
            }
            if may_lose_rows {
                lists.push(List {
                    rows: lines,
                    counts,
                });
            }
        }

        if lists.len() == known {
            lists.push(List::uncounted(spans(layout, run)));
        }
    }
    lists
}

fn column_lists(layout: &Layout, run: Span) -> Vec<List> {
    let is_validated = layout.style.is_validated;
    for body in bodies(&run) {
        let Some(rows) = cells(layout, body.clone()) else {
            continue;
        };
        let counts = counts_before(layout, body.start, rows[0].len());
        if counts.is_empty() {
            continue;
        }
        let is_square = counts.len() == 1 && body.len() > 1 && body.len() == rows[0].len();
        let is_lone_row = body.len() == 1 && layout.lines[body.start].tokens.len() > 1;
        if is_validated || (!is_square && (is_lone_row || may_be_list(layout, body.start))) {
            return vec![List { rows, counts }];
        } else if body.len() > 1 {
            return Vec::new();
        }
    }

    let self_counted = if run.len() <= SHORT_RUN && layout.style.has_lists {
        layout.lines[run.clone()]
            .iter()
            .filter_map(|line| self_counted(layout, &line.tokens))
            .collect()
    } else {
        Vec::new()
    };

    // If nothing counts them, only the last line's tokens are treated as a list: a header is never
    // last.
    let is_list = match &layout.lines[run.start].tokens[..] {
        [word] => layout.integer(word).is_none(),
        _ => layout.style.has_lists && run.start + 1 == layout.lines.len(),
    };
    match cells(layout, run) {
        Some(rows) if self_counted.is_empty() && (is_list || is_validated) => vec![List {
            rows,
            counts: Vec::new(),
        }],
        _ => self_counted,
    }
}

/// The list on a line whose first number counts the rest.
fn self_counted(layout: &Layout, tokens: &[Span]) -> Option<List> {
    let (count, rest) = tokens.split_first()?;
    if rest.is_empty() || layout.integer(count)? != rest.len() as i128 {
        return None;
    }
    Some(List {
        rows: vec![rest.into()],
        counts: vec![count.clone()],
    })
}

fn all_column_lists(layout: &Layout) -> Vec<List> {
    layout
        .runs()
        .into_iter()
        .flat_map(|run| column_lists(layout, run))
        .collect()
}

/// The starts of the tokens that seem to count something.
pub fn counts(layout: &Layout) -> HashSet<usize> {
    let lists = [cases(layout), line_lists(layout), all_column_lists(layout)]
        .into_iter()
        .flatten();

    // A first line of `1` probably counts the input's only case.
    let counts_one_case =
        layout.lines.len() > 1 && layout.text[layout.lines[0].span.clone()].trim_ascii() == b"1";
    let of_cases = if counts_one_case {
        layout.tokens().next().cloned()
    } else {
        None
    };

    lists
        .flat_map(|list| list.counts)
        .chain(of_cases)
        .map(|count| count.start)
        .collect()
}

pub fn without_cases<'a>(layout: &'a Layout<'a>) -> Steps<'a> {
    steps_of(layout, cases(layout))
}

pub fn without_lines<'a>(layout: &'a Layout<'a>) -> Steps<'a> {
    steps_of(layout, line_lists(layout))
}

pub fn without_columns<'a>(layout: &'a Layout<'a>) -> Steps<'a> {
    steps_of(layout, all_column_lists(layout))
}

/// Steps that ignore the structure, for shapes that were not recognised. Most are illegal, so they need a validator.
pub fn without_anything<'a>(layout: &'a Layout<'a>) -> Steps<'a> {
    let first = match layout.tokens().next() {
        Some(first) if layout.style.is_validated => first,
        _ => return steps_of(layout, Vec::new()),
    };

    let lines = &layout.lines;
    let mut lists = vec![List::uncounted(spans(layout, 0..lines.len()))];
    for (index, line) in lines
        .iter()
        .enumerate()
        .filter(|(_, line)| line.tokens.len() > 1)
    {
        lists.extend(self_counted(layout, &line.tokens));
        lists.push(List {
            rows: vec![line.tokens.clone()],
            counts: counts_before(layout, index, line.tokens.len()),
        });
    }

    let words = layout
        .tokens()
        .filter(|token| layout.integer(token).is_none());
    let characters = |word: &Span| word.clone().map(|index| index..index + 1).collect();
    lists.extend(words.map(characters).map(List::uncounted));

    let counts_cases = layout.integer(first).is_some_and(|count| count > 1);
    if !counts_cases {
        return steps_of(layout, lists);
    }

    let one_case = (1..lines.len()).flat_map(move |start| {
        let lasts = lines[start..].iter().take(CASE_LINES);
        lasts.map(move |last| {
            vec![
                (lines[start].span.start..last.span.end, Vec::new()),
                lowered(layout, first, 1),
            ]
        })
    });
    Box::new(steps_of(layout, lists).chain(one_case))
}
