//! Chooses how the next small input is made. A way whose inputs can be used is taken more often.

use std::collections::BTreeMap;

use fastrand::Rng;

/// No way falls below this part of its usual share, as its rare inputs may be the ones that catch a suspect.
const LEAST_YIELD: f64 = 0.15;

/// How an input is made from a seed.
#[derive(Clone, Copy)]
pub(super) enum Method<'a> {
    Generator(usize),
    Large,
    /// Written afresh, or as an edit of a test.
    LikeTests,
    EditOf(&'a [u8]),
    /// An edit that ignores the format, for a validator to judge.
    TokensOf(&'a [u8]),
    /// An input that was too slow for an earlier round.
    Again(&'a [u8]),
}

/// A method with the origin of the input that it edits. Yields are counted for each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Way {
    Generator,
    LikeTests,
    EditOfCatch,
    EditOfUsed,
    TokensOfUsed,
}

impl Way {
    fn usual_share(self) -> f64 {
        match self {
            Self::LikeTests => 5.0,
            Self::Generator | Self::EditOfUsed => 2.0,
            Self::EditOfCatch | Self::TokensOfUsed => 1.0,
        }
    }
}

#[derive(Default)]
struct Yield {
    tries: usize,
    used: usize,
}

#[derive(Default)]
pub(super) struct Chooser {
    yields: BTreeMap<Way, Yield>,
    /// Inputs that caught a suspect.
    catching: Vec<Vec<u8>>,
    /// Legal inputs, by the kind of their answers. Edits of those with a rare answer, such as the
    /// few with "possible", reach cases that inputs written afresh do not.
    used: BTreeMap<Vec<u8>, Vec<Vec<u8>>>,
}

impl Chooser {
    pub fn count_try(&mut self, way: Way) {
        self.yields.entry(way).or_default().tries += 1;
    }

    pub fn count_use(&mut self, way: Way) {
        self.yields.entry(way).or_default().used += 1;
    }

    pub fn remember_catch(&mut self, input: &[u8]) {
        self.catching.push(input.into());
    }

    pub fn remember_legal(&mut self, input: &[u8], answer: &[u8]) {
        let alike = self.used.entry(kind_of_answer(answer)).or_default();
        alike.push(input.into());
    }

    /// `is_validated` allows edits that may break the format.
    pub fn choose(&self, seed: u64, generators: &[usize], is_validated: bool) -> (Way, Method<'_>) {
        let mut random = Rng::with_seed(!seed);
        let mut options = vec![(Way::LikeTests, Method::LikeTests)];
        if let Some(&index) = random.choice(generators) {
            options.push((Way::Generator, Method::Generator(index)));
        }
        if let Some(input) = random.choice(&self.catching) {
            options.push((Way::EditOfCatch, Method::EditOf(input)));
        }
        if let Some(alike) = random.choice(self.used.values())
            && let Some(input) = random.choice(alike)
        {
            options.push((Way::EditOfUsed, Method::EditOf(input)));
            if is_validated {
                options.push((Way::TokensOfUsed, Method::TokensOf(input)));
            }
        }

        let total: f64 = options.iter().map(|(way, _)| self.weight(*way)).sum();
        let mut rest = random.f64() * total;
        for &(way, method) in &options {
            rest -= self.weight(way);
            if rest < 0.0 {
                return (way, method);
            }
        }
        options[0]
    }

    fn weight(&self, way: Way) -> f64 {
        let seen = self.yields.get(&way);
        // Each way starts as if two inputs had been used, so that its first refusals weigh little.
        let rate = seen.map_or(1.0, |it| (it.used + 2) as f64 / (it.tries + 2) as f64);
        way.usual_share() * rate.max(LEAST_YIELD)
    }
}

/// The first word of an answer, without the value of a number other than -1, 0 and 1.
fn kind_of_answer(answer: &[u8]) -> Vec<u8> {
    let mut words = answer.trim_ascii().split(u8::is_ascii_whitespace);
    match words.next().unwrap_or_default() {
        word @ (b"-1" | b"0" | b"1") => word.into(),
        word if word.iter().any(u8::is_ascii_digit) => b"number".into(),
        word => word.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(chooser: &Chooser, is_wanted: impl Fn(Method) -> bool) -> usize {
        let methods = (0..1000).map(|seed| chooser.choose(seed, &[], false).1);
        methods.filter(|method| is_wanted(*method)).count()
    }

    #[test]
    fn a_way_whose_inputs_are_refused_is_taken_less_often() {
        let mut chooser = Chooser::default();
        chooser.remember_legal(b"1", b"1");
        let is_afresh = |method: Method| matches!(method, Method::LikeTests);
        assert!((650..780).contains(&count(&chooser, is_afresh)));

        (0..100).for_each(|_| chooser.count_try(Way::LikeTests));
        assert!((220..330).contains(&count(&chooser, is_afresh)));
    }

    #[test]
    fn an_input_with_a_rare_answer_is_edited_as_often_as_all_others() {
        let mut chooser = Chooser::default();
        chooser.remember_legal(b"rare", b"impossible\n");
        for number in 2..100 {
            chooser.remember_legal(b"usual", number.to_string().as_bytes());
        }
        let edits = count(&chooser, |method| matches!(method, Method::EditOf(b"rare")));
        assert!((100..190).contains(&edits), "{edits}");
    }
}
