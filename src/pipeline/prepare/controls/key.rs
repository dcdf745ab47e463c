//! The keys under which the cache keeps what the controls found. What cannot be hashed has none.

use std::path::{Path, PathBuf};

use crate::build::{Builder, FoundProgram, Jury};
use crate::cache::{Key, stamps_digest};
use crate::judge::{Case, fingerprint};
use crate::language::Project;
use crate::model::{JobSpec, Program, Source, Test};
use crate::plan::Entry;
use crate::platform;

/// The key of the checker's reply to junk on one test.
pub fn of_check(builder: &Builder, case: Case, jury: &Jury) -> Option<Key> {
    let mut key = of_rules(builder, case.spec, jury)?;
    key.add("junk");
    add_test(&mut key, builder, case.test)?;
    Some(key)
}

/// The key of a solution's result. The solution is not built for it, as a failed build would not be
/// kept.
pub fn of_entry(builder: &Builder, entry: &Entry) -> Option<Key> {
    let Entry {
        problem,
        solution,
        selection,
    } = entry;
    let mut key = of_rules(builder, &problem.spec, &builder.build_jury(problem).ok()?)?;
    add_program(&mut key, builder, &problem.overlaid(&solution.program))?;

    let scoring = (&problem.groups, problem.scoring, problem.worth);
    key.add(format!("{scoring:?} {:?}", solution.expectation));
    key.add_value(&(selection.stopping as u8, problem.is_from_contest));
    key.add_value(&problem.tests.len());
    for test in &problem.tests {
        if selection.includes(&test.name) {
            add_test(&mut key, builder, test)?;
        }
    }
    Some(key)
}

fn of_rules(builder: &Builder, spec: &JobSpec, jury: &Jury) -> Option<Key> {
    let mut spec = spec.clone();
    for program in spec.task.programs_mut() {
        program.source = Source::default();
    }

    let mut key = Key::new();
    key.add_value(&(spec, builder.sandboxes.isolation));
    key.add_value(builder.sandboxes.search_path());
    key.add_value(&platform::package_change_times());
    add_stamps(&mut key, builder.sandboxes.exposed())?;

    let programs = [&jury.checker, &jury.interactor, &jury.group_scorer];
    for program in programs.into_iter().flatten() {
        key.add_value(&(&program.argv, &program.environment));
        match &program.folder {
            // A build's folder is named after all that went into it.
            Some(folder) => _ = key.add_value(&folder.as_os_str()),
            None => add_stamps(&mut key, &program.files)?,
        }
    }
    Some(key)
}

fn add_test(key: &mut Key, builder: &Builder, test: &Test) -> Option<()> {
    let without_paths = Test {
        input: PathBuf::new(),
        answer: None,
        expected: Default::default(),
        command: None,
        files: Vec::new(),
        embedded_in: None,
        ..test.clone()
    };
    key.add(fingerprint(builder.cache, test)?)
        .add_value(&without_paths);
    Some(())
}

fn add_program(key: &mut Key, builder: &Builder, program: &Program) -> Option<()> {
    match builder.find(program).ok()? {
        FoundProgram::Builtin(name) => _ = key.add(name),
        FoundProgram::Project(project, options, ..) => {
            key.add_value(&options);
            add_project(key, &project)?;
        }
        FoundProgram::Invocation(invocation) | FoundProgram::Cargo(invocation, _) => {
            key.add_value(&(&invocation.tool, &invocation.argv));
            add_stamps(key, &invocation.files)?;
        }
        FoundProgram::Outputs(_) => return None,
    }
    Some(())
}

fn add_project(key: &mut Key, project: &Project) -> Option<()> {
    let Project {
        languages,
        files,
        sources,
        main,
        entry,
        home,
        cpp_standard,
        rust_edition,
        flags,
        runtime_options,
    } = project;

    for (name, content) in files {
        key.add_value(&(name.as_os_str(), sources.contains(name)));
        key.add(content);
    }
    key.add_value(&(
        main.as_os_str(),
        entry,
        home.as_deref().map(Path::as_os_str),
    ));
    key.add_value(&(cpp_standard, rust_edition, runtime_options, &flags.words));
    add_stamps(key, &flags.include_folders)?;

    for language in languages {
        key.add_value(&(&language.build, &language.run, &language.environment));
        let commands = language.build.iter().chain([&language.run]);
        let tools = commands.filter_map(|command| which::which(command.0.first()?).ok());
        add_stamps(key, &Vec::from_iter(tools))?;
    }
    Some(())
}

fn add_stamps(key: &mut Key, trees: &[PathBuf]) -> Option<()> {
    key.add(stamps_digest(trees, &|_| true).ok()?);
    Some(())
}
