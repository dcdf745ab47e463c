//! Finds the part of a source of which a running program can choose a changed copy.
//!
//! The part is a whole statement, condition or value, so that the copy has the very types and
//! precedence that the changed line would have by itself.

use tree_sitter::Node;

use super::change::{Change, Part, Switch};
use super::nodes;
use crate::model::Mistake;
use crate::syntax::{Code, Family, tree};

/// The longest part that is copied for each of its mutations.
const MAX_COPIED_BYTES: usize = 2000;

/// `None` if the change is not worth a build, or is in text that was not understood.
pub fn switch_for(code: &Code, change: &Change) -> Option<Switch> {
    if change.node.has_error() {
        return None;
    }
    if code.family == Family::Python {
        return Some(Switch::OnLoading);
    }

    let is_type = change.mistake == Mistake::NarrowerType
        && !change.node.kind().ends_with("_expression")
        && !nodes::is_number(change.node);
    if is_type || is_for_the_compiler(code, change) {
        let is_worth_a_build = matches!(
            change.mistake,
            Mistake::NarrowerType
                | Mistake::SmallerArray
                | Mistake::SmallInfinity
                | Mistake::InitialValue
                | Mistake::OffByOne
        );
        return is_worth_a_build.then_some(Switch::Impossible);
    }

    let (part, node) = part_around(code, change.node)?;
    let can_copy = !node.has_error() && node.byte_range().len() <= MAX_COPIED_BYTES;
    can_copy.then(|| Switch::Copies(part, node.byte_range()))
}

/// Whether the change is in a constant expression, or decides the type of a variable.
fn is_for_the_compiler(code: &Code, change: &Change) -> bool {
    let mut is_in_block = false;
    for outer in nodes::ancestors(change.node) {
        let has = |word| {
            let mut parts = tree::children(outer).into_iter();
            parts.any(|part| code.text_of(part) == word)
        };
        let is_fixed = match outer.kind() {
            "compound_statement" | "block" => {
                is_in_block = true;
                false
            }
            "function_definition" => has("constexpr") || has("consteval"),
            _ if is_in_block => false,
            "preproc_def" | "array_declarator" | "template_argument_list" => true,
            "if_statement" => has("constexpr"),
            "declaration" | "local_variable_declaration" => {
                let is_local = nodes::ancestors(outer).any(|it| it.kind() == "compound_statement");
                let is_global = code.family.is_c_or_cpp() && !is_local;
                let is_deduced = has("auto") || has("var");
                is_global
                    || has("constexpr")
                    || has("static")
                    || (has("const") && is_literal(outer))
                    || (is_deduced && may_change_type(change.mistake))
            }
            _ => false,
        };
        if is_fixed {
            return true;
        }
    }
    false
}

fn may_change_type(mistake: Mistake) -> bool {
    matches!(
        mistake,
        Mistake::NarrowerType
            | Mistake::SmallInfinity
            | Mistake::InitialValue
            | Mistake::MissingModulo
            | Mistake::DroppedCall
    )
}

/// Whether a declaration's value names no variable.
fn is_literal(declaration: Node) -> bool {
    let parts = tree::descendants(declaration, |_| true);
    parts.iter().filter(|it| it.kind() == "identifier").count() == 1
}

fn part_around<'t>(code: &Code, start: Node<'t>) -> Option<(Part, Node<'t>)> {
    let mut node = start;
    loop {
        let parent = node.parent()?;
        match node.kind() {
            // The arm of a Java `switch` may stand for its value.
            "expression_statement" if parent.kind() == "switch_rule" => {}
            // A loop whose keyword changes is copied as a whole.
            "while" => return Some((Part::Statement, parent)),
            "expression_statement"
            | "return_statement"
            | "break_statement"
            | "continue_statement" => return Some((Part::Statement, node)),
            "compound_statement" | "block" | "initializer_list" | "array_initializer"
                if !is_within_expression(node) =>
            {
                return None;
            }
            "ERROR" | "case_statement" | "switch_label" => return None,
            _ => {}
        }

        let mut statements = nodes::ancestors(node).take(2);
        if statements.any(|outer| nodes::condition(outer) == Some(node)) {
            return Some((Part::Condition, node));
        }
        if is_value(code, node, parent) {
            return Some((Part::Value, node));
        }
        node = parent;
    }
}

fn is_within_expression(list: Node) -> bool {
    list.kind() == "initializer_list"
        && list
            .parent()
            .is_some_and(|it| it.kind() != "init_declarator")
}

/// Whether it is a value outside any statement that could be copied.
fn is_value(code: &Code, node: Node, parent: Node) -> bool {
    let Some(outer) = parent.parent() else {
        return false;
    };
    match parent.kind() {
        "init_declarator" | "variable_declarator" => {
            nodes::is_field(parent, "value", node) && node.kind() != "argument_list"
        }
        "assignment_expression" => {
            outer.kind() == "for_statement" && nodes::is_field(parent, "right", node)
        }
        "argument_list" => {
            let name = nodes::call(outer).map(|call| code.text_of(call.name));
            outer.kind() == "init_declarator"
                || name.is_some_and(|name| nodes::is_loop_macro(code, name))
        }
        _ => false,
    }
}
