//! Types that are too narrow.

use std::collections::HashSet;

use tree_sitter::Node;

use super::change::Change;
use super::nodes;
use crate::model::Mistake;
use crate::syntax::{Code, Family, tree};

const WIDE_INTEGERS: &[&str] = &[
    "long",
    "long int",
    "long long",
    "long long int",
    "unsigned long long",
    "int64_t",
    "uint64_t",
];

/// The spellings of a 64-bit integer, with the source's own.
pub fn wide_names<'c>(code: &'c Code, root: Node) -> HashSet<&'c str> {
    let alias = |node: Node| {
        let [name, meaning] = match node.kind() {
            "type_definition" => ["declarator", "type"],
            "alias_declaration" => ["name", "type"],
            "preproc_def" => ["name", "value"],
            _ => return None,
        };
        let meaning = code.text_of(node.child_by_field_name(meaning)?).trim();
        let name = code.text_of(node.child_by_field_name(name)?);
        WIDE_INTEGERS.contains(&meaning).then_some(name)
    };
    let own = tree::children(root).into_iter().filter_map(alias);
    own.chain(WIDE_INTEGERS.iter().copied()).collect()
}

/// The variables, arrays and parameters that are declared with one of the `wide` types.
pub fn wide_variables<'c>(code: &'c Code, root: Node, wide: &HashSet<&str>) -> HashSet<&'c str> {
    let mut names = HashSet::new();
    for node in tree::descendants(root, |_| true) {
        let declared = node.child_by_field_name("type");
        if !declared.is_some_and(|it| wide.contains(code.text_of(it))) {
            continue;
        }
        for field in ["declarator", "name"] {
            let mut cursor = node.walk();
            let parts = node.children_by_field_name(field, &mut cursor);
            names.extend(parts.filter_map(|part| nodes::words(code, part).next()));
        }
    }
    names
}

/// A calculation whose result passes through an `int` on its way into a wide variable. Unlike a
/// narrower declaration, this needs no build of its own.
pub fn cut_value<'t>(
    code: &Code,
    node: Node<'t>,
    wide_variables: &HashSet<&str>,
) -> Option<Change<'t>> {
    let is_arithmetic = |operator| matches!(operator, "+" | "-" | "*" | "<<");
    let target = node.named_child(0)?;

    let change = if let Some(value) = nodes::assigned(code, node) {
        let [_, operator, _] = nodes::binary(value)?;
        let is_constant = code.text_of(node.parent()?).starts_with("const");
        if is_constant || !is_arithmetic(code.text_of(operator)) {
            return None;
        }
        let text = format!("(int) ({})", code.text_of(value));
        Change::new(Mistake::NarrowerType, value, text)
    } else if node.kind() == "assignment_expression" {
        let operator = code.text_of(node.child_by_field_name("operator")?);
        let operator = operator.trim_end_matches('=');
        let name = code.text_of(target);
        let has_effect = ["++", "--", "("].iter().any(|part| name.contains(part));
        if has_effect || !is_arithmetic(operator) {
            return None;
        }
        let value = nodes::operand(code, node.child_by_field_name("right")?);
        let text = format!("{name} = (int) ({name} {operator} {value})");
        Change::new(Mistake::NarrowerType, node, text)
    } else {
        return None;
    };

    let name = nodes::words(code, target).next()?;
    wide_variables.contains(name).then_some(change)
}

/// A product that overflows an `int` within a larger expression. It keeps its wide type.
pub fn cut_product<'t>(
    code: &Code,
    node: Node<'t>,
    wide_variables: &HashSet<&str>,
) -> Option<Change<'t>> {
    let [_, operator, _] = nodes::binary(node)?;
    let is_wide = nodes::words(code, node).any(|word| wide_variables.contains(word));
    let is_whole_value = nodes::assigned(code, node.parent()?).is_some();
    if code.text_of(operator) != "*" || !is_wide || is_whole_value {
        return None;
    }

    let wide = match code.family {
        Family::Java => "long",
        _ => "long long",
    };
    let text = format!("({wide}) (int) ({})", code.text_of(node));
    Some(Change::new(Mistake::NarrowerType, node, text))
}

pub fn changes<'t>(code: &Code, node: Node<'t>, wide: &HashSet<&str>) -> Vec<Change<'t>> {
    let change = |text| Change::new(Mistake::NarrowerType, node, text);
    narrowed(code, node, wide).map(change).into_iter().collect()
}

fn narrowed<'c>(code: &'c Code, node: Node, wide: &HashSet<&str>) -> Option<&'c str> {
    let narrower = |name: &str| match name.trim() {
        "double" => Some("float"),
        "long double" => Some("double"),
        "__int128" | "__int128_t" => Some("long long"),
        name => wide.contains(name).then_some("int"),
    };

    let text = code.text_of(node);
    match node.kind() {
        "cast_expression" => {
            narrower(code.text_of(node.child_by_field_name("type")?))?;
            // `min` and `max` take two arguments of one type.
            if code.family == Family::Cpp && node.parent()?.kind() == "argument_list" {
                return None;
            }
            Some(code.text_of(node.child_by_field_name("value")?))
        }
        "preproc_arg" => narrower(text),
        "sized_type_specifier"
        | "primitive_type"
        | "type_identifier"
        | "integral_type"
        | "floating_point_type" => {
            let parent = node.parent()?;
            let is_cast = nodes::ancestors(node)
                .take(2)
                .any(|outer| outer.kind() == "cast_expression");
            // A constant's value either fits or makes nonsense.
            let is_constant =
                parent.kind() == "declaration" && code.text_of(parent).starts_with("const");
            if is_cast || is_constant || !nodes::is_field(parent, "type", node) {
                return None;
            }
            narrower(text)
        }
        // The suffix of `1LL * a * b` or `1L << k`.
        _ if nodes::is_number(node) => {
            let [_, operator, _] = nodes::binary(node.parent()?)?;
            let digits = text.trim_end_matches(['l', 'L']);
            let widens = digits != text && matches!(code.text_of(operator), "*" | "<<" | "+");
            (widens && digits.parse::<i32>().is_ok()).then_some(digits)
        }
        _ => None,
    }
}
