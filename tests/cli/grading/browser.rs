//! The page in a real browser.

use std::process::Command;

use serde_json::{Value, json};

use super::*;
use crate::workspace::has;

const HELPERS: &str = "
    const one = (selector) => document.querySelector(selector);
    const all = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
    const text = (node) => node.textContent.trim();
    const pause = () => new Promise((resume) => setTimeout(resume, 100));
    const choose = (id, value) => {
        one(id).value = value;
        one(id).dispatchEvent(new Event('input', { bubbles: true }));
    };";

/// Opens the page, runs the body of an async function in it, and gives what that returns.
pub fn evaluate(workspace: &Workspace, page: &str, script: &str) -> Value {
    let driver = format!(
        "<script>(async () => {{ {HELPERS} {script} }})().catch(String).then((value) => {{
            document.documentElement.textContent = 'RESULT' + JSON.stringify(value) + 'RESULT';
        }})</script>"
    );
    workspace.write("driven.html", read(workspace, page) + &driver);
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    chromium.args(["--disable-background-networking", "--disable-component-update", "--virtual-time-budget=5000"]);
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", workspace.path("profile").display()));
    let output = chromium.arg("--dump-dom").arg(workspace.path("driven.html")).output().unwrap();
    let document = String::from_utf8(output.stdout).unwrap();
    let result =
        document.split("RESULT").nth(1).unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_str(&result.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")).unwrap()
}

fn on_the_saved_run(script: &str) -> Option<Value> {
    let workspace = saved_run(|_| {});
    workspace.accolade("report saved.json -r report.html");
    has(&["chromium"]).then(|| evaluate(&workspace, "report.html", script))
}

#[test]
fn a_failure_opens_onto_its_evidence() {
    let script = "
        const closed = all('.panel').length;
        one('#s1 .cell.WA').click();
        const wrong = [all('figcaption').map(text), text(one('.Actual')).slice(0, 6), all('.step.fault').map(text)];
        one('#s1 .name').click();
        one('#standings .CE').click();
        await pause();
        return [closed, wrong, all('figcaption').map(text), all('.source .line').some((line) => /main/.test(text(line)))]";
    let Some(seen) = on_the_saved_run(script) else { return };
    let captions =
        ["expected", "actual", "first difference: − expected, + output", "input", "CPU time by test", "memory by test"];
    assert_eq!(seen, json!([0, [captions, "A1C2E1", ["2!"]], ["compiler message"], true]));
}

#[test]
fn the_page_filters_and_sorts() {
    let script = "
        const names = (selector) => all(selector).map((node) => text(node).replace('Team ', '')).join(' ');
        const seen = [];
        choose('#name', 'GÄMBIT');
        seen.push(names('tbody th'), names('.name'));
        choose('#name', '');
        choose('#outcome', 'WA');
        seen.push(names('.name'), text(one('#shown')));
        choose('#outcome', '');
        choose('#order', 'points');
        seen.push(names('.problem:first-child .name'));
        all('thead button')[2].click();
        all('thead button')[2].click();
        return [...seen, names('tbody th')]";
    let Some(seen) = on_the_saved_run(script) else { return };
    let sorted = ["Bishop Gambit Castle Pawn Rook", "Pawn Rook Castle Bishop Gambit"];
    assert_eq!(seen, json!(["Gambit", "Gambit Gambit", "Castle Pawn", "2 of 10 shown", sorted[0], sorted[1]]));
}

#[test]
fn the_arrow_keys_move_through_the_grid() {
    let script = "
        one('#s0 .cell').focus();
        for (const key of ['ArrowDown', 'ArrowRight', 'ArrowRight', 'ArrowLeft']) {
            document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
        }
        return [document.activeElement.closest('.solution').id, document.activeElement.ariaLabel]";
    let Some(seen) = on_the_saved_run(script) else { return };
    assert_eq!(seen, json!(["s1", "test-1-one-square: accepted"]));
}
