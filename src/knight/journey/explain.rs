//! Follows a program's output to the first scenario that is wrong.

use super::search::FirstTours;
use super::{Board, IMPOSSIBLE, header, parse, square_name};
use crate::knight::input::{Line, extra_text, output_lines, quote, whole_number};
use crate::knight::moves::is_move;
use crate::model::{Drawing, Explanation, Square};

/// A fault in the lines around a scenario's answer. Text from the output is quoted.
#[derive(Debug, thiserror::Error)]
enum LayoutError {
    #[error("the output ends before its answer")]
    EarlyEnd,
    #[error("expected an empty line before it, got {0}")]
    NoEmptyLine(String),
    #[error("expected the header \"{expected}\", got {got}")]
    WrongHeader { expected: String, got: String },
}

/// The reason why an answer is not a tour. Steps are counted from 1.
#[derive(Debug, thiserror::Error)]
enum PathError {
    #[error("expected a tour, got an empty line")]
    Empty,
    #[error("step {step} is not a square's name: {quoted}")]
    NotASquare { step: usize, quoted: String },
    #[error("step {step}, {}, is off the board", square_name(*square))]
    OffTheBoard { step: usize, square: Square },
    #[error("step {step} visits {} again", square_name(*square))]
    Revisit { step: usize, square: Square },
    #[error(
        "step {step}, from {} to {}, is not a knight's move",
        square_name(*from),
        square_name(*to)
    )]
    IllegalMove {
        step: usize,
        from: Square,
        to: Square,
    },
    #[error("the path ends after step {steps} and misses {}", square_name(*missed))]
    Incomplete { steps: usize, missed: Square },
}

pub fn explain(input: &[u8], output: &[u8]) -> Option<Explanation> {
    let boards = parse::boards(input).ok()?;
    let mut tours = FirstTours::default();
    let mut lines = output_lines(output);

    for (&board, scenario) in boards.iter().zip(1..) {
        let (cause, drawings) = match answer_line(&mut lines, scenario) {
            Ok(answer) => match wrong_answer(board, tours.find(board), answer) {
                Some(fault) => fault,
                None => continue,
            },
            Err(cause) => (cause.to_string(), Vec::new()),
        };

        let Board { rows, columns } = board;
        let summary = format!("scenario {scenario} ({rows} by {columns}): {cause}");
        return Some(Explanation { summary, drawings });
    }

    Some(Explanation {
        summary: extra_text(lines)?,
        drawings: Vec::new(),
    })
}

/// Takes one scenario's lines, and returns its answer or what is wrong with the layout.
fn answer_line<'a>(
    lines: &mut impl Iterator<Item = Line<'a>>,
    scenario: usize,
) -> Result<&'a [u8], LayoutError> {
    let mut next = || {
        lines
            .next()
            .map(|line| line.text)
            .ok_or(LayoutError::EarlyEnd)
    };

    if scenario > 1 {
        let gap = next()?;
        if !gap.is_empty() {
            return Err(LayoutError::NoEmptyLine(quote(gap)));
        }
    }

    let expected = header(scenario);
    let got = next()?;
    if got != expected.as_bytes() {
        return Err(LayoutError::WrongHeader {
            expected,
            got: quote(got),
        });
    }
    next()
}

fn wrong_answer(
    board: Board,
    tour: Option<&[Square]>,
    answer: &[u8],
) -> Option<(String, Vec<Drawing>)> {
    let mut actual = drawing("actual", board, &[]);
    let cause = match (tour, answer == IMPOSSIBLE.as_bytes()) {
        (None, true) => return None,
        (Some(_), true) => format!("a tour exists, but the output says \"{IMPOSSIBLE}\""),
        (None, false) => match trace(board, answer, &mut actual) {
            Err(cause) if !actual.path.is_empty() => format!("no tour exists, and {cause}"),
            _ => format!(
                "no tour exists, so expected \"{IMPOSSIBLE}\", got {}",
                quote(answer)
            ),
        },
        (Some(tour), false) => match trace(board, answer, &mut actual) {
            Err(cause) => cause.to_string(),
            Ok(()) => {
                let step = tour.iter().zip(&actual.path).position(|(a, b)| a != b)?;
                actual.bad_step = Some(step);
                format!(
                    "the tour is valid but not the first: step {} is {} where {} is possible",
                    step + 1,
                    square_name(actual.path[step]),
                    square_name(tour[step]),
                )
            }
        },
    };

    let expected = tour.map(|tour| drawing("expected", board, tour));
    let actual = if actual.path.is_empty() {
        None
    } else {
        Some(actual)
    };
    Some((cause, expected.into_iter().chain(actual).collect()))
}

/// Draws `answer` as far as its first fault, and succeeds if it is a whole tour.
fn trace(board: Board, mut answer: &[u8], actual: &mut Drawing) -> Result<(), PathError> {
    if answer.is_empty() {
        return Err(PathError::Empty);
    }

    while !answer.is_empty() {
        let step = actual.path.len() + 1;
        let Some((square, rest)) = split_square(answer) else {
            return Err(PathError::NotASquare {
                step,
                quoted: quote(answer),
            });
        };
        if square.0 >= board.rows || square.1 >= board.columns {
            return Err(PathError::OffTheBoard { step, square });
        }

        let fault = match actual.path.last() {
            Some(_) if actual.path.contains(&square) => Some(PathError::Revisit { step, square }),
            Some(&from) if !is_move(from, square) => Some(PathError::IllegalMove {
                step,
                from,
                to: square,
            }),
            _ => None,
        };
        actual.path.push(square);
        if let Some(cause) = fault {
            actual.bad_step = Some(step - 1);
            return Err(cause);
        }
        answer = rest;
    }

    match board.squares().find(|square| !actual.path.contains(square)) {
        Some(missed) => Err(PathError::Incomplete {
            steps: actual.path.len(),
            missed,
        }),
        None => Ok(()),
    }
}

fn split_square(text: &[u8]) -> Option<(Square, &[u8])> {
    let [letter @ b'A'..=b'Z', b'1'..=b'9', ..] = text else {
        return None;
    };
    let digits = text[1..].iter().take_while(|byte| byte.is_ascii_digit());
    let (number, rest) = text[1..].split_at(digits.count());
    let row = whole_number(number).ok()? - 1;
    Some(((row, usize::from(letter - b'A')), rest))
}

fn drawing(caption: &str, board: Board, path: &[Square]) -> Drawing {
    Drawing {
        caption: caption.into(),
        rows: board.rows,
        columns: board.columns,
        obstacles: Vec::new(),
        path: path.to_vec(),
        bad_step: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn explain_answer(size: &str, answer: &str) -> Explanation {
        let input = format!("1\n{size}\n");
        let output = format!("Scenario #1:\n{answer}\n");
        explain(input.as_bytes(), output.as_bytes()).unwrap()
    }

    #[test]
    fn a_wrong_path_is_drawn_up_to_its_fault() {
        let cases = [
            (
                "A1B3B4C2",
                "step 3, from B3 to B4, is not a knight's move",
                3,
                Some(2),
            ),
            ("A1B3A1", "step 3 visits A1 again", 3, Some(2)),
            ("A1B3D2", "step 3, D2, is off the board", 2, None),
            ("A1B3A5", "step 3, A5, is off the board", 2, None),
            (
                "A1B3C1",
                "the path ends after step 3 and misses A2",
                3,
                None,
            ),
            ("A1 B3", r#"step 2 is not a square's name: " B3""#, 1, None),
            ("A1B03", r#"step 2 is not a square's name: "B03""#, 1, None),
            (
                "A1B3C1A2B4C2A3B1C3A4B2C4A3",
                "step 13 visits A3 again",
                13,
                Some(12),
            ),
            (
                "C4B2A4C3B1A3C2B4A2C1B3A1",
                "the tour is valid but not the first: step 1 is C4 where A1 is possible",
                12,
                Some(0),
            ),
        ];

        for (answer, cause, drawn, bad_step) in cases {
            let Explanation { summary, drawings } = explain_answer("4 3", answer);
            assert_eq!(summary, format!("scenario 1 (4 by 3): {cause}"));
            let [expected, actual] = &drawings[..] else {
                panic!("{answer} has drawings {drawings:?}");
            };
            assert_eq!((&*expected.caption, expected.path.len()), ("expected", 12));
            assert_eq!((&*actual.caption, actual.path.len()), ("actual", drawn));
            assert_eq!(actual.bad_step, bad_step);
        }
    }

    #[test]
    fn a_wrong_claim_about_existence_draws_only_the_path_there_is() {
        let cases: [(_, _, _, &[&str]); 4] = [
            (
                "4 3",
                "impossible",
                r#"a tour exists, but the output says "impossible""#,
                &["expected"],
            ),
            (
                "4 3",
                "\nA1",
                "expected a tour, got an empty line",
                &["expected"],
            ),
            (
                "2 3",
                "A1C2",
                "no tour exists, and the path ends after step 2 and misses A2",
                &["actual"],
            ),
            (
                "2 3",
                "Impossible",
                r#"no tour exists, so expected "impossible", got "Impossible""#,
                &[],
            ),
        ];

        for (size, answer, cause, captions) in cases {
            let Explanation { summary, drawings } = explain_answer(size, answer);
            assert_eq!(summary.split_once("): ").unwrap().1, cause);
            assert!(drawings.iter().map(|drawing| &drawing.caption).eq(captions));
        }
    }

    #[test]
    fn layout_faults_are_named() {
        let cases = [
            ("", "scenario 1 (1 by 1): the output ends before its answer"),
            (
                "Scenario #1:\nA1\n\nScenario #2:\n",
                "scenario 2 (2 by 3): the output ends before its answer",
            ),
            (
                "A1\n",
                r#"scenario 1 (1 by 1): expected the header "Scenario #1:", got "A1""#,
            ),
            (
                "Scenario #1:\nA1\nScenario #2:\nimpossible\n",
                r#"scenario 2 (2 by 3): expected an empty line before it, got "Scenario #2:""#,
            ),
            (
                "Scenario #1:\nA1\n\nScenario #2:\nimpossible\n\ndone\n",
                r#"line 7 of the output has extra text after the last answer: "done""#,
            ),
        ];

        for (output, summary) in cases {
            let explanation = explain(b"2\n1 1\n2 3\n", output.as_bytes()).unwrap();
            assert_eq!(explanation.summary, summary);
        }
    }
}
