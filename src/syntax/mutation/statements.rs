//! Branches and statements that are forgotten.

use tree_sitter::Node;

use super::change::Change;
use super::nodes;
use crate::model::Mistake;
use crate::syntax::{Code, Family};

/// Any test notices when a statement with one of these words is gone.
const INPUT_AND_OUTPUT: &[&str] = &[
    "cin", "cout", "scanf", "printf", "puts", "putchar", "getchar", "getline", "fgets", "input",
    "stdin", "stdout", "print", "println", "readline", "readLine", "nextInt", "nextLong", "flush",
    "close",
];

pub fn changes<'t>(code: &Code, node: Node<'t>) -> Vec<Change<'t>> {
    let nothing = match code.family {
        Family::Python => "pass",
        _ => ";",
    };

    match node.kind() {
        "if_statement" | "elif_clause" => {
            let Some(condition) = nodes::condition(node) else {
                return Vec::new();
            };
            if code.text_of(condition).contains("__name__") {
                return Vec::new();
            }
            let never = Change::new(Mistake::DroppedBranch, condition, truth(code, false));
            let always = Change::new(Mistake::DroppedCondition, condition, truth(code, true));
            vec![never, always]
        }
        "conditional_expression" | "ternary_expression" => {
            let condition = match code.family {
                Family::Python => node.named_child(1),
                _ => node.child_by_field_name("condition"),
            };
            let fixed = |value| {
                let text = truth(code, value);
                Some(Change::new(Mistake::DroppedBranch, condition?, text))
            };
            [false, true].into_iter().filter_map(fixed).collect()
        }
        "break_statement" | "continue_statement" => {
            vec![Change::new(Mistake::DroppedStatement, node, nothing)]
        }
        "expression_statement" => {
            let changes = [dropped(code, node, nothing), overwritten(code, node)];
            changes.into_iter().flatten().collect()
        }
        _ => Vec::new(),
    }
}

fn truth(code: &Code, value: bool) -> &'static str {
    let [no, yes] = match code.family {
        Family::C => ["0", "1"],
        Family::Python => ["False", "True"],
        _ => ["false", "true"],
    };
    if value { yes } else { no }
}

fn dropped<'t>(code: &Code, statement: Node<'t>, nothing: &str) -> Option<Change<'t>> {
    let expression = statement.named_child(0)?;
    if expression.kind() == "string"
        || nodes::words(code, statement).any(|word| INPUT_AND_OUTPUT.contains(&word))
        || is_first_binding(code, expression)
    {
        return None;
    }

    let operator = expression.child_by_field_name("operator");
    if operator.is_none_or(|operator| code.text_of(operator) != "%=") {
        return Some(Change::new(Mistake::DroppedStatement, statement, nothing));
    }

    // In `(sum += x) %= m` the addition stays.
    let target = expression.child_by_field_name("left")?;
    Some(match target.kind() {
        "parenthesized_expression" => {
            Change::new(Mistake::MissingModulo, expression, code.text_of(target))
        }
        _ => Change::new(Mistake::MissingModulo, statement, nothing),
    })
}

/// Sets a value where it should add to it, which is right until something comes twice.
fn overwritten<'t>(code: &Code, statement: Node<'t>) -> Option<Change<'t>> {
    let update = statement.named_child(0)?;
    let target = update.named_child(0)?;
    let text = match update.kind() {
        "update_expression" if code.text_of(update).contains("++") && nodes::is_item(target) => {
            format!("{} = 1", code.text_of(target))
        }
        "assignment_expression" | "augmented_assignment" => {
            let operator = code.text_of(update.child_by_field_name("operator")?);
            let value = code.text_of(update.child_by_field_name("right")?);
            if !matches!(operator, "+=" | "|=") {
                return None;
            }
            format!("{} = {value}", code.text_of(target))
        }
        _ => return None,
    };
    Some(Change::new(Mistake::Overwriting, update, text))
}

/// Whether it is the assignment that introduces a name in Python.
fn is_first_binding(code: &Code, expression: Node) -> bool {
    if expression.kind() != "assignment" {
        return false;
    }
    let before = &code.text()[..expression.start_byte()];
    let is_new = |name| !nodes::words_in(before).any(|word| word == name);
    let target = expression.child_by_field_name("left");
    target.is_some_and(|target| nodes::words(code, target).any(is_new))
}
