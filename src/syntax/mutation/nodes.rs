//! Questions about nodes that have the same answer in all four grammars.

use tree_sitter::Node;

use crate::syntax::{Code, tree};

pub fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

pub fn named_children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

pub fn is_field(parent: Node, field: &str, child: Node) -> bool {
    parent.child_by_field_name(field) == Some(child)
}

/// Whether it is an item of an array or a map.
pub fn is_item(node: Node) -> bool {
    matches!(
        node.kind(),
        "subscript_expression" | "subscript" | "array_access"
    )
}

pub fn is_block(node: Node) -> bool {
    matches!(node.kind(), "compound_statement" | "block")
}

/// Whether an expression is what a loop tests, or a part of that.
pub fn is_in_loop_condition(node: Node) -> bool {
    let statement = ancestors(node).find(|outer| condition(*outer).is_some());
    statement.is_some_and(|statement| {
        let is_loop = !matches!(statement.kind(), "if_statement" | "elif_clause");
        let tested = condition(statement).map(|it| it.byte_range());
        is_loop && tested.is_some_and(|tested| tested.contains(&node.start_byte()))
    })
}

/// The names and keywords in a node.
pub fn words<'c>(code: &'c Code, node: Node) -> impl Iterator<Item = &'c str> {
    words_in(code.text_of(node))
}

pub fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// The left operand, the operator and the right operand.
pub fn binary(node: Node) -> Option<[Node; 3]> {
    let kinds = [
        "binary_expression",
        "binary_operator",
        "boolean_operator",
        "comparison_operator",
    ];
    if !kinds.contains(&node.kind()) {
        return None;
    }
    tree::children(node).try_into().ok()
}

pub fn is_number(node: Node) -> bool {
    matches!(
        node.kind(),
        "number_literal"
            | "integer"
            | "float"
            | "decimal_integer_literal"
            | "hex_integer_literal"
            | "decimal_floating_point_literal"
    )
}

pub struct Call<'t> {
    /// The last part of the function's name.
    pub name: Node<'t>,
    pub arguments: Vec<Node<'t>>,
}

pub fn call(node: Node) -> Option<Call> {
    let mut name = match node.kind() {
        "call_expression" | "call" => node.child_by_field_name("function")?,
        "method_invocation" => node.child_by_field_name("name")?,
        _ => return None,
    };
    let inner = ["name", "field", "attribute"];
    while let Some(part) = inner.iter().find_map(|it| name.child_by_field_name(it)) {
        name = part;
    }

    let list = node.child_by_field_name("arguments")?;
    let arguments = match list.kind() {
        "argument_list" => named_children(list),
        _ => vec![list],
    };
    Some(Call { name, arguments })
}

/// Whether an argument has a meaning outside its call, which Python's `*list` and `key=f` have not.
pub fn is_plain_argument(argument: &Node) -> bool {
    !matches!(
        argument.kind(),
        "list_splat" | "dictionary_splat" | "keyword_argument"
    )
}

/// The expression that a branch or loop tests, without the brackets that the statement demands.
pub fn condition(statement: Node) -> Option<Node> {
    let kinds = [
        "if_statement",
        "elif_clause",
        "while_statement",
        "do_statement",
        "for_statement",
    ];
    if !kinds.contains(&statement.kind()) {
        return None;
    }

    let clause = statement.child_by_field_name("condition")?;
    let tested = match clause.kind() {
        "condition_clause" => clause.child_by_field_name("value")?,
        "parenthesized_expression" => clause.named_child(0)?,
        _ => clause,
    };
    (tested.kind() != "declaration").then_some(tested)
}

/// The value that a declaration or a plain assignment gives.
pub fn assigned<'t>(code: &Code, node: Node<'t>) -> Option<Node<'t>> {
    match node.kind() {
        "init_declarator" | "variable_declarator" => node.child_by_field_name("value"),
        "assignment" => node.child_by_field_name("right"),
        "assignment_expression" if code.text_of(node.child_by_field_name("operator")?) == "=" => {
            node.child_by_field_name("right")
        }
        _ => None,
    }
}

/// A node's text, in brackets if an operator beside it or the end of a line could otherwise tear it
/// apart.
pub fn operand(code: &Code, node: Node) -> String {
    let is_loose = binary(node).is_some()
        || node.start_position().row != node.end_position().row
        || matches!(
            node.kind(),
            "conditional_expression"
                | "ternary_expression"
                | "assignment_expression"
                | "named_expression"
                | "not_operator"
        );
    if is_loose {
        format!("({})", code.text_of(node))
    } else {
        code.text_of(node).into()
    }
}

/// Whether a name is that of a macro such as `rep(i, n)`, which stands for the head of a loop.
pub fn is_loop_macro(code: &Code, name: &str) -> bool {
    let start = format!("#define {name}(");
    let definition = code.text().split_once(&start);
    let line = definition.and_then(|(_, rest)| rest.lines().next());
    line.is_some_and(|line| line.contains("for(") || line.contains("for ("))
}
