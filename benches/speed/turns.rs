//! Times commands in turns, so that a change in the host's speed hits all of them alike.

use std::process::Stdio;
use std::time::Instant;

use crate::lab::Lab;

pub struct Runner {
    pub name: &'static str,
    pub line: String,
}

pub fn runner(name: &'static str, line: impl Into<String>) -> Runner {
    Runner { name, line: line.into() }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// In seconds. A command that fails has not done the work, so its time means nothing.
pub fn time(lab: &Lab, line: &str) -> f64 {
    let mut command = lab.command(line);
    let started = Instant::now();
    let output = command.stderr(Stdio::piped()).output().unwrap();
    let seconds = started.elapsed().as_secs_f64();
    assert!(output.status.success(), "`{line}` failed:\n{}", String::from_utf8_lossy(&output.stderr));
    seconds
}

/// The peers are slow, so they take only this many turns.
const PEER_ROUNDS: usize = 3;

/// Prints each one's median time, and the median of its ratios to the floor of the same round.
pub fn compare(lab: &Lab, title: &str, rounds: usize, floor: &str, ours: &str, peers: &[Runner]) {
    println!("{title}");
    let own = [runner("floor", floor), runner("accolade", ours)];
    let runners: Vec<_> = own.iter().chain(peers).collect();
    let mut times = vec![Vec::new(); runners.len()];
    time(lab, ours);
    for round in 0..rounds {
        let taking_part = if round < PEER_ROUNDS { runners.len() } else { own.len() };
        (0..taking_part).for_each(|index| times[index].push(time(lab, &runners[index].line)));
    }
    for (runner, own) in runners.iter().zip(&times) {
        let ratios = own.iter().zip(&times[0]).map(|(own, floor)| own / floor).collect();
        show(runner.name, median(own.clone()), &format!("{:.2} times the floor", median(ratios)));
    }
}

pub fn show(name: &str, seconds: f64, remark: &str) {
    println!("  {name:14} {:10.1} ms  {remark}", seconds * 1000.0);
}
