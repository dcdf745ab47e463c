//! The tests that a group of `problem.toml` has `generate` make.

use std::collections::{HashMap, HashSet};

use super::groups::GroupKeys;
use super::naming::is_sample;
use crate::model::{
    Diagnostic, GeneratorCall, InputOrigin, InvalidValue, Package, Recipe, SEED, Test,
    refuse_operators,
};
use crate::package::folder::natural_order;
use crate::package::recipes::{self, MAX_DECLARED_TESTS};
use crate::package::toml_file::TomlFile;
use crate::package::{scratch_file_name, writing};

/// Adds those tests, or gives their recipes to the stored ones of their names.
pub fn add_tests(
    file: &TomlFile,
    groups: &[GroupKeys],
    problem: &mut Package,
) -> Result<(), Diagnostic> {
    let mut made = Vec::new();
    for keys in groups {
        let name = keys.name.get_ref();
        let calls = calls(file, keys, MAX_DECLARED_TESTS - made.len())?;
        if !calls.is_empty() {
            scratch_file_name(name).map_err(|why| file.fault(Some(keys.name.span()), why))?;
        }
        made.extend(
            calls
                .into_iter()
                .zip(1..)
                .map(|(call, number): (_, usize)| (format!("{name}/{number}"), call)),
        );
    }
    if made.is_empty() {
        return Ok(());
    }

    let usual_answer = writing::answer_path(problem, &problem.root.join("new.in"));
    let extension = usual_answer
        .extension()
        .filter(|extension| *extension == "out")
        .unwrap_or("ans".as_ref());
    let mut tests: HashMap<_, _> = problem
        .tests
        .drain(..)
        .map(|test| (test.name.clone(), test))
        .collect();
    for (name, call) in made {
        let stored = tests.remove(&name).unwrap_or(Test {
            is_sample: is_sample(&name),
            ..Test::default()
        });
        let input = if stored.name.is_empty() {
            problem.root.join(format!("{name}.in"))
        } else {
            stored.input.clone()
        };
        let answer = stored
            .answer
            .clone()
            .unwrap_or(problem.root.join(format!("{name}.{}", extension.display())));

        let origin = recipes::trusted_answer(problem.spec.needs_answers());
        let command = InputOrigin::Command(Box::new(call));
        let recipe = Recipe {
            needs_record: true,
            ..Recipe::new(command, origin, [input, answer])
        };
        let generated = recipes::test(name, recipe);
        let test = Test {
            name: generated.name,
            input: generated.input,
            answer: generated.answer,
            recipe: generated.recipe,
            is_generated: generated.is_generated,
            ..stored
        };
        tests.insert(test.name.clone(), test);
    }

    let mut tests: Vec<_> = tests.into_values().collect();
    let generated_groups = groups
        .iter()
        .filter(|keys| keys.generate.is_some())
        .map(|keys| keys.name.get_ref().as_str())
        .collect();
    refuse_leftovers(&mut tests, &generated_groups);
    tests.sort_by(|left, right| natural_order(&left.name, &right.name));
    problem.set_tests(tests);
    Ok(())
}

/// Refuses each stored test that is numbered like the generated ones of its group, and that no
/// command makes.
fn refuse_leftovers(tests: &mut [Test], generated_groups: &HashSet<&str>) {
    for test in tests.iter_mut().filter(|test| test.recipe.is_none()) {
        if let Some((group, number)) = test.name.split_once('/')
            && generated_groups.contains(group)
            && number
                .parse::<usize>()
                .is_ok_and(|parsed| parsed > 0 && parsed.to_string() == number)
        {
            test.missing = Some(format!(
                "the group {group} has no command for it; delete its files, or rename them if the \
                 test is your own"
            ));
        }
    }
}

/// The call for each of a group's tests. There may be at most `room` of them.
fn calls(file: &TomlFile, keys: &GroupKeys, room: usize) -> Result<Vec<GeneratorCall>, Diagnostic> {
    let commands = file.parse_list(&keys.generate, |line| {
        let words = shell_words::split(line).map_err(InvalidValue::new)?;
        // The first `#` that leaves the words as they are starts a comment.
        let mut starts = line.match_indices('#').map(|(end, _)| &line[..end]);
        let command = starts.find(|start| shell_words::split(start).is_ok_and(|own| own == words));
        refuse_operators(command.unwrap_or(line))?;

        let (program, arguments) = words
            .split_first()
            .ok_or(InvalidValue::new("the command is empty"))?;
        Ok((
            file.program(program, &[])?,
            arguments.to_vec(),
            words.join(" "),
        ))
    })?;

    let count = file.parse(&keys.count, |text| {
        if commands.is_empty() {
            return Err(InvalidValue::new("`count` needs `generate`"));
        }
        match text.parse::<usize>() {
            Ok(count @ 1..) if count.saturating_mul(commands.len()) <= room => Ok(count),
            _ => Err(InvalidValue::new(format!(
                "`{text}` is not a count from 1 that makes at most {MAX_DECLARED_TESTS} tests"
            ))),
        }
    })?;

    if commands.len() > room {
        let message = format!("these commands would make more than {MAX_DECLARED_TESTS} tests");
        return Err(file.fault_at(&keys.generate, message));
    }

    let mut calls = Vec::new();
    let mut uses = HashMap::<_, u64>::new();
    for (generator, arguments, line) in &commands {
        if count > Some(1) && !line.contains(SEED) {
            return Err(file.fault_at(
                &keys.generate,
                format!("`{line}` has no {SEED}, so its tests would all be the same"),
            ));
        }

        for _ in 0..count.unwrap_or(1) {
            let repeat = uses
                .entry(line)
                .and_modify(|count| *count += 1)
                .or_default();
            let seed = seed(keys.name.get_ref(), line, *repeat).to_string();
            let filled = arguments
                .iter()
                .map(|word| word.replace(SEED, &seed))
                .collect();
            calls.push(GeneratorCall::new(generator.clone(), filled).written_as(arguments));
        }
    }
    Ok(calls)
}

/// A number below 2^31. Stored tests depend on it, so it must never change.
fn seed(group: &str, command: &str, repeat: u64) -> u32 {
    let hash = blake3::hash(format!("{group}\n{command}").as_bytes());
    let start = u32::from_le_bytes(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes"));
    ((u64::from(start) + repeat) % (1 << 31)) as u32
}
