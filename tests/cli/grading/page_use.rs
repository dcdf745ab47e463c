//! Using the page: with Back, by keyboard, by touch and on paper.

use serde_json::json;

use super::*;
use crate::browser::{Browser, evaluate, printed_sheets};
use crate::workspace::has;

/// The report of the saved run, with its first result given to each of 90 people.
fn large_class() -> Workspace {
    let workspace = saved_run(|run| {
        let results = run["results"].as_array_mut().unwrap();
        for number in 0..90 {
            let mut result = results[0].clone();
            result["contestant"] = format!("Number {number}").into();
            results.push(result);
        }
    });
    workspace.accolade("report saved.json -r report.html");
    workspace
}

#[test]
fn back_leads_to_where_the_reader_was_and_gives_the_focus_back() {
    let workspace = large_class();
    let script = "
        await click(all('#contents a')[1]);
        page().scrollTo(0, 250);
        const cell = all('#standings a').find(isInView);
        await click(cell);
        const wentAway = !isInView(cell);
        await back();
        const seen = [wentAway, page().scrollY, page().document.activeElement === cell, all('.panel').length];
        await back();
        return [...seen, page().scrollY, text(page().document.activeElement)]";

    for browser in Browser::all() {
        assert_eq!(
            browser.evaluate(&workspace, "report.html", script),
            json!([true, 250, true, 0, 0, "knights-tour"]),
            "{browser:?}"
        );
    }
}

#[test]
fn each_printed_sheet_has_the_headings_of_its_table() {
    if !has(&["chromium", "pdftotext"]) {
        return;
    }

    let sheets = printed_sheets(&large_class(), "report.html");
    let with = |row: &str| Vec::from_iter(sheets.iter().filter(|sheet| sheet.contains(row)));

    let is_headed = |sheet: &&String| sheet.contains("Rank") || sheet.contains("Most time");
    assert!(with("Number").iter().all(is_headed), "{sheets:#?}");
    assert!(with("Rank").len() >= 2 && with("Most time").len() >= 2);
}

#[test]
fn groups_are_large_enough_to_tap_and_keys_jump_from_one_to_the_next() {
    let group = |name| format!("[[group]]\nname = '{name}'\ntests = '{name}*'\npoints = 10\n");
    let workspace = Workspace::new(&[("class/Ann/p.sh", "sed s/b5/x/")]);
    workspace.write("p/problem.toml", ["a", "b", "c"].map(group).concat());
    for group in ["a", "b", "c"] {
        for number in 1..=11 {
            let name = format!("{group}{number}");
            workspace.write(&format!("p/{name}.in"), &name);
            workspace.write(&format!("p/{name}.ans"), &name);
        }
    }
    workspace.run("p --submissions class -r report.html");

    let script = "
        const focused = () => page().document.activeElement;
        const targets = () => [all('.group button').length, all('.group button').every((node) => Math.min(node.offsetWidth, node.offsetHeight) >= 24)];
        const seen = [];
        const type = async (key, options) => { await press(key, options); seen.push(focused().ariaLabel); };

        await resize(390);
        seen.push(targets());
        one('.name').focus();
        await type('ArrowRight');
        await type('ArrowRight');
        await click(focused());
        seen.push(targets(), focused().ariaLabel);
        await type('ArrowRight', { shiftKey: true });
        await type('End');
        await type('ArrowLeft', { shiftKey: true });
        await type('Escape');
        return seen";
    if has(&["chromium"]) {
        assert_eq!(
            evaluate(&workspace, "report.html", script),
            json!([
                [3, true],
                "a: 11 of 11 tests pass",
                "b: 10 of 11 tests pass",
                [33, true],
                "b5: wrong answer",
                "c1: accepted",
                "c11: accepted",
                "b1: accepted",
                "b: 10 of 11 tests pass"
            ])
        );
    }
}
