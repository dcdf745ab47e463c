//! Finds the strongest isolation that works on this host.

use std::time::Duration;

use crate::cache::{Cache, Key};
use crate::model::{Isolation, MIB};
use crate::sandbox::{Cancel, Command, Ending, Fault, Hidden, Input, Sandbox, Spec, View, namespace_conditions};

/// A host often refuses only a late step, so this builds a whole sandbox and runs a program in it.
pub fn probe(isolation: Isolation, cache: &Cache, cancel: &Cancel) -> Result<(), Fault> {
    let view = View::system(&Hidden::default());
    let sandbox = Sandbox::new(Spec {
        isolation,
        view,
        temporary: &cache.temporary(),
        scratch_bytes: MIB,
        links: Vec::new(),
        tasks: 8,
    })?;
    let ample = Duration::from_secs(20);
    let command = Command {
        words: ["/bin/sh", "-c", ":"].map(Into::into).into(),
        environment: Vec::new(),
        cpu: ample,
        wall: ample,
        memory: 256 * MIB,
        stack: 8 * MIB,
        output: MIB,
    };
    match sandbox.start(command, &Input::empty()?, cancel)?.finish()?.facts.ending {
        Ending::Exited(0) => Ok(()),
        ending => Err(Fault::Lasting(format!("a trial program failed: {ending}"))),
    }
}

/// A probe takes as long as the rest of a small run, so a success is kept for as long as nothing changes.
fn probe_unless_known(isolation: Isolation, cache: &Cache, cancel: &Cancel) -> Result<(), Fault> {
    match (isolation == Isolation::Namespaces).then(namespace_conditions).flatten() {
        Some(conditions) => cache.until_it_works(Key::new().add(conditions), || probe(isolation, cache, cancel)),
        None => probe(isolation, cache, cancel),
    }
}

/// Never settles for less than was asked, nor for no isolation unless that was asked.
pub fn choose_isolation(asked: Option<Isolation>, cache: &Cache, cancel: &Cancel) -> Result<Isolation, String> {
    let levels = asked.map_or(vec![Isolation::Namespaces, Isolation::Landlock], |level| vec![level]);
    let mut reasons = Vec::new();
    for level in levels {
        match probe_unless_known(level, cache, cancel) {
            Ok(()) => return Ok(level),
            Err(Fault::Cancelled) => return Err(Fault::Cancelled.to_string()),
            Err(fault) => reasons.push(format!("{level}: {fault}")),
        }
    }
    Err(format!(
        "cannot isolate programs on this host ({}). `accolade doctor` shows how to mend that; \
         `--sandbox off` runs programs that you trust without isolation",
        reasons.join("; ")
    ))
}
