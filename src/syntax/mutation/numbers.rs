//! Mistakes in numbers: bounds, initial values, infinities, tolerances and sizes.

use tree_sitter::Node;

use super::change::Change;
use super::nodes;
use crate::model::Mistake;
use crate::syntax::{Code, Family};

/// A number from here on is taken for an infinity, unless it is a usual modulus.
const INFINITE: f64 = 1e9;
const MODULI: [f64; 2] = [1_000_000_007.0, 1_000_000_009.0];
/// A constant from here on is taken for a bound on the input.
const LARGE: f64 = 50.0;
/// A number up to here is taken for a tolerance.
const TOLERANCE: f64 = 1e-5;

pub fn changes<'t>(code: &Code, node: Node<'t>) -> Vec<Change<'t>> {
    let mut changes = Vec::new();
    if let Some(value) = nodes::assigned(code, node) {
        changes.extend(of_initial_value(code, node, value));
    }
    if let Some(text) = smaller_infinity(code, node) {
        changes.push(Change::new(Mistake::SmallInfinity, node, text));
    }
    if let Some(text) = smaller_size(code, node) {
        changes.push(Change::new(Mistake::SmallerArray, node, text));
    }
    for text in other_tolerances(code, node) {
        changes.push(Change::new(Mistake::WrongTolerance, node, text));
    }
    for (bound, step) in bounds(code, node) {
        let text = shifted(code, bound, step);
        changes.push(Change::new(Mistake::OffByOne, bound, text));
    }
    changes
}

fn value_of(code: &Code, node: Node) -> Option<f64> {
    let text = code.text_of(node).trim();
    if let Some([left, operator, right]) = nodes::binary(node) {
        if !nodes::is_number(left) || !nodes::is_number(right) {
            return None;
        }
        let left = value_of(code, left)?;
        let right = value_of(code, right)?;
        return match code.text_of(operator) {
            "+" => Some(left + right),
            "*" => Some(left * right),
            "**" => Some(left.powf(right)),
            "<<" => Some(left * right.exp2()),
            _ => None,
        };
    }
    if !nodes::is_number(node) && node.kind() != "preproc_arg" {
        return None;
    }

    let digits = text.replace(['\'', '_'], "");
    let digits = digits.trim_end_matches(['l', 'L', 'u', 'U']);
    match digits.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).ok().map(|value| value as f64),
        None => digits.parse().ok(),
    }
}

/// The value of a constant that is not just a part of a larger one.
fn whole_value(code: &Code, node: Node) -> Option<f64> {
    let value = value_of(code, node)?;
    let is_part = value_of(code, node.parent()?).is_some();
    (!is_part).then_some(value)
}

/// The size of the infinity that a node stands for, if any.
fn infinity(code: &Code, node: Node) -> Option<f64> {
    match code.text_of(node) {
        "INT_MAX" | "Integer.MAX_VALUE" => Some(2e9),
        "LLONG_MAX" | "LONG_MAX" | "Long.MAX_VALUE" | "math.inf" | "float('inf')"
        | "float(\"inf\")" | "sys.maxsize" => Some(9e18),
        _ => whole_value(code, node)
            .map(f64::abs)
            .filter(|value| *value >= INFINITE && !MODULI.contains(value)),
    }
}

fn smaller_infinity(code: &Code, node: Node) -> Option<String> {
    let size = infinity(code, node)?;
    let name = code.text_of(node.parent()?.named_child(0)?);
    if name.to_lowercase().contains("mod") {
        return None;
    }

    // In the grammars of C and C++, the sign is a part of the number.
    let sign = if code.text_of(node).trim().starts_with('-') {
        "-"
    } else {
        ""
    };
    let smaller = if size > 1e10 {
        1_000_000_000
    } else {
        1_000_000
    };
    Some(format!("{sign}{smaller}"))
}

/// No tolerance and a coarse one, for an operand that is a tolerance.
fn other_tolerances(code: &Code, node: Node) -> Vec<String> {
    let text = code.text_of(node);
    let is_named = matches!(text.to_lowercase().as_str(), "eps" | "epsilon");
    let is_tiny = value_of(code, node).is_some_and(|it| it != 0.0 && it.abs() <= TOLERANCE);
    let is_operand = node.parent().and_then(nodes::binary).is_some();
    if !is_operand || !(is_named || is_tiny) {
        return Vec::new();
    }

    let sign = if text.starts_with('-') { "-" } else { "" };
    vec!["0.0".into(), format!("{sign}1e-3")]
}

/// A tenth of an array's fixed size, or of a constant that seems to give one.
fn smaller_size(code: &Code, node: Node) -> Option<String> {
    let value = whole_value(code, node)?;
    let parent = node.parent()?;
    let is_size = match parent.kind() {
        "array_declarator" | "dimensions_expr" => true,
        "preproc_def" | "init_declarator" | "variable_declarator" => {
            let name = code.text_of(parent.named_child(0)?);
            let sizes = [
                format!("[{name}]"),
                format!("[{name} +"),
                format!("[{name}+"),
            ];
            sizes.iter().any(|size| code.text().contains(size))
        }
        _ => false,
    };
    let is_bound = (LARGE..INFINITE).contains(&value);
    (is_size && is_bound).then(|| (value / 10.0).floor().to_string())
}

fn of_initial_value<'t>(code: &Code, assignment: Node, value: Node<'t>) -> Vec<Change<'t>> {
    let text = code.text_of(value);
    let is_loop_start = nodes::ancestors(assignment).take(2).any(|outer| {
        let body = outer.child_by_field_name("body");
        code.family != Family::Python
            && outer.kind() == "for_statement"
            && body.is_some_and(|body| value.end_byte() <= body.start_byte())
    });
    let is_counted = nodes::is_number(value) || value.kind() == "identifier";
    if is_loop_start && (is_counted || nodes::binary(value).is_some()) {
        let shift = |step| Change::new(Mistake::OffByOne, value, shifted(code, value, step));
        return match text {
            "0" => vec![shift(1)],
            _ => vec![shift(1), shift(-1)],
        };
    }

    let is_lowest = text.starts_with('-') || text.ends_with("_MIN") || text.ends_with("MIN_VALUE");
    let is_simple = nodes::binary(value).is_none();
    let other = match text {
        "0" => "1",
        "1" => "0",
        _ if is_lowest && is_simple => "0",
        _ => return Vec::new(),
    };
    vec![Change::new(Mistake::InitialValue, value, other)]
}

/// The parts of a node that may be off by one, each with the direction.
fn bounds<'t>(code: &Code, node: Node<'t>) -> Vec<(Node<'t>, i64)> {
    if let Some([_, operator, right]) = nodes::binary(node) {
        let is_loop_end = node.parent().is_some_and(|it| it.kind() == "for_statement");
        let is_small = integer(code, right).is_some_and(|value| (value as f64) < INFINITE);
        let is_threshold =
            is_small || (!nodes::is_number(right) && !nodes::is_in_loop_condition(node));
        // The other direction is the same as a wrong boundary.
        return match code.text_of(operator) {
            "<" | ">=" if is_loop_end || is_threshold => vec![(right, -1)],
            "<=" | ">" if is_threshold => vec![(right, 1)],
            "==" | "!=" if is_small => vec![(right, 1)],
            "+" | "-" if is_small && code.text_of(right) != "1" => vec![(right, -1)],
            _ => Vec::new(),
        };
    }

    if nodes::is_item(node) {
        let parts = nodes::named_children(node).into_iter().skip(1);
        let indices = parts.flat_map(|part| match part.kind() {
            "subscript_argument_list" | "slice" => nodes::named_children(part),
            _ => vec![part],
        });
        let shift = |index| match integer(code, index)? {
            0 => Some((index, 1)),
            _ => Some((index, -1)),
        };
        return indices.filter_map(shift).collect();
    }

    let Some(call) = nodes::call(node) else {
        return Vec::new();
    };
    let limits = match code.text_of(call.name) {
        "range" if code.family == Family::Python => &call.arguments[..call.arguments.len().min(2)],
        name if nodes::is_loop_macro(code, name) => call.arguments.get(1..).unwrap_or_default(),
        _ => &[],
    };
    let limits = limits.iter().copied().filter(nodes::is_plain_argument);
    limits.flat_map(|limit| [(limit, -1), (limit, 1)]).collect()
}

fn integer(code: &Code, node: Node) -> Option<i64> {
    let text = code.text_of(node);
    let is_octal = text.len() > 1 && text.starts_with('0');
    if is_octal { None } else { text.parse().ok() }
}

/// An expression that is greater by `step`, which is 1 or -1.
fn shifted(code: &Code, node: Node, step: i64) -> String {
    if let Some(value) = integer(code, node) {
        return value.saturating_add(step).to_string();
    }

    let (sign, opposite) = if step > 0 { ("+", "-") } else { ("-", "+") };
    let Some([left, operator, right]) = nodes::binary(node) else {
        return format!("{} {sign} 1", nodes::operand(code, node));
    };
    match code.text_of(operator) {
        operator if operator == opposite && code.text_of(right) == "1" => code.text_of(left).into(),
        "+" | "-" | "*" | "/" | "//" => format!("{} {sign} 1", code.text_of(node)),
        _ => format!("({}) {sign} 1", code.text_of(node)),
    }
}
