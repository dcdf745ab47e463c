//! Finds the tests that a solution passes only because it prints the answer on other tests too.
//!
//! One output cannot show that, as "odd or even?" may be a prompt or a guess. The outputs of all
//! tests can.

use std::collections::{BTreeSet, HashSet};

use super::Search;
use super::echo::{self, Finding};
use super::summary::{Hash, OutputSummary};
use crate::model::Comparison;

/// The most different answers that count as the choices of one question, such as "yes" and "no".
const MAX_CHOICES: usize = 10;

/// Why a test's answer does not count, although it is in the output.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Hedge {
    #[error("prints the answers of several tests, whatever the input")]
    SameOutput,
    #[error("prints the answer on every test, as in a prompt, and here does not give it")]
    OnlyInThePrompt,
    /// That is a prompt if the answer is a grade, and right if it is "Welcome".
    #[error(
        "it prints the answer on every test, and here also another test's answer, \
         and the tests do not show if that is wrong; \
         if the answer is a fixed text, give its test the input of another; \
         if not, add a second input with this answer"
    )]
    PerhapsAPrompt,
    #[error("prints the answer only as the end of another test's answer")]
    LongerChoice,
    /// That is a guess if the answers are "odd" and "even", and right if they are "Welcome" and
    /// "Goodbye".
    #[error(
        "it prints the answers of several tests whatever the input, \
         and the tests do not show if that is wrong; \
         give two inputs the same answer, or give the tests of fixed texts the same input"
    )]
    Undecided,
    #[error("prints the answer only where it repeats the input, and then gives another number")]
    OnlyInTheEcho,
    #[error(
        "it prints the answer only where it repeats the input, \
         and the tests do not show if that is its result; \
         put a label in the answers, as in `Largest: 9`, or use the checker `regex`"
    )]
    PerhapsAnEcho,
    /// That is a missing `else` if the other answer is "odd", and right if it is "Welcome".
    #[error(
        "it also prints another test's answer, as it does whatever the input, \
         and the tests do not show if that is wrong; \
         if that is a fixed text, give its test the input of this one; \
         if not, use the checker `regex`"
    )]
    SecondAnswer,
}

impl Hedge {
    /// Whether no right program prints such outputs.
    pub fn is_wrong(self) -> bool {
        match self {
            Self::SameOutput | Self::OnlyInThePrompt | Self::LongerChoice | Self::OnlyInTheEcho => {
                true
            }
            Self::Undecided | Self::PerhapsAPrompt | Self::PerhapsAnEcho | Self::SecondAnswer => {
                false
            }
        }
    }
}

/// For each test of one solution, why its answer does not count, if it does not.
pub fn find_hedges(tests: &[&OutputSummary], rules: Comparison) -> Vec<Option<Hedge>> {
    let choices = Choices::count(tests, rules);
    let is_constant = all_agree(tests, |test| &test.output)
        || all_agree(tests, |test| &test.output_without_echo)
        || choices
            .as_ref()
            .is_some_and(|choices| choices.ignore_the_input(tests));

    let passed: Vec<_> = tests
        .iter()
        .copied()
        .filter(|test| test.holds_answer)
        .collect();
    if is_constant
        && !all_agree(&passed, |test| &test.input)
        && !all_agree(&passed, |test| &test.answer)
    {
        let hedge = if depend_on_the_input(tests) {
            Hedge::SameOutput
        } else {
            Hedge::Undecided
        };
        return tests
            .iter()
            .map(|test| test.holds_answer.then_some(hedge))
            .collect();
    }

    let of_choices = choices.map_or_else(|| vec![None; tests.len()], |it| it.hedges(tests));
    let hedges = of_choices.into_iter().zip(echo_hedges(tests, rules));
    hedges.map(|(choice, echo)| choice.or(echo)).collect()
}

fn echo_hedges(tests: &[&OutputSummary], rules: Comparison) -> Vec<Option<Hedge>> {
    let hedge = |finding: Option<Finding>| match finding? {
        Finding::OtherResult => Some(Hedge::OnlyInTheEcho),
        Finding::Unclear => Some(Hedge::PerhapsAnEcho),
    };
    echo::findings(tests, rules)
        .into_iter()
        .map(hedge)
        .collect()
}

fn all_agree(tests: &[&OutputSummary], part: fn(&OutputSummary) -> &Hash) -> bool {
    tests.iter().all(|test| part(test) == part(tests[0]))
}

/// Whether the tests' answers are clearly results and not fixed texts: one has a number or several
/// lines, or is expected for two inputs.
fn depend_on_the_input(tests: &[&OutputSummary]) -> bool {
    let answers: HashSet<_> = tests.iter().map(|test| &test.answer).collect();
    let cases: HashSet<_> = tests
        .iter()
        .map(|test| (&test.answer, &test.input))
        .collect();
    tests.iter().any(|test| test.choice.is_none()) || cases.len() > answers.len()
}

/// The few answers between which a solution chooses, and how often it prints each.
struct Choices<'a> {
    texts: Vec<&'a [u8]>,
    /// For each test, a count for each text.
    counts: Vec<Vec<usize>>,
}

impl<'a> Choices<'a> {
    /// Gives nothing unless the tests have a few such answers, and all outputs are short.
    fn count(tests: &[&'a OutputSummary], rules: Comparison) -> Option<Self> {
        let texts: BTreeSet<&[u8]> = tests
            .iter()
            .filter_map(|test| test.choice.as_deref())
            .collect();
        let texts: Vec<_> = texts.into_iter().collect();
        if !(2..=MAX_CHOICES).contains(&texts.len()) {
            return None;
        }

        let count_in =
            |test: &&OutputSummary| Some(count_choices(&texts, test.short_output.as_ref()?, rules));
        let counts = tests.iter().map(count_in).collect::<Option<_>>()?;
        Some(Self { texts, counts })
    }

    /// Whether every test asks for a choice, and all outputs have each one equally often.
    fn ignore_the_input(&self, tests: &[&OutputSummary]) -> bool {
        tests.iter().all(|test| test.choice.is_some())
            && self.counts.iter().all(|test| *test == self.counts[0])
    }

    /// For each test, why its choice was not made, although it is in the output.
    fn hedges(&self, tests: &[&OutputSummary]) -> Vec<Option<Hedge>> {
        let said = self.said();
        let ever_said: HashSet<_> = said.iter().flatten().flatten().collect();
        let has_fallback = said
            .as_ref()
            .is_some_and(|said| self.has_fallback(tests, said));

        let hedge = |(index, test): (usize, &&OutputSummary)| {
            let wanted = self.wanted_by(test)?;
            let counts = &self.counts[index];
            // A negation comes first, as in "not prime". What follows an answer may only add to it.
            let negates =
                |other: usize| counts[other] > 0 && self.texts[other].ends_with(self.texts[wanted]);

            if !test.holds_answer {
                None
            } else if counts[wanted] == 0 {
                let is_negated = (0..counts.len()).any(negates);
                is_negated.then_some(Hedge::LongerChoice)
            } else if !ever_said.contains(&wanted) {
                self.hedge_of_unsaid(wanted, tests, said.as_ref()?)
            } else if said.as_ref()?[index] != Some(wanted) {
                Some(Hedge::OnlyInThePrompt)
            } else if has_fallback {
                Some(Hedge::SecondAnswer)
            } else {
                None
            }
        };
        tests.iter().enumerate().map(hedge).collect()
    }

    /// Why a choice that every output has equally often does not count. It may be a fixed text,
    /// such as a greeting, unless the solution makes another choice where this one is due.
    fn hedge_of_unsaid(
        &self,
        choice: usize,
        tests: &[&OutputSummary],
        said: &[Option<usize>],
    ) -> Option<Hedge> {
        let mut inputs = HashSet::new();
        let mut says_another = false;
        for (test, said) in tests.iter().zip(said) {
            if self.wanted_by(test) == Some(choice) {
                inputs.insert(test.input);
                says_another |= said.is_some();
            }
        }

        // Two answers for one input mark a fixed text.
        let is_fixed_text = tests
            .iter()
            .any(|test| inputs.contains(&test.input) && self.wanted_by(test) != Some(choice));
        if is_fixed_text || !says_another {
            None
        } else if inputs.len() > 1 {
            Some(Hedge::OnlyInThePrompt)
        } else {
            Some(Hedge::PerhapsAPrompt)
        }
    }

    fn wanted_by(&self, test: &OutputSummary) -> Option<usize> {
        let mut texts = self.texts.iter();
        texts.position(|text| Some(*text) == test.choice.as_deref())
    }

    /// Whether every test asks for a choice, and one choice is always printed, but is expected only
    /// where no other is. A fixed text would also be expected beside another choice.
    fn has_fallback(&self, tests: &[&OutputSummary], said: &[Option<usize>]) -> bool {
        let is_fallback = |choice: usize| {
            let mut results = tests.iter().zip(said);
            self.counts.iter().all(|counts| counts[choice] > 0)
                && !said.contains(&Some(choice))
                && results
                    .all(|(test, said)| self.wanted_by(test) != Some(choice) || said.is_none())
        };
        tests.iter().all(|test| test.choice.is_some()) && (0..self.texts.len()).any(is_fallback)
    }

    /// The index of the choice that each output makes, if any. The fewest times that a choice
    /// appears on any test is taken to be its prompt. Gives nothing if an output has more than one
    /// beyond that.
    fn said(&self) -> Option<Vec<Option<usize>>> {
        let indices = 0..self.texts.len();
        let fewest = |choice: usize| self.counts.iter().map(|test| test[choice]).min();
        let in_prompts: Vec<_> = indices.clone().filter_map(fewest).collect();

        let mut said = Vec::new();
        for test in &self.counts {
            if test.iter().sum::<usize>() > in_prompts.iter().sum::<usize>() + 1 {
                return None;
            }
            let is_beyond_prompt = |&choice: &usize| test[choice] > in_prompts[choice];
            said.push(indices.clone().find(is_beyond_prompt));
        }
        Some(said)
    }
}

/// How often each choice is in an output, other than as part of a longer one: "not prime" does not
/// say "prime".
fn count_choices(choices: &[&[u8]], output: &[u8], rules: Comparison) -> Vec<usize> {
    let count = |wanted: &[u8], text: &[u8]| {
        let mut search = Search::new(text, rules);
        std::iter::from_fn(|| search.find(wanted, None).ok()?.then_some(())).count()
    };

    let totals: Vec<_> = choices.iter().map(|choice| count(choice, output)).collect();
    let own_count = |(choice, total): (&&[u8], &usize)| {
        let others = choices
            .iter()
            .zip(&totals)
            .filter(|(other, _)| *other != choice);
        let within_others = others
            .map(|(other, its_total)| count(choice, other) * its_total)
            .sum();
        total.saturating_sub(within_others)
    };
    choices.iter().zip(&totals).map(own_count).collect()
}
