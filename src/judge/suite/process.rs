//! One process of a framework's runner, which runs cases until it is done or one of them ends it.

use std::fmt::Write;
use std::io::{BufRead, BufReader};
use std::time::{Duration, Instant};

use super::prints::Prints;
use crate::judge::Case;
use crate::launch::{
    Contents, Executable, Quota, SandboxFactory, SuiteBuild, diagnosis, open, store,
};
use crate::model::{Limits, MIB, SuiteTask};
use crate::sandbox::{Cancel, Fault, Finished, Input, Running, Sandbox, Step};
use crate::suite::protocol::{Ending, Event, Started, Status, Usage};
use crate::suite::support;
use crate::text;

/// The most that all events of one process may add up to.
const EVENT_BYTES: u64 = 256 * MIB;
/// The bound on a whole process. Each of its steps has a much closer one.
const WHOLE_RUN: Duration = Duration::from_secs(24 * 3600);

/// A process that is yet to be run.
pub struct Process<'a> {
    pub program: &'a Executable,
    pub task: &'a SuiteTask,
    /// Any test of the suite, for the limits and the data files that they share.
    pub case: Case<'a>,
    /// The ids of the cases to run. If there are none, all are run.
    pub wanted: Vec<&'a str>,
    /// How long the case with an id may run before it is stopped.
    pub allowance: &'a dyn Fn(&str) -> Duration,
    /// Whether a case that has ended leaves the process unfit for the next.
    pub is_last: &'a dyn Fn(&Ran) -> bool,
}

/// A case that has started.
pub struct Ran {
    pub started: Started,
    pub usage: Usage,
    /// Nothing if the process ended first.
    pub ending: Option<Ending>,
}

/// Cases that could not start.
pub struct Broken {
    pub scope: String,
    pub name: String,
    pub ending: Ending,
}

/// All that a process has reported.
#[derive(Default)]
pub struct Reported {
    pub cases: Vec<Ran>,
    pub broken: Vec<Broken>,
    pub is_loaded: bool,
    pub is_done: bool,
    is_ready: bool,
    lacks_framework: bool,
}

/// A process that has ended.
pub struct Transcript {
    pub reported: Reported,
    pub prints: Prints,
    pub finished: Finished,
}

impl Process<'_> {
    /// Runs it in a new sandbox. A framework that does not start is a fault.
    pub fn run(
        &self,
        factory: &SandboxFactory,
        quota: Quota,
        cancel: &Cancel,
    ) -> Result<Transcript, Fault> {
        let Some(build) = &self.program.suite else {
            let why = "a suite can test only a solution that is given as source";
            return Err(Fault::Permanent(why.into()));
        };
        let sandbox = factory.create_ready(self.program, quota)?;
        self.fill(&sandbox)?;

        let limits = Limits {
            time: WHOLE_RUN,
            output: EVENT_BYTES,
            ..self.case.spec.limits
        };
        let command = self.program.command(limits, sandbox.working_folder());
        let secret = secret()?;
        let request = self.request(build, &secret);
        let stdin = Input::copy(request.as_bytes()).step("write the runner's request")?;

        let mut running = sandbox.start(command, &stdin, cancel)?;
        let prints = Prints::default();
        running.copy_stderr_to(Some(Box::new(prints.clone())));
        running.allow(Limits::JURY.time, Limits::JURY.wall());

        let mut reported = Reported::default();
        let last_event = self.read_events(&mut running, &secret, limits, &mut reported)?;
        let finished = running.finish()?;

        if let Some(last) = reported.cases.last_mut()
            && last.ending.is_none()
        {
            last.usage.cpu = finished.stats.cpu.saturating_sub(last.started.cpu_before);
            last.usage.wall = last_event.elapsed();
        }
        if !reported.is_ready {
            return Err(Fault::Permanent(self.why_not_started(&reported, &finished)));
        }
        Ok(Transcript {
            reported,
            prints,
            finished,
        })
    }

    /// Follows the runner until it ends or must end, and gives the time of its last event.
    fn read_events(
        &self,
        running: &mut Running,
        secret: &str,
        limits: Limits,
        reported: &mut Reported,
    ) -> Result<Instant, Fault> {
        let mut events = BufReader::new(running);
        let mut last_event = Instant::now();

        loop {
            let mut line = Vec::new();
            events
                .read_until(b'\n', &mut line)
                .step("read the results")?;
            let Some(line) = line.strip_suffix(b"\n") else {
                return Ok(last_event);
            };
            let Some(event) = Event::parse(&String::from_utf8_lossy(line), secret) else {
                continue;
            };

            last_event = Instant::now();
            let running = events.get_ref();
            let Some(time) = self.follow(event, reported) else {
                running.end();
                return Ok(last_event);
            };
            running.allow(time, Limits { time, ..limits }.wall());
        }
    }

    /// Notes an event. Gives the time that the next step may take, unless the process is to end.
    fn follow(&self, event: Event, reported: &mut Reported) -> Option<Duration> {
        match event {
            Event::Lacks => reported.lacks_framework = true,
            Event::Ready => reported.is_ready = true,
            Event::Loaded => reported.is_loaded = true,
            Event::Done => reported.is_done = true,
            Event::Start(started) => {
                let time = (self.allowance)(&started.id);
                reported.cases.push(Ran {
                    started,
                    usage: Usage::default(),
                    ending: None,
                });
                return Some(time);
            }
            Event::End(usage, ending) => {
                let last = reported.cases.last_mut()?;
                // A runtime may go on with the work that it has given up on.
                let may_still_run = matches!(ending.status, Status::Memory | Status::Timeout);
                last.usage = usage;
                last.ending = Some(ending);
                if may_still_run || (self.is_last)(last) {
                    return None;
                }
            }
            Event::Broken {
                scope,
                name,
                ending,
            } => reported.broken.push(Broken {
                scope,
                name,
                ending,
            }),
        }
        Some(self.time_between_cases())
    }

    /// The CPU time that imports, or a class's fixtures, may take.
    pub fn time_between_cases(&self) -> Duration {
        let own = self.task.cases.iter().filter_map(|case| case.time_limit);
        let longest = own.fold(self.case.spec.limits.time, Duration::max);
        longest * 2 + Duration::from_secs(1)
    }

    fn fill(&self, sandbox: &Sandbox) -> Result<(), Fault> {
        let mut given = Contents::of(&self.case.test.files)?;
        // A data file must not take the place of the code that is tested.
        if let Some(build) = &self.program.suite {
            given
                .files
                .retain(|name, _| !build.own_sources.contains_key(name));
        }
        given.store(sandbox, |path| self.case.as_given(path, path))?;

        for (name, path) in &self.program.own_folder.files {
            if !given.is_in_the_way_of(name) {
                store(sandbox, name, open(path)?)?;
            }
        }
        Ok(())
    }

    fn request(&self, build: &SuiteBuild, secret: &str) -> String {
        let mut request = String::new();
        let mut add = |key: &str, value: &str| {
            // A solution chooses its files' names, and must not add lines through them.
            let _ = writeln!(request, "{key}\t{}", value.replace(['\n', '\r'], " "));
        };

        add("secret", secret);
        add("root", &self.task.root);
        for unit in &build.units {
            add("unit", unit);
        }
        for name in build.own_sources.keys() {
            add("own", &name.to_string_lossy());
        }
        for module in &self.task.modules {
            add("module", module);
        }
        for id in &self.wanted {
            add("case", id);
        }
        request
    }

    fn why_not_started(&self, reported: &Reported, finished: &Finished) -> String {
        let framework = self.task.framework;
        if reported.lacks_framework {
            return format!(
                "{framework} is not installed; {}",
                support(framework).remedy
            );
        }

        let failure = diagnosis::failure(finished, self.program, self.case.spec.limits);
        let how = failure.map_or(String::new(), |failure| format!(" ({failure})"));
        let said = text::inline_excerpt(&finished.stderr, 2, 2);
        format!("{framework} did not start{how}: {said}")
    }
}

fn secret() -> Result<String, Fault> {
    let mut bytes = [0; 16];
    let mut source = open("/dev/urandom".as_ref())?;
    std::io::Read::read_exact(&mut source, &mut bytes).step("make a secret")?;
    Ok(format!("{:032x}", u128::from_ne_bytes(bytes)))
}
