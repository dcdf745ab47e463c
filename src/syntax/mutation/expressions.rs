//! Mistakes in operators and calls.

use tree_sitter::Node;

use super::change::Change;
use super::nodes::{self, Call};
use crate::model::Mistake;
use crate::syntax::{Code, tree};

pub fn changes<'t>(code: &Code, node: Node<'t>) -> Vec<Change<'t>> {
    let mut changes = Vec::new();
    if node.kind() == "comparison_operator" || nodes::binary(node).is_some() {
        // Python chains comparisons, so there may be several operators.
        let operators = tree::children(node).into_iter();
        changes.extend(operators.filter_map(|operator| other_operator(code, operator)));
    }
    if let Some(parts) = nodes::binary(node) {
        changes.extend(of_operands(code, node, parts));
        changes.extend(only_equal(code, parts[1]));
    }
    if let Some(call) = nodes::call(node) {
        changes.extend(of_call(code, node, &call));
    }
    changes
}

fn other_operator<'t>(code: &Code, operator: Node<'t>) -> Option<Change<'t>> {
    let (mistake, other) = match code.text_of(operator) {
        "<" => (Mistake::Boundary, "<="),
        "<=" => (Mistake::Boundary, "<"),
        ">" => (Mistake::Boundary, ">="),
        ">=" => (Mistake::Boundary, ">"),
        "&&" => (Mistake::WrongOperator, "||"),
        "||" => (Mistake::WrongOperator, "&&"),
        "and" => (Mistake::WrongOperator, "or"),
        "or" => (Mistake::WrongOperator, "and"),
        _ => return None,
    };
    Some(Change::new(mistake, operator, other))
}

/// `==` in place of `<=` or `>=`.
fn only_equal<'t>(code: &Code, operator: Node<'t>) -> Option<Change<'t>> {
    if !matches!(code.text_of(operator), "<=" | ">=") || nodes::is_in_loop_condition(operator) {
        return None;
    }
    Some(Change::new(Mistake::WrongOperator, operator, "=="))
}

fn of_operands<'t>(code: &Code, node: Node<'t>, parts: [Node<'t>; 3]) -> Vec<Change<'t>> {
    let [left, operator, right] = parts;
    let only = |mistake, kept| Change::new(mistake, node, code.text_of(kept));
    match code.text_of(operator) {
        "&&" | "||" | "and" | "or" => vec![
            only(Mistake::DroppedCondition, left),
            only(Mistake::DroppedCondition, right),
        ],
        // Python formats strings with this operator.
        "%" if left.kind() != "string" && !is_compared(code, node) => {
            let mut changes = vec![only(Mistake::MissingModulo, left)];
            changes.extend(without_added_modulus(code, left, right));
            changes
        }
        "+" | "-" if code.text_of(right) == "1" => vec![only(Mistake::OffByOne, left)],
        "//" => {
            let quotient = format!("int({} / {})", code.text_of(left), code.text_of(right));
            vec![Change::new(Mistake::NarrowerType, node, quotient)]
        }
        "<" | "<=" | ">" | ">=" | "==" => Vec::from_iter(other_size(code, right)),
        "+" if code.text_of(left) == "1" => vec![only(Mistake::OffByOne, right)],
        _ => Vec::new(),
    }
}

/// A remainder that is compared is a test of divisibility, which nobody forgets.
fn is_compared(code: &Code, remainder: Node) -> bool {
    let outer = remainder.parent().and_then(nodes::binary);
    outer.is_some_and(|[_, operator, _]| matches!(code.text_of(operator), "==" | "!="))
}

/// The other of two sizes that are easily confused, if the function has both.
fn other_size<'t>(code: &Code, size: Node<'t>) -> Option<Change<'t>> {
    let pairs = [
        ("n", "m"),
        ("N", "M"),
        ("h", "w"),
        ("H", "W"),
        ("R", "C"),
        ("rows", "cols"),
    ];
    let other = partner(&pairs, code.text_of(size))?;
    let scope = nodes::ancestors(size).find(|outer| {
        matches!(
            outer.kind(),
            "function_definition" | "method_declaration" | "module"
        )
    })?;

    let is_known = nodes::words(code, scope).any(|word| word == other);
    is_known.then(|| Change::new(Mistake::WrongVariable, size, other))
}

/// `(a - b + m) % m` without the `+ m` that keeps it from being negative.
fn without_added_modulus<'t>(code: &Code, dividend: Node<'t>, modulus: Node) -> Option<Change<'t>> {
    let sum = dividend.named_child(0)?;
    let [rest, operator, added] = nodes::binary(sum)?;
    let is_added = code.text_of(operator) == "+" && code.text_of(added) == code.text_of(modulus);
    is_added.then(|| Change::new(Mistake::MissingModulo, sum, code.text_of(rest)))
}

fn of_call<'t>(code: &Code, node: Node<'t>, call: &Call<'t>) -> Vec<Change<'t>> {
    let name = code.text_of(call.name);
    let mut changes = Vec::new();
    if let Some(other) = counterpart(name) {
        changes.push(Change::new(Mistake::WrongOperator, call.name, other));
    }

    if name == "range" {
        changes.extend(
            call.arguments
                .iter()
                .filter_map(|&size| other_size(code, size)),
        );
    }

    let can_be_dropped = match call.arguments[..] {
        [_] => matches!(
            name,
            "abs" | "fabs" | "labs" | "llabs" | "sorted" | "reversed" | "ceil" | "round"
        ),
        [_, _] => matches!(name, "min" | "max" | "fmin" | "fmax"),
        _ => false,
    };
    if can_be_dropped && call.arguments.iter().all(nodes::is_plain_argument) {
        for &argument in &call.arguments {
            let kept = nodes::operand(code, argument);
            changes.push(Change::new(Mistake::DroppedCall, node, kept));
        }
    }
    changes
}

fn counterpart(function: &str) -> Option<&'static str> {
    let pairs = [
        ("min", "max"),
        ("fmin", "fmax"),
        ("floor", "ceil"),
        ("lower_bound", "upper_bound"),
        ("bisect_left", "bisect_right"),
    ];
    partner(&pairs, function)
}

fn partner(pairs: &[(&'static str, &'static str)], name: &str) -> Option<&'static str> {
    pairs.iter().find_map(|&(one, other)| {
        if name == one {
            Some(other)
        } else {
            (name == other).then_some(one)
        }
    })
}
