//! YAML as a tree of JSON values that keeps what JSON would lose: how numbers are written, and each
//! key's line.

use std::collections::HashMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, Spanned};

/// The line of the first key of each name, and of each dotted path.
pub type Lines = HashMap<String, usize>;

enum Node {
    Scalar(Value),
    Integer(String),
    Float(f64),
    List(Vec<Spanned<Node>>),
    Map(Vec<(Spanned<Node>, Spanned<Node>)>),
}

pub fn parse(
    text: &str,
    duplicate_keys: DuplicateKeyPolicy,
) -> Result<(Value, Lines), serde_saphyr::Error> {
    // Otherwise an argument such as `no` or `y` would turn into `false` or `true`.
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        duplicate_keys: duplicate_keys,
    };
    let root: Option<Spanned<Node>> = serde_saphyr::from_str_with_options(text, options)?;
    let mut lines = Lines::new();
    let value = root.map_or(Value::Null, |root| to_value(root, "", text, &mut lines));
    Ok((value, lines))
}

/// What is wrong, in words for the file's author.
pub fn message(error: &serde_saphyr::Error) -> String {
    error.render_with_formatter(&serde_saphyr::UserMessageFormatter)
}

/// Numbers become text, so that a constant or an argument of any size or precision reaches a
/// program unchanged.
fn to_value(node: Spanned<Node>, prefix: &str, text: &str, lines: &mut Lines) -> Value {
    let span = node.defined.span();
    let range = span
        .byte_offset()
        .zip(span.byte_len())
        .map(|(start, length)| start as usize..(start + length) as usize);
    let written = range
        .and_then(|range| text.get(range))
        .unwrap_or_default()
        .replace('_', "");
    let is_decimal = written.parse::<f64>().is_ok();

    match node.value {
        Node::Integer(_) | Node::Float(_) if is_decimal => written.into(),
        Node::Integer(digits) => digits.into(),
        Node::Float(number) => number.to_string().into(),
        Node::Scalar(value) => value,
        Node::List(items) => items
            .into_iter()
            .map(|item| to_value(item, prefix, text, lines))
            .collect(),
        Node::Map(entries) => {
            let mut map = serde_json::Map::new();
            for (key, value) in entries {
                let line = key.referenced.line() as usize;
                let key = key_text(key, text);
                lines.entry(format!("{prefix}{key}")).or_insert(line);
                lines.entry(key.clone()).or_insert(line);
                let value = to_value(value, &format!("{key}."), text, lines);
                map.insert(key, value);
            }
            map.into()
        }
    }
}

/// A key such as `1_2` is a name, whatever it looks like.
fn key_text(key: Spanned<Node>, text: &str) -> String {
    let span = key.defined.span();
    match (key.value, span.byte_offset().zip(span.byte_len())) {
        (Node::Scalar(Value::String(name)), _) => name,
        (Node::Scalar(Value::Null), _) | (_, None) => String::new(),
        (_, Some((start, length))) => text
            .get(start as usize..(start + length) as usize)
            .unwrap_or_default()
            .into(),
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a YAML value")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Value::Null))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node, E> {
        Ok(Node::Scalar(value.into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Node, E> {
        Ok(Node::Scalar(value.into()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node, E> {
        Ok(Node::Integer(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node, E> {
        Ok(Node::Integer(value.to_string()))
    }

    fn visit_i128<E>(self, value: i128) -> Result<Node, E> {
        Ok(Node::Integer(value.to_string()))
    }

    fn visit_u128<E>(self, value: u128) -> Result<Node, E> {
        Ok(Node::Integer(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node, E> {
        Ok(Node::Float(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| access.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| access.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Node::Map)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn numbers_keep_their_digits_and_keys_their_lines() {
        let text = "é: [100000000000000000000, 1.50, 1e-6, 007, 1_000, 0x10, no, true, ~]\n\
                    b:\n  1_2: &x 2.0\n  c: *x\n  : d";
        let (root, lines) = super::parse(text, super::DuplicateKeyPolicy::Error).unwrap();

        let list = json!([
            "100000000000000000000",
            "1.50",
            "1e-6",
            "007",
            "1000",
            "16",
            "no",
            true,
            null
        ]);
        assert_eq!(
            root,
            json!({"é": list, "b": {"1_2": "2.0", "c": "2.0", "": "d"}})
        );
        assert_eq!([lines["b"], lines["b.c"], lines["c"]], [2, 4, 4]);
    }
}
