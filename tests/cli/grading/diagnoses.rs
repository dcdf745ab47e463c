//! What pages say has gone wrong: in feedback, across a class, and since a baseline.

use serde_json::{Value, json};

use super::*;
use crate::browser::evaluate;
use crate::workspace::has;

/// Wrong on the sample, and in a long busy loop on any other test.
const SPINS: &str = "read a b; [ $a = 1 ] && echo 4 && exit\n\
    while [ $((i += 1)) -lt 3000000 ]; do :; done";

/// Saves a run in which each test has this CPU time and wall time.
fn save_with_times(workspace: &Workspace, name: &str, mut run: Value, times: [f64; 2]) {
    for result in run["results"].as_array_mut().unwrap() {
        for test in result["tests"].as_array_mut().unwrap() {
            test["cpu_ms"] = times[0].into();
            test["wall_ms"] = times[1].into();
            test["memory_kib"] = 4000.into();
        }
    }
    workspace.write(name, run.to_string());
}

#[track_caller]
fn assert_shows(workspace: &Workspace, page: &str, script: &str, expected: &Value) {
    if has(&["chromium"]) {
        assert_eq!(&evaluate(workspace, page, script), expected);
    }
}

#[test]
fn a_busy_loop_is_too_slow_even_if_the_host_kept_it_waiting() {
    let workspace = course(&[("class/ann/sum.sh", SPINS)]);
    let outcome = workspace.run("problems/sum --submissions class -t 100ms");
    assert_eq!(outcome.result("sum.sh")["tests"][1]["timeout"], "cpu");

    save_with_times(&workspace, "loaded.json", outcome.json, [150.0, 900.0]);
    workspace.accolade("report loaded.json --feedback pages");
    assert!(!read(&workspace, "pages/ann.html").contains("asleep"));

    let script = "return text(all('.test')[1].querySelector('p'))";
    let expected = json!("too slow: used too much CPU time");
    assert_shows(&workspace, "pages/ann.html", script, &expected);
}

#[test]
fn feedback_starts_with_the_sample_and_tells_of_hidden_timeouts_once() {
    let workspace = course(&[("class/ann/sum.sh", SPINS)]);
    for number in 1..=4 {
        workspace.write(&format!("problems/sum/big{number}.in"), "5 5");
        workspace.write(&format!("problems/sum/big{number}.ans"), "10");
    }
    let outcome = workspace.run("problems/sum --submissions class -t 100ms --feedback pages");

    let page = read(&workspace, "pages/ann.html");
    let markup = page.split("<script").next().unwrap();
    assert!(markup.find("expected 3, got 4").unwrap() < markup.find("too slow").unwrap());
    assert_eq!(markup.matches("too slow").count(), 1);

    let script = "
        const headings = () => all('.test h3').map((node) => text(node).replace(/\\s+/g, ' ').replace(/, .*/, ''));
        const atFirst = [headings(), text(one('.test .note'))];
        await click(one('.rows .cell.TLE'));
        return [atFirst, headings()]";
    let headings = [
        "WA samplewrong answer",
        "TLE 5 hidden tests time limit exceeded",
    ];
    let expected = json!([
        [headings, "Tests big1, big2, big3, big4, secret"],
        ["TLE big1time limit exceeded"]
    ]);
    assert_shows(&workspace, "pages/ann.html", script, &expected);

    workspace.write("saved.json", outcome.json.to_string());
    workspace.accolade("report saved.json --feedback pages --reveal-tests");
    let page = read(&workspace, "pages/ann.html");
    assert!(page.find("expected 3, got 4").unwrap() < page.find("of CPU time").unwrap());
    let script = "return text(one('.test h3 .mark'))";
    assert_shows(&workspace, "pages/ann.html", script, &json!("WA"));
}

#[test]
fn one_bug_under_different_prompts_is_one_shared_mistake_and_another_bug_is_another() {
    let workspace = Workspace::new(&[
        ("sum/problem.toml", "checker = 'contains'"),
        ("sum/23.in", "-5 20"),
        ("sum/23.ans", "15"),
        ("sum/24.in", "40 2"),
        ("sum/24.ans", "42"),
    ]);
    let wordings = [
        "echo $r",
        "echo Enter 2 numbers:; echo Sum: $r",
        "echo $a + $b = $r",
        "printf 'Welcome!\\n\\n1. add\\n2. quit\\n\\n'; echo The total is $r. Bye",
        "printf '> '; echo result=$r",
        "echo The sum of $a and $b is $r",
    ];
    for (index, wording) in wordings.iter().enumerate() {
        let drops_the_sign = format!("read a b; r=$((${{a#-}} + b)); {wording}");
        workspace.write(&format!("class/a{index}/sum.sh"), drops_the_sign);
    }
    for name in ["b0", "b1"] {
        let skips_negatives = "read a b; echo Sum: $((a < 0 ? b : a + b))";
        workspace.write(&format!("class/{name}/sum.sh"), skips_negatives);
    }

    let outcome = workspace.run("sum --submissions class -r report.html");
    let titles = [
        "6 students fail test 23 with the same output, apart from prompts",
        "2 students fail test 23 with the same output",
    ];
    outcome.assert_says(titles[0]);
    outcome.assert_says(titles[1]);
    outcome
        .assert_says("a0/sum.sh, wrong answer: did not find `15` in the output; it printed `25`");

    let script =
        "return ['.mistakes b', '.mistakes .note'].map((selector) => all(selector).map(text))";
    let expected = json!([titles, ["a0; a1; a2; a3; a4; a5", "b0; b1"]]);
    assert_shows(&workspace, "report.html", script, &expected);
}

#[test]
fn a_broken_test_comes_before_slower_ones_and_in_another_tone() {
    let workspace = Workspace::new(&[("a.sh", "cat")]);
    for number in 1..=20 {
        workspace.write(&format!("p/{number}.in"), number.to_string());
        workspace.write(&format!("p/{number}.ans"), number.to_string());
    }
    let old = workspace.run("p -s a.sh").json;
    save_with_times(&workspace, "old.json", old, [100.0; 2]);
    workspace.write("a.sh", "sed s/18/0/");
    let new = workspace.run("p -s a.sh").json;
    save_with_times(&workspace, "new.json", new, [300.0; 2]);

    let mut command = workspace.command("compare old.json new.json -r a.md -r a.html");
    command.env("CLICOLOR_FORCE", "1");
    let terminal = workspace.finish(command).stdout;
    let lines: Vec<_> = terminal.lines().collect();
    assert!(lines[1].contains("\x1b[31m1 broke") && lines[1].contains("\x1b[33m19 slower"));
    assert!(lines[2].contains("\x1b[31mbroke") && lines[3].contains("\x1b[33mslower"));

    let markdown = read(&workspace, "a.md");
    assert!(markdown.contains("❌ 1 broke, ⚠️ 19 slower, ⚠️ 1 slower in total"));
    assert!(markdown.contains("---|\n| ❌ broke | p | a.sh | 18 | AC to WA |\n| ⚠️ slower |"));

    let script = "
        const [first, second] = all('#changes .mark');
        const colours = new Set([first, second].map((node) => page().getComputedStyle(node).color));
        await click(one('.name'));
        await resize(390);
        const fits = one('#changes .scroll').scrollWidth <= one('#changes .scroll').clientWidth;
        return [all('#changes .phrases span').map(text), text(first), colours.size, text(one('.test .change')), fits]";
    let counts = ["1 broke", "19 slower", "1 slower in total"];
    let expected = json!([
        counts,
        "broke",
        2,
        "Since the baseline: broke, AC to WA",
        true
    ]);
    assert_shows(&workspace, "a.html", script, &expected);
}

#[test]
fn a_regrade_shows_the_grades_and_no_times_of_unchanged_programs() {
    let workspace = course(&[
        ("class/ann/sum.sh", ADDS),
        ("class/bo/sum.sh", "read a b; expr $a + $b"),
        ("class/cy/sum.sh", PRINTS_THREE),
    ]);
    let old = workspace.run("problems/sum --submissions class").json;
    save_with_times(&workspace, "old.json", old, [60_000.0; 2]);

    workspace.write("class/cy/sum.sh", ADDS);
    let line = "problems/sum --submissions class --baseline old.json --threshold 1G -r report.html";
    let outcome = workspace.run(line);
    assert_eq!(outcome.code, 0);
    outcome.assert_says("1 better grade, 1 fixed, 1 faster\n");
    outcome.assert_says("time and memory are not compared for 2 submissions");

    let script = "return all('#changes tbody tr').map((row) => `${text(row.cells[0])} ${text(row.cells[2])}`)";
    let expected = json!([
        "better grade cy",
        "fixed cy: cy/sum.sh",
        "faster cy: cy/sum.sh"
    ]);
    assert_shows(&workspace, "report.html", script, &expected);
}
