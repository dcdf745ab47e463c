//! The new inputs of each round. They depend on the seed and on what became of earlier inputs.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use super::edits::{Editor, FIRST_SEEDS, SMALL_TEST};
use super::methods::{Chooser, Method, Way};
use super::pace::{Cost, Round};
use super::probe::Probe;
use super::scope::Scope;
use super::workbench::{Workbench, Worker};
use crate::judge::Rerun;
use crate::model::{InputCounts, Test};
use crate::sandbox::Fault;

/// The tests that are edited are no larger than this, each and in all. The smallest is always taken.
const SOURCE_BYTES: u64 = 1 << 20;
const ALL_SOURCES_BYTES: usize = 8 << 20;

/// A larger input is only for a costly round.
const SMALL_INPUT_BYTES: usize = 16 << 10;

/// How often an edit that gives a known input is made anew.
const REDRAWS: usize = 20;

/// How often the editor's ranges may be widened by inputs that go past the tests' numbers.
const MAX_WIDENINGS: usize = 12;

/// Makes the inputs of one scope.
pub(super) struct InputMaker {
    editor: Editor,
    chooser: Chooser,
    /// The legal inputs that the editor has learnt from, and the range of the integers in them.
    examples: Vec<Vec<u8>>,
    known_range: RangeInclusive<i64>,
    widenings: usize,
    /// How many of the editor's first seeds, which give the simplest edge cases, have been used.
    edits: u64,
    /// How many large inputs have been written. It decides how the next is filled.
    large_inputs: usize,
    /// The indices of the generators that are for this scope and have not failed.
    generators: Vec<usize>,
    /// Those of them that have given a large input.
    costly: HashSet<usize>,
    /// Small inputs that wait for a costly round.
    slow: Vec<Vec<u8>>,
    /// Every input so far, with the way in which a small one was made.
    seen: HashMap<blake3::Hash, Option<Way>>,
}

/// One input that is to be made.
#[derive(Clone, Copy)]
struct Order<'a> {
    way: Option<Way>,
    method: Method<'a>,
    seed: u64,
}

/// What came of an order.
struct Made {
    way: Option<Way>,
    generator: Option<usize>,
    is_second_try: bool,
    input: Result<Vec<u8>, Fault>,
}

impl InputMaker {
    pub fn new(bench: &Workbench, scope: &Scope) -> Self {
        let tests = read_sources(bench, scope);
        let is_for_scope = |&index: &usize| {
            let is_source = |own: &Test| scope.sources.iter().any(|test| test.name == own.name);
            bench.generators[index].test.is_none_or(is_source)
        };

        let mut chooser = Chooser::default();
        if bench.checks_legality() {
            for test in tests.iter().filter(|test| test.len() <= SMALL_TEST) {
                chooser.remember_legal(test, b"");
            }
        }

        Self {
            editor: Editor::new(&tests, bench.checks_legality()),
            chooser,
            generators: (0..bench.generators.len()).filter(is_for_scope).collect(),
            costly: HashSet::new(),
            slow: Vec::new(),
            seen: tests.iter().map(|it| (blake3::hash(it), None)).collect(),
            known_range: tests
                .iter()
                .fold(1..=1, |range, input| widened(&range, input)),
            examples: tests,
            widenings: 0,
            edits: 0,
            large_inputs: 0,
        }
    }

    /// Takes note of the inputs of a round that could be used.
    pub fn learn_from(&mut self, bench: &Workbench, probes: &[Probe]) {
        for probe in probes {
            let Some(way) = self.seen[&blake3::hash(&probe.input)] else {
                continue;
            };
            self.chooser.count_use(way);
            if bench.checks_legality() || way == Way::Generator {
                self.chooser.remember_legal(&probe.input, &probe.answer);
            }
        }

        if bench.checks_legality() && self.widenings < MAX_WIDENINGS {
            self.learn_bounds(probes);
        }
    }

    /// Teaches the editor the numbers that a validator has accepted and that no test has, such as
    /// negative ones. So it finds the problem's bounds step by step.
    fn learn_bounds(&mut self, probes: &[Probe]) {
        let known = self.examples.len();
        for probe in probes {
            let range = widened(&self.known_range, &probe.input);
            if range != self.known_range && probe.input.len() <= SMALL_INPUT_BYTES {
                self.known_range = range;
                self.examples.push(probe.input.clone());
            }
        }
        if self.examples.len() > known {
            self.widenings += 1;
            self.editor = Editor::new(&self.examples, true);
        }
    }

    pub fn remember_catch(&mut self, input: &[u8]) {
        if input.len() <= SMALL_INPUT_BYTES {
            self.chooser.remember_catch(input);
        }
    }

    pub fn remember_slow(&mut self, input: &[u8]) {
        self.slow.push(input.into());
    }

    /// An input for each seed, without repeats, the shortest first.
    pub fn round<'a>(
        &mut self,
        bench: &Workbench<'a>,
        workers: &mut [Worker<'a>],
        round: Round,
        seeds: &[u64],
        counts: &mut InputCounts,
        notes: &mut Vec<String>,
    ) -> Vec<Vec<u8>> {
        let mut inputs = Vec::new();
        for made in self.make_all(bench, workers, round, seeds) {
            counts.tries += 1;
            if let Some(way) = made.way {
                self.chooser.count_try(way);
            }

            let input = match made.input {
                Ok(input) => input,
                Err(fault) => {
                    counts.set_aside += 1;
                    self.generators.retain(|&it| Some(it) != made.generator);
                    if !bench.clock.is_interrupted() {
                        notes.push(format!("a generator was not used further: {fault}"));
                    }
                    continue;
                }
            };

            let hash = blake3::hash(&input);
            if input.len() > SMALL_INPUT_BYTES && round.cost == Cost::Quick {
                self.costly.extend(made.generator);
                counts.set_aside += 1;
            } else if self.seen.contains_key(&hash) && !made.is_second_try {
                counts.repeated += 1;
            } else {
                self.slow.retain(|waiting| *waiting != input);
                self.seen.insert(hash, made.way);
                inputs.push(input);
            }
        }

        inputs.sort_by_key(Vec::len);
        inputs
    }

    fn make_all<'a>(
        &mut self,
        bench: &Workbench<'a>,
        workers: &mut [Worker<'a>],
        round: Round,
        seeds: &[u64],
    ) -> Vec<Made> {
        let mut edits = self.edits;
        let mut orders = Vec::new();
        for &seed in seeds {
            let mut order = match round.cost {
                Cost::Quick => self.quick_order(seed, bench.checks_legality()),
                Cost::Costly => self.costly_order(seed),
            };
            if matches!(order.method, Method::LikeTests) && edits < FIRST_SEEDS {
                order.seed = edits;
                edits += 1;
            }
            orders.push(order);
        }
        let is_large = |order: &&Order| matches!(order.method, Method::Large);
        let large_inputs = orders.iter().filter(is_large).count();

        let made = bench.map(workers, &orders, |worker, order| {
            if bench.clock.must_stop() {
                return (None, Rerun::Never);
            }
            (Some(self.make(bench, worker, order)), Rerun::Never)
        });
        self.edits = edits;
        self.large_inputs += large_inputs;
        made.into_iter().flatten().collect()
    }

    fn quick_order(&self, seed: u64, is_validated: bool) -> Order<'_> {
        let mut generators = self.generators.clone();
        generators.retain(|index| !self.costly.contains(index));
        let (way, method) = self.chooser.choose(seed, &generators, is_validated);
        Order {
            way: Some(way),
            method,
            seed,
        }
    }

    fn costly_order(&self, seed: u64) -> Order<'_> {
        let mut random = fastrand::Rng::with_seed(!seed);
        let mut methods = vec![Method::Large];
        methods.extend(
            random
                .choice(&self.generators)
                .copied()
                .map(Method::Generator),
        );
        methods.extend(random.choice(&self.slow).map(|input| Method::Again(input)));
        Order {
            way: None,
            method: methods[random.usize(..methods.len())],
            seed,
        }
    }

    fn make(&self, bench: &Workbench, worker: &mut Worker, order: &Order) -> Made {
        let Order { way, method, seed } = *order;
        let editor = &self.editor;
        let mut generator = None;
        let input = match method {
            Method::Generator(index) => {
                generator = Some(index);
                // Many generators read their seed as a 32-bit number.
                let program = &bench.generators[index].generator;
                program.generate(&mut worker.generator, seed >> 33)
            }
            Method::Large => Ok(editor.large(self.large_inputs, seed)),
            Method::LikeTests => Ok(self.unseen(seed, |seed| editor.input(seed))),
            Method::EditOf(input) => Ok(self.unseen(seed, |seed| editor.edit(input, seed))),
            Method::TokensOf(input) => {
                Ok(self.unseen(seed, |seed| editor.edit_tokens(input, seed)))
            }
            Method::Again(input) => Ok(input.into()),
        };

        Made {
            way,
            generator,
            is_second_try: matches!(method, Method::Again(_)),
            input,
        }
    }

    /// What `make` gives for the seed, or for a later one if earlier rounds had that input.
    fn unseen(&self, seed: u64, make: impl Fn(u64) -> Vec<u8>) -> Vec<u8> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut input = make(seed);
        for _ in 0..REDRAWS {
            if !self.seen.contains_key(&blake3::hash(&input)) {
                break;
            }
            input = make(random.u64(..));
        }
        input
    }
}

/// The inputs of a scope's smallest tests.
fn read_sources(bench: &Workbench, scope: &Scope) -> Vec<Vec<u8>> {
    let mut tests = Vec::new();
    let mut bytes = 0;
    for test in &scope.sources {
        let most = if tests.is_empty() {
            u64::MAX
        } else {
            SOURCE_BYTES
        };
        if bytes < ALL_SOURCES_BYTES
            && let Some(input) = bench.read_input(test, most)
        {
            bytes += input.len();
            tests.push(input);
        }
    }
    tests
}

/// The range that also holds all integers of an input.
fn widened(range: &RangeInclusive<i64>, input: &[u8]) -> RangeInclusive<i64> {
    let words = input.split(u8::is_ascii_whitespace);
    let integers = words.filter_map(|word| str::from_utf8(word).ok()?.parse().ok());
    integers.fold(range.clone(), |range, integer: i64| {
        integer.min(*range.start())..=integer.max(*range.end())
    })
}
