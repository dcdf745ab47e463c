//! `listen`, with requests like those of Competitive Companion.

use std::fs;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};

use serde_json::{Value, json};

use super::{PRODUCT, SUM};
use crate::background::Background;
use crate::workspace::Workspace;

const EXTENSION: &str = "chrome-extension://abcdefgh";

fn listen(workspace: &Workspace) -> (Background, u16) {
    let listener = Background::start(workspace.command("listen --port 0"));
    let said = listener.until(&["listening on port"]);
    let port = said.split_whitespace().last().unwrap().parse().unwrap();
    (listener, port)
}

fn problem(contest: &str, name: &str) -> Value {
    json!({
        "name": name, "group": contest, "url": format!("https://example.com/{contest}"),
        "interactive": false, "memoryLimit": 64, "timeLimit": 1500,
        "tests": [{"input": "2 2\n", "output": "4\n"}, {"input": "1 2\n", "output": "3\n"}],
        "testType": "single", "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "Task"}},
        "batch": {"id": contest, "size": 3},
    })
}

fn head(origin: &str, length: usize) -> String {
    format!(
        "POST / HTTP/1.1\r\nHost: localhost\r\nOrigin: {origin}\r\n\
         Content-Type: application/json\r\nContent-Length: {length}\r\n\r\n"
    )
}

fn connect(port: u16) -> TcpStream {
    TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap()
}

/// Sends a request, and gives the status of the response.
fn exchange(mut stream: TcpStream, request: &str) -> u16 {
    stream.write_all(request.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response.split(' ').nth(1).unwrap().parse().unwrap()
}

fn post(stream: TcpStream, origin: &str, message: &Value) -> u16 {
    let body = message.to_string();
    exchange(stream, &(head(origin, body.len()) + &body))
}

#[test]
fn a_contest_is_received_and_solved_without_settings() {
    let workspace = Workspace::new(&[]);
    let (listener, port) = listen(&workspace);
    let mut with_files = problem("Round 1", "B. Files");
    with_files["input"] = json!({"type": "file", "fileName": "sum.in"});
    with_files["output"] = json!({"type": "file", "fileName": "sum.out"});
    let mut interactive = problem("Round 1", "C. Guess\u{1b}[2J");
    interactive["interactive"] = true.into();

    for message in [problem("Round 1", "A. Sum"), with_files, interactive] {
        assert_eq!(post(connect(port), EXTENSION, &message), 200);
    }
    listener.until(&[
        "A. Sum  1 of 3",
        "create a.cpp, then: accolade run a.cpp",
        "2 tests in tests/b; reads sum.in; writes sum.out",
        r"C. Guess\x1B[2J  3 of 3",
        "accolade run c.cpp --interactor FILE",
    ]);

    workspace.write("a.sh", PRODUCT);
    workspace.write("b.sh", format!("exec < sum.in > sum.out; {SUM}"));
    workspace.write("c.sh", SUM);
    assert_eq!(workspace.run("a.sh").test_verdicts("a.sh"), "AC WA");
    assert_eq!(workspace.run("b.sh").test_verdicts("b.sh"), "AC AC");
    let listed = workspace.accolade("list a.sh");
    listed.assert_says("1.5 s");
    listed.assert_says("64 MiB");

    let outcome = workspace.run("c.sh");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("the problem is interactive, and has no interactor");
    workspace.write("judge.sh", "cat \"$1\"; read sum; [ \"$sum\" = 4 ]\n");
    let outcome = workspace.run("c.sh --interactor judge.sh");
    assert_eq!(outcome.test_verdicts("c.sh"), "AC WA");
    assert_eq!(listener.interrupt().0, 0);
}

#[test]
fn nothing_is_replaced_or_mixed() {
    let workspace = Workspace::new(&[("a.sh", SUM)]);
    let (listener, port) = listen(&workspace);
    let first = problem("Round 1", "A. Sum");
    post(connect(port), EXTENSION, &first);
    workspace.write("tests/a/2.ans", "2\n");

    post(connect(port), EXTENSION, &first);
    listener.until(&[
        "already in tests/a",
        "run: accolade run a.sh",
        "2.ans: differs from what was sent, and is kept",
    ]);

    post(connect(port), EXTENSION, &problem("Round 2", "A. Sum"));
    listener.until(&["create round-2/a.", "another problem has the name a"]);
    workspace.write("round-2/a.sh", SUM);
    assert_eq!(workspace.run("a.sh").test_verdicts("a.sh"), "AC WA");
    assert_eq!(workspace.run("round-2/a.sh").test_verdicts("a.sh"), "AC AC");
}

#[test]
fn bad_requests_write_nothing_and_hold_nothing_up() {
    let workspace = Workspace::new(&[]);
    let (listener, port) = listen(&workspace);
    let message = problem("Round 1", "A. Sum");
    let stalled: Vec<_> = (0..40).map(|_| connect(port)).collect();
    stalled.last().unwrap().write_all(b"POST / HT").unwrap();

    assert_eq!(post(connect(port), "https://example.com", &message), 403);
    assert_eq!(exchange(connect(port), &head(EXTENSION, 1 << 30)), 413);
    assert_eq!(post(connect(port), EXTENSION, &json!([1])), 400);
    listener.until(&["from a web page", "larger than 16 MiB", "not a problem"]);
    assert_eq!(fs::read_dir(workspace.path("")).unwrap().count(), 0);

    assert_eq!(post(connect(port), EXTENSION, &message), 200);
    assert_eq!(listener.interrupt().0, 0);
}

#[test]
fn it_takes_its_port_on_both_loopback_addresses() {
    let workspace = Workspace::new(&[]);
    let (_listener, port) = listen(&workspace);

    let second = workspace.accolade(&format!("listen --port {port}"));
    assert_eq!(second.code, 2);
    second.assert_says("give --port one of the extension's others: 1327,");

    let has_ipv6 = TcpListener::bind((Ipv6Addr::LOCALHOST, 0)).is_ok();
    if has_ipv6 {
        let stream = TcpStream::connect((Ipv6Addr::LOCALHOST, port)).unwrap();
        assert_eq!(post(stream, EXTENSION, &problem("Round", "A. Sum")), 200);
    }
}
