//! Ten times the work should take ten times the time and memory, or less.

use std::time::Instant;

use crate::lab::{Lab, program};
use crate::turns::{show, time};

pub fn in_proportion(lab: &Lab) {
    lab.compile("sum", &program("sum.c"));
    grow(lab, "tests", 10_000, |count| {
        lab.add_sums(&format!("p{count}"), count);
        format!("p{count} -s sum")
    });
    lab.add_sums("p", 10);
    grow(lab, "submissions of 10 tests", 300, |count| {
        for student in 0..count {
            lab.write(
                &format!("class{count}/s{student}/p.sh"),
                format!("read a b; echo $((a + b + {student} % 2)) # {student}"),
            );
        }
        format!("p --submissions class{count}")
    });
}

fn grow(lab: &Lab, what: &str, tenth: usize, prepare: impl Fn(usize) -> String) {
    println!("{what}, with a JSON and an HTML report");
    let [small, large] = [tenth, tenth * 10].map(|count| {
        let line = format!("accolade run {} -r run.json -r run.html", prepare(count));
        let [first, second] = [(); 2].map(|()| {
            lab.forget();
            // Otherwise the disk is still busy with the new files.
            time(lab, "sync -f .");
            let started = Instant::now();
            let peak = lab.usage(&line).peak_mib;
            (started.elapsed().as_secs_f64(), peak)
        });
        // The first reading of new files is slower, and unevenly so.
        (first.0.min(second.0), first.1.max(second.1))
    });
    show(&tenth.to_string(), small.0, &format!("{:.0} MiB", small.1));
    let growth = format!("{:.1} times the time, {:.1} times the memory", large.0 / small.0, large.1 / small.1);
    show(&(tenth * 10).to_string(), large.0, &format!("{:.0} MiB: {growth}", large.1));
}
