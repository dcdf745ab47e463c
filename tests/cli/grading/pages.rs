//! The page in a real browser.

use serde_json::{Value, json};

use super::*;
use crate::browser::{Browser, evaluate};
use crate::workspace::has;

const NAMES: &str = "const names = (selector) => all(selector).map((node) => text(node).replace('Team ', '')).join(' ');";

fn with_report(edit: impl FnOnce(&mut Value)) -> Workspace {
    let workspace = saved_run(edit);
    workspace.accolade("report saved.json -r report.html --feedback pages");
    workspace
}

fn on_the_saved_run(script: &str) -> Option<Value> {
    if !has(&["chromium"]) {
        return None;
    }

    let workspace = with_report(|_| {});
    Some(evaluate(
        &workspace,
        "report.html",
        &format!("{NAMES} {script}"),
    ))
}

#[test]
fn a_failure_opens_onto_its_evidence() {
    let script = "
        const closed = all('.panel').length;
        await click(one('#s1 .cell.WA'));
        const wrong = [all('.panel figcaption').map(text), text(one('.Actual')).slice(0, 6), all('.step.fault').map(text), text(one('.edge'))];
        await click(one('#standings .CE'));
        const source = all('.source .line').some((line) => /main/.test(text(line)));
        return [closed, wrong, all('.panel figcaption').map(text), source, text(one('.panel header b')), isInView(one('.panel'))]";
    let Some(seen) = on_the_saved_run(script) else {
        return;
    };

    let captions = [
        "expected",
        "actual",
        "first difference: − expected, + output",
        "input",
        "CPU time by test",
        "memory by test",
    ];
    assert_eq!(
        seen,
        json!([
            0,
            [captions, "A1C2E1", ["2!"], "A"],
            ["compiler message"],
            true,
            "knights-journey: Team Pawn",
            true
        ])
    );
}

#[test]
fn the_page_filters_and_sorts_both_tables() {
    let script = "
        const [seen, arrow] = [[], () => all('[aria-sort]').map((cell) => `${text(cell)} ${cell.ariaSort}`).join()];
        await choose('#name', 'GÄMBIT');
        seen.push(names('tbody th'), names('.name'));
        await choose('#name', '');
        await choose('#show', 'WA');
        seen.push(names('.name'), text(one('#shown')));
        await choose('#show', '');
        await choose('#sort', 'name');
        seen.push(names('tbody th'), arrow());
        await click(all('thead button')[2]);
        seen.push(arrow());
        await click(all('thead button')[2]);
        return [...seen, names('tbody th'), arrow(), one('#sort').value]";
    let Some(seen) = on_the_saved_run(script) else {
        return;
    };

    let filtered = ["Gambit", "Gambit Gambit", "Castle Pawn", "2 of 10 shown"];
    let by_name = [
        "Bishop Castle Gambit Pawn Rook",
        "Student ascending",
        "knights-journey descending",
    ];
    let reversed = [
        "Pawn Rook Castle Bishop Gambit",
        "knights-journey ascending",
        "in knights-journey",
    ];
    assert_eq!(seen, json!([&filtered[..], &by_name, &reversed].concat()));
}

#[test]
fn a_name_is_found_as_people_type_it() {
    let workspace = with_report(|run| {
        let names = ["Łukasz", "Søren", "Weiß", "Tourmaline", "Ann"];
        for (index, name) in names.iter().cycle().take(10).enumerate() {
            run["results"][index]["contestant"] = (*name).into();
        }
    });

    let script = "const seen = [];
        for (const typed of ['lukasz', 'soren', 'weiss', 'tour']) { await choose('#name', typed); seen.push(all('tbody th').map(text).join()); }
        return seen";
    if has(&["chromium"]) {
        assert_eq!(
            evaluate(&workspace, "report.html", script),
            json!(["Łukasz", "Søren", "Weiß", "Tourmaline"])
        );
    }
}

#[test]
fn a_few_keys_lead_anywhere() {
    let script = "
        const focused = () => page().document.activeElement;
        const stops = all('a[href], button, input, select, summary').filter((node) => node.tabIndex >= 0).length;
        await press('n');
        await press('n');
        const problem = text(focused().querySelector('h2'));
        one('#s0 .name').focus();
        for (const key of ['ArrowDown', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowLeft']) await press(key);
        await click(focused());
        const open = all('.panel').length;
        await press('Escape');
        return [stops < 16, problem, open, all('.panel').length, focused().closest('.solution').id, focused().ariaLabel]";
    let Some(seen) = on_the_saved_run(script) else {
        return;
    };

    assert_eq!(
        seen,
        json!([
            true,
            "knights-tour",
            1,
            0,
            "s2",
            "test-1-one-square: accepted"
        ])
    );
}

#[test]
fn the_address_holds_the_view_through_reload_back_and_regrading() {
    let workspace = with_report(|_| {});
    let regraded = with_report(|run| {
        let mut added = run["results"][0].clone();
        added["contestant"] = "Team Archer".into();
        run["results"].as_array_mut().unwrap().insert(0, added);
    });
    workspace.write("regraded.html", read(&regraded, "report.html"));

    let script = "
        const view = () => [one('#show').value, one('#sort').value, all('.panel header b, .panel h3').map((node) => text(node).replace(/accepted.*|wrong.*|time.*/, '')).join(), all('.panel').every(isInView)];
        await choose('#show', 'all but AC');
        await choose('#sort', 'name');
        await click(all('#s1 .cell')[6]);
        all('#s8 .cell')[0].click();
        await pause();
        const seen = [view()];
        await back();
        seen.push(view());
        await reload();
        seen.push(view());
        const address = page().location.hash;
        await visit(`regraded.html${address}`);
        seen.push(view());
        await visit('report.html#problem=knights-tour&of=Nobody');
        return [...seen, text(one('#absent'))]";

    let view = |panel: &str| json!(["all but AC", "name", panel, true]);
    let seventh = view("knights-journey: Team Castle,AC test-6-repeats");
    let absent = "This report lacks what the link names: knights-tour, Nobody";
    for browser in Browser::all() {
        let expected = json!([
            view("knights-tour: Team Pawn,WA sample"),
            seventh,
            seventh,
            seventh,
            absent
        ]);
        assert_eq!(
            browser.evaluate(&workspace, "report.html", script),
            expected,
            "{browser:?}"
        );
    }
}

#[test]
fn fourteen_problems_fit_on_paper_and_feedback_on_a_phone() {
    let workspace = with_report(|run| {
        let problem = run["problems"][0].clone();
        let results = run["results"].as_array().unwrap()[..5].to_vec();
        for number in 0..12 {
            let named = |value: &Value, key: &str| {
                let mut value = value.clone();
                value[key] = format!("a-long-problem-name-{number}").into();
                value
            };
            run["problems"]
                .as_array_mut()
                .unwrap()
                .push(named(&problem, "name"));
            run["results"]
                .as_array_mut()
                .unwrap()
                .extend(results.iter().map(|result| named(result, "problem")));
        }
    });

    let script = "
        const fits = (node) => node.getBoundingClientRect().right <= page().innerWidth && node.scrollWidth <= node.clientWidth + 1;
        await print();
        const paper = [all('#standings thead th').length, all('#standings :is(th, td)').every((cell) => fits(cell) && page().getComputedStyle(cell).position === 'static')];
        await visit('pages/Team Pawn.html');
        await resize(390);
        const message = one('pre.aligned');
        return [paper, text(one('#result .total td')), fits(one('#result .total td')), fits(one('html')), page().getComputedStyle(message).whiteSpace]";

    for browser in Browser::all() {
        assert_eq!(
            browser.evaluate(&workspace, "report.html", script),
            json!([[17, true], "4 of 98", true, true, "pre"]),
            "{browser:?}"
        );
    }
}

#[test]
fn feedback_needs_no_script() {
    let workspace = with_report(|_| {});
    let page = read(&workspace, "pages/Team Pawn.html");
    let markup = page.split("<script").next().unwrap();
    for text in [
        "error: expected",
        "test-6-many-paths",
        "line 3: expected 16, got 7",
        "a longest path",
        "source: ",
    ] {
        assert!(markup.contains(text), "{text}");
    }
}

#[test]
fn a_change_leads_to_its_evidence() {
    let tests = [
        ("p/1.in", "1"),
        ("p/1.out", "9"),
        ("p/2.in", "2"),
        ("p/2.out", "2"),
        ("p/3.in", "3"),
        ("p/3.out", "3"),
    ];
    let workspace = Workspace::new(&[&tests[..], &[("a.sh", "cat")]].concat());
    workspace.accolade("run p -s a.sh -r old.json");

    workspace.write("a.sh", "tr 3 4");
    let outcome = workspace.accolade(
        "run p -s a.sh --baseline old.json --threshold 10s,1G -r report.html -r junit.xml",
    );
    assert_eq!(outcome.code, 1);
    assert!(
        junit_faults(&workspace).contains(&"baseline p a.sh 3: broke failure regression".into())
    );

    let script = "
        const open = () => all('.panel h3, .panel .change').map((node) => text(node).replace(/accepted.*|wrong.*/, '')).join();
        const seen = [all('.rows .changed').length];
        for (const link of [one('#changes .mark'), one('.times a'), one('.name'), one('.name')]) { await click(link); seen.push(open()); }
        return seen";
    if has(&["chromium"]) {
        let broke = "WA 3,Since the baseline: broke, AC to WA";
        assert_eq!(
            evaluate(&workspace, "report.html", script),
            json!([1, broke, "AC 2", "", broke])
        );
    }
}

#[test]
fn groups_show_their_points_and_a_skipped_test_says_why() {
    let settings = "[[group]]\nname = 'small'\ntests = 's*'\npoints = 30\nscoring = 'all'\n\
        [[group]]\nname = 'large'\ntests = 'l*'\npoints = 70\nrequires = ['small']";
    let workspace = Workspace::new(&[
        ("p/problem.toml", settings),
        ("class/Ann/p.sh", "echo 0"),
        ("class/Bo/p.sh", "cat"),
    ]);
    for name in ["s1.in", "s1.out", "s2.in", "s2.out", "l1.in", "l1.out"] {
        workspace.write(&format!("p/{name}"), "1");
    }

    let outcome = workspace.run("p --submissions class -r report.html");
    let reasons = [1, 2].map(|test| &outcome.result("Ann/p.sh")["tests"][test]["message"]);
    assert_eq!(
        reasons,
        [
            "not run: small stops at its first failure",
            "not run: its group requires small, which did not pass"
        ]
    );

    if has(&["chromium"]) {
        let script = "return [all('.heading .group'), all('.group small')].map((nodes) => nodes.map(text).join())";
        assert_eq!(
            evaluate(&workspace, "report.html", script),
            json!(["small,large", "30/30,70/70,0/30,not run"])
        );
    }
}

#[test]
fn an_accepted_solution_with_few_points_stands_out() {
    let workspace = with_report(|run| {
        run["problems"][0]["max_score"] = 100.into();
        run["results"][0]["score"] = 100.into();
        run["results"][1]["score"] = 10.into();
        run["results"][1]["verdict"] = "AC".into();
    });

    let script = "
        const marked = all('#standings .partial').map(text);
        await choose('#show', 'all but AC');
        const listed = [all('#s0').length, all('#s1').length];
        await visit('pages/Team Castle.html');
        return [marked, listed, all('.panel h3 .WA').length]";
    if has(&["chromium"]) {
        assert_eq!(
            evaluate(&workspace, "report.html", script),
            json!([["AC 10/100"], [0, 1], 1])
        );
    }
}

#[test]
fn closing_and_going_back_keep_the_place_and_a_filter_closes_what_it_hides() {
    let script = "
        await click(one('#standings .TLE'));
        const opened = page().scrollY;
        await back();
        const seen = [opened > 0, page().scrollY];
        await click(one('#standings .TLE'));
        await press('Escape');
        seen.push(page().scrollY > 0);
        await click(one('#standings .TLE'));
        await choose('#name', 'rook');
        await reload();
        return [...seen, one('#name').value, all('.panel').length]";

    for browser in Browser::all() {
        assert_eq!(
            browser.evaluate(&with_report(|_| {}), "report.html", script),
            json!([true, 0, true, "rook", 0]),
            "{browser:?}"
        );
    }
}
