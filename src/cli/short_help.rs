//! What `-h` prints: one screen of 24 rows by 80 columns, with the options that most people need.

use clap::Command;

/// The page of the bare `accolade`, and of `accolade -h`.
pub fn overview(program: &Command) -> String {
    let examples = main_examples(program);
    let worker = if cfg!(feature = "queue") {
        " worker,"
    } else {
        ""
    };
    format!(
        "\
accolade is an offline judge. It runs programs on tests, isolated and under time
and memory limits, and shows what passed and what failed.

Usage: accolade COMMAND [OPTIONS]

{examples}

Commands:
  Judge programs         run, list, report
  Find bugs              stress, compare
  Find copied work       similar
  Prepare problems       verify, bless, generate, harden, export
  Get problems to solve  listen, solve
  Set up this machine    doctor,{worker} completions, man

`accolade --help` says what each command does.
`accolade run -h` shows the common options of a command, and --help all of them.
"
    )
}

/// The page of the command with this name.
pub fn page(mut program: Command, name: &str) -> Option<String> {
    program.build();
    let command = program.find_subcommand_mut(name)?;

    let usage = command.render_usage().to_string();
    let mut paragraphs = vec![command.get_about()?.to_string(), usage];
    if let Some(options) = common_options(name) {
        paragraphs.push(format!("Common options:{options}"));
    }
    paragraphs.push(main_examples(command));
    paragraphs.push(format!("`accolade {name} --help` shows all options.\n"));
    Some(paragraphs.join("\n\n"))
}

/// The first paragraph of the text that `--help` has after the options.
fn main_examples(command: &Command) -> String {
    let text = command.get_after_help().map(ToString::to_string);
    let text = text.unwrap_or_default();
    text.split("\n\n").next().unwrap_or_default().into()
}

fn common_options(command: &str) -> Option<&'static str> {
    Some(match command {
        "run" => {
            "
  -s FILE, -c CMD    the solution: a source file, or a command line
  --submissions DIR  judge everybody's work in this folder or zip
  -t TIME, -m SIZE   the limits for each test, such as -t 1.5s -m 256M
  --test GLOB        run only the tests whose names match
  --show             print each test's whole input and output
  -r FILE            write a report: .html, .csv, .json, .md or .xml"
        }
        "list" => {
            "
  --tests            name every test
  --submissions DIR  show who handed in what, without judging it"
        }
        "report" => {
            "
  -r FILE              write a report: .html, .csv, .json, .md or .xml
  --feedback DIR       write a page for each student, with only their own work
  --roster FILE.csv    the class list from your course system
  --gradebook OUT.csv  write a copy of that list with the grades filled in"
        }
        "stress" => {
            "
  --against FILE    a solution that you trust, which gives the right answers
  --generator FILE  a program that prints an input for a seed
  --validator FILE  a program that exits with 0 if an input is legal
  --from TEST       shrink a test that already fails
  --save DIR        save the failing input and its answer as a new test"
        }
        "compare" => {
            "
  --threshold LIST  ignore smaller changes than these; 30%,20ms,4M by default
  -r FILE           write the changes to a report: .md, .html or .json"
        }
        "similar" => {
            "
  --submissions DIR  the folder or zip with everybody's work
  --starter DIR      code that you handed out, which is not compared
  -r FILE            write a report: .html, .csv or .json"
        }
        "verify" => {
            "
  --test GLOB  check only the tests whose names match
  -r FILE      write a report: .html, .csv, .json, .md or .xml"
        }
        "bless" => {
            "
  -s FILE, -c CMD  the solution that you trust: a source file, or a command line
  --overwrite      also replace the answers that differ from its output
  --test GLOB      write only the answers of the tests whose names match"
        }
        "generate" => {
            "
  --overwrite  also replace the files that differ, and remove outdated ones
  --test GLOB  write only the tests whose names match"
        }
        "harden" => {
            "
  --submissions DIR  also look for bugs in the submissions that pass every test
  --budget TIME      how long to search; 60s by default
  --save DIR         save the inputs that it finds as new tests
  -r FILE            write a report: .md or .json"
        }
        "export" => {
            "
  --to JUDGE  kattis, domjudge or cms
  -o OUT      the folder to write, or a zip if the name ends in .zip"
        }
        "listen" => {
            "
  --port N  the port to listen on; 4244 by default"
        }
        "worker" => {
            "
  --queue URL  the NATS server; whoever can publish to it can run programs here
  -j N         how many programs run at once"
        }
        _ => return None,
    })
}
