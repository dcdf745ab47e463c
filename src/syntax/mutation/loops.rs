//! Loops that end too early.

use tree_sitter::Node;

use super::change::Change;
use super::nodes;
use crate::model::Mistake;
use crate::syntax::{Code, Family};

const LOOPS: &[&str] = &[
    "for_statement",
    "for_range_loop",
    "enhanced_for_statement",
    "while_statement",
    "do_statement",
];

pub fn changes<'t>(code: &Code, node: Node<'t>) -> Option<Change<'t>> {
    match node.kind() {
        "while_statement" => only_once(code, node),
        "continue_statement" => {
            let text = code.text_of(node).replacen("continue", "break", 1);
            Some(Change::new(Mistake::EarlyExit, node, text))
        }
        "if_statement" => first_match(code, node),
        _ => None,
    }
}

/// `if` for `while`.
fn only_once<'t>(code: &Code, statement: Node<'t>) -> Option<Change<'t>> {
    let jumps = nodes::words(code, statement).any(|word| matches!(word, "break" | "continue"));

    // Without braces between them, the new `if` would take the `else` of an outer one.
    let mut unbraced = nodes::ancestors(statement).take_while(|outer| !nodes::is_block(*outer));
    let could_take_an_else = unbraced.any(|outer| outer.kind() == "if_statement");
    let tested = code.text_of(nodes::condition(statement)?);
    let is_endless = matches!(tested, "true" | "True" | "1");
    if jumps || could_take_an_else || is_endless {
        return None;
    }
    Some(Change::new(Mistake::EarlyExit, statement.child(0)?, "if"))
}

/// Leaves the loop after the first item for which a branch is taken, as a greedy solution does.
fn first_match<'t>(code: &Code, branch: Node<'t>) -> Option<Change<'t>> {
    let mut around = nodes::ancestors(branch).filter(|outer| !nodes::is_block(*outer));
    if !LOOPS.contains(&around.next()?.kind()) {
        return None;
    }

    let mut last = branch.child_by_field_name("consequence")?;
    if nodes::is_block(last) {
        last = nodes::named_children(last).pop()?;
    }
    if last.kind() != "expression_statement" {
        return None;
    }

    let statement = code.text_of(last);
    let text = match code.family {
        Family::Python => format!("{statement}; break"),
        _ => format!("{{ {statement} break; }}"),
    };
    Some(Change::new(Mistake::EarlyExit, last, text))
}
