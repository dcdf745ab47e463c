//! What the standings say of a class, on the page and in the other reports alike.

use serde_json::json;

use super::*;
use crate::browser::evaluate;
use crate::workspace::has;

#[test]
fn late_work_and_several_attempts_are_marked_and_can_be_filtered() {
    let workspace = course(&[
        ("class/ann_LATE_101_9001_sum.sh", ADDS),
        ("class/bo_102_9002_sum.sh", "echo 0"),
        ("class/bo_102_9003_sum-1.sh", PRINTS_THREE),
        ("class/bo_102_9004_sum-2.sh", ADDS),
        ("class/cy_103_9005_sum.sh", PRINTS_THREE),
    ]);

    let outcome =
        workspace.run("problems/sum --submissions class -r grades.csv -r a.md -r report.html");
    assert_eq!(
        standings(&outcome)[..3],
        [
            "1 ann AC 2/2, late 2",
            "1 bo AC 2/2, 3 attempts 2",
            "3 cy WA 1/2 1"
        ]
    );
    assert!(read(&workspace, "a.md").contains("| 1 | ann | AC 2/2, late | **2** |"));
    assert_eq!(
        read(&workspace, "grades.csv").lines().collect::<Vec<_>>(),
        [
            "\u{feff}contestant,sum,total,rank,sum verdict,id,max,percent,sum late,sum attempts",
            "ann,2,2,1,AC,101,2,100,yes,1",
            "bo,2,2,1,AC,102,2,100,,3",
            "cy,1,1,3,WA,103,2,50,,1"
        ]
    );

    let script = "
        const seen = [text(one('[data-sort=name]')), all('#standings .tags').map(text), all('.row .tags').map(text)];
        for (const kind of ['late', 'several attempts']) {
            await choose('#show', kind);
            seen.push(all('#standings tbody th, .name').map(text).join());
        }
        return seen";
    if has(&["chromium"]) {
        let marks = ["late", "3 attempts"];
        assert_eq!(
            evaluate(&workspace, "report.html", script),
            json!(["Student", marks, marks, "ann,ann (101)", "bo,bo (102)"])
        );
    }
}

#[test]
fn work_that_is_not_judged_opens_onto_its_programs_and_rows_that_settle_it() {
    if !has(&["chromium"]) {
        return;
    }

    let workspace = course(&[
        ("class/Lee, Ann/one.sh", PRINTS_THREE),
        ("class/Lee, Ann/two.sh", ADDS),
    ]);
    let run = "problems/sum --submissions class -r report.html";
    workspace.accolade(&format!("run {run} -r saved.json"));
    workspace.accolade("report saved.json -r report.html");

    let script = "
        await click(one('#standings .SKIP'));
        return [all('.candidate h3').map(text), all('.candidate .line').map(text), all('.override pre').map(text)]";
    let seen = evaluate(&workspace, "report.html", script);
    assert_eq!(seen[0], json!(["Lee, Ann/one.sh", "Lee, Ann/two.sh"]));
    assert_eq!(seen[1], json!(["echo 3", "read a b", "echo $((a + b))"]));

    let run_with = |overrides: &str| {
        workspace.write("overrides.csv", overrides);
        workspace.run(&format!("{run} --overrides overrides.csv"))
    };
    let row = |index: usize| seen[2][index].as_str().unwrap();
    assert_eq!(standings(&run_with(row(1)))[0], "1 Lee, Ann AC 2/2 2");
    run_with(row(2)).assert_says("`POINTS` is not a number");
    assert_eq!(
        standings(&run_with(&row(2).replace("POINTS", "1.5")))[0],
        "1 Lee, Ann overridden 1.5/2 1.5"
    );

    let script = "
        await click(one('#standings a'));
        return [text(one('#standings a')), /not judged/.test(one('body').innerText), all('.override').length]";
    assert_eq!(
        evaluate(&workspace, "report.html", script),
        json!(["overridden 1.5/2", false, 0])
    );
}

#[test]
fn in_ioi_standings_the_groups_add_up_and_each_names_its_attempt() {
    let groups = "[[group]]\nname = 'small'\ntests = 'sample'\npoints = 30\n\
        [[group]]\nname = 'large'\ntests = 'secret'\npoints = 70\n";
    let workspace = course(&[
        ("problems/sum/problem.toml", groups),
        ("class/a/v1/sum.sh", "echo 714242"),
        ("class/a/v2/sum.sh", PRINTS_THREE),
    ]);

    workspace
        .run("problems/sum --submissions class --standings ioi -r report.html --feedback pages")
        .assert_says("a, sum: 30 for small (attempt 2) + 70 for large (attempt 1)");
    assert!(read(&workspace, "pages/a.html").contains("Group large: 70, from attempt 1"));

    let script = "
        await click(one('#standings a'));
        const rows = [...one('.panel table').tBodies[0].rows].map((row) => [...row.cells].map(text).join('|'));
        return [text(one('[data-sort=name]')), text(one('#standings a')), all('.group small').map(text), rows]";
    if has(&["chromium"]) {
        assert_eq!(
            evaluate(&workspace, "report.html", script),
            json!([
                "Contestant",
                "WA 100/100",
                ["30/30 attempt 2", "70/70 attempt 1"],
                [
                    "small|30 of 30|attempt 2: a/v2/sum.sh",
                    "large|70 of 70|attempt 1: a/v1/sum.sh"
                ]
            ])
        );
    }
}

#[test]
fn people_are_in_one_order_everywhere() {
    let workspace = course(&[
        ("class/Zoe/sum.sh", ADDS),
        ("class/Åsa/sum.sh", ADDS),
        ("class/Łukasz/sum.sh", ADDS),
        ("class/Max/sum.sh", PRINTS_THREE),
        ("class/Bo/sum.sh", PRINTS_THREE),
        ("class/Bo/negate.sh", NEGATES),
    ]);
    let by_name = "Åsa Bo Łukasz Max Zoe";
    let by_rank = "Åsa Bo Łukasz Zoe Max";

    let outcome = workspace.run("--submissions class -r grades.csv -r a.md -r report.html");
    let names_in = |text: &str| {
        let words = text.split(|letter: char| !letter.is_alphabetic());
        let names = words.filter(|word| by_name.split(' ').any(|name| name == *word));
        names.take(5).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names_in(&judged(&outcome).join(" ")), by_name);
    assert_eq!(names_in(&standings(&outcome).join(" ")), by_rank);
    assert_eq!(names_in(&read(&workspace, "grades.csv")), by_rank);
    assert_eq!(names_in(&read(&workspace, "a.md")), by_rank);

    let script = "
        const orders = () => [...new Set(all('#standings tbody, .rows').map((table) => [...table.querySelectorAll('th, .name')].map(text).join(' ')))];
        const seen = [orders()];
        for (const sort of ['name', 'total', 'total']) {
            await click(one(`[data-sort=${sort}] button`));
            seen.push(orders());
        }
        return seen";
    if has(&["chromium"]) {
        assert_eq!(
            evaluate(&workspace, "report.html", script),
            json!([[by_rank], [by_name], [by_rank], ["Max Zoe Łukasz Bo Åsa"]])
        );
    }
}

#[test]
fn a_problem_has_one_name_and_the_filter_finds_its_title_too() {
    let workspace = course(&[
        ("problems/sum/problem.toml", "title = 'Adding Up'"),
        ("class/ann/sum.sh", ADDS),
        ("class/ann/negate.c", "}"),
    ]);
    workspace.run("--submissions class -r report.html");

    let script = "
        await click(one('#standings .AC'));
        const names = [all('#contents a')[1], all('thead button')[3], all('.problem h2')[1], one('.panel header b')];
        const seen = [names.map(text), text(one('.title')), all('#legend > span').map(text)];
        for (const typed of ['adding', 'SUM']) {
            await choose('#name', typed);
            seen.push(all('.problem h2').map(text).join());
        }
        return seen";
    if has(&["chromium"]) {
        assert_eq!(
            evaluate(&workspace, "report.html", script),
            json!([
                ["sum", "sum", "sum", "sum: ann"],
                "Adding Up",
                ["✓ AC: accepted", "C CE: compile error"],
                "sum",
                "sum"
            ])
        );
    }
}
