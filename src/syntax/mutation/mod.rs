//! Small changes to a source that imitate people's mistakes, and one source that holds many of them.

mod change;
mod combined;
mod expressions;
mod loops;
mod nodes;
mod numbers;
mod relevance;
mod statements;
mod switch;
#[cfg(test)]
mod tests;
mod types;

use std::collections::HashSet;

pub use change::Mutation;
pub use combined::{Combined, VARIABLE, combine};

use super::{Code, Family, tree};

pub fn is_supported(family: Family) -> bool {
    family.is_c_or_cpp() || matches!(family, Family::Java | Family::Python)
}

/// The mutations of a source, in the order of its text. `others` are the program's other files,
/// which may call it. `None` if it cannot be parsed.
pub fn mutations(code: &Code, others: &[Code]) -> Option<Vec<Mutation>> {
    let tree = tree::parse(code)?;
    let wide_types = types::wide_names(code, tree.root_node());
    let wide_variables = types::wide_variables(code, tree.root_node(), &wide_types);

    let mut found = Vec::new();
    for node in relevance::relevant_nodes(code, tree.root_node(), others) {
        let changes = [
            expressions::changes(code, node),
            statements::changes(code, node),
            numbers::changes(code, node),
            types::changes(code, node, &wide_types),
            Vec::from_iter(types::cut_value(code, node, &wide_variables)),
            Vec::from_iter(types::cut_product(code, node, &wide_variables)),
            Vec::from_iter(loops::changes(code, node)),
        ];
        for change in changes.into_iter().flatten() {
            if let Some(switch) = switch::switch_for(code, &change) {
                found.push(Mutation {
                    mistake: change.mistake,
                    span: change.node.byte_range(),
                    text: change.text,
                    switch,
                });
            }
        }
    }

    // Two rules may produce the same change.
    let mut seen = HashSet::new();
    found.retain(|mutation| {
        let shown = mutation.shown(code, "");
        shown.changed != shown.original && seen.insert((shown.line, shown.changed))
    });
    Some(found)
}
