//! The code that a program can reach, found from its tokens alone.
//!
//! A definition is reached once reached code mentions its name. That errs towards keeping code, and
//! works for a text that does not compile.

use std::collections::{HashMap, HashSet};

use super::Family;
use super::definition_spans::{Entry, Text, definitions_in};
use super::tokens::{Kind, Token};

/// The tokens that are directly in one function, class, macro or file.
pub struct Piece<'a> {
    pub file: usize,
    pub tokens: Vec<Token<'a>>,
}

pub struct Reached<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// The names of all functions, classes and macros, reached or not.
    pub defined: HashSet<&'a str>,
    pub unreached: Vec<&'a str>,
}

struct Node<'a> {
    name: &'a str,
    entry: Entry,
    parent: Option<usize>,
    children: Vec<usize>,
    piece: Piece<'a>,
}

/// `is_called` says which names other code may call. Without an entry point, it may call any.
pub fn reached<'a>(files: &[Text<'a>], is_called: &dyn Fn(&str) -> bool) -> Reached<'a> {
    let mut nodes = Vec::new();
    for (index, file) in files.iter().enumerate() {
        add_nodes(&mut nodes, index, file);
    }
    let defined: HashSet<_> = nodes.iter().map(|node| node.name).collect();

    let has_main = keep_entry_points(&mut nodes);
    let is_script = nodes.iter().any(|node| {
        let family = files[node.piece.file].family;
        let mut tokens = node.piece.tokens.iter();
        node.parent.is_none()
            && matches!(family, Family::Python | Family::JavaScript)
            && tokens.any(|token| defined.contains(token.text) || token.text == "input")
    });

    let is_library = !has_main && !is_script;
    let is_live = spread(&nodes, &|name| is_library || is_called(name));

    let mut pieces = Vec::new();
    let mut unreached = Vec::new();
    for (node, is_live) in nodes.into_iter().zip(is_live) {
        if is_live {
            pieces.push(node.piece);
        } else if node.entry == Entry::ByName {
            unreached.push(node.name);
        }
    }
    Reached {
        pieces,
        defined,
        unreached,
    }
}

/// Adds a node for the file and one for each definition, and gives each token to the innermost.
fn add_nodes<'a>(nodes: &mut Vec<Node<'a>>, index: usize, file: &Text<'a>) {
    let mut definitions = definitions_in(file).into_iter().peekable();

    let node = |name, entry, parent| Node {
        name,
        entry,
        parent,
        children: Vec::new(),
        piece: Piece {
            file: index,
            tokens: Vec::new(),
        },
    };
    let top = nodes.len();
    nodes.push(node("", Entry::Always, None));

    let mut open: Vec<(usize, usize)> = Vec::new();
    for (position, token) in file.tokens.iter().enumerate() {
        while open.pop_if(|(_, end)| *end <= position).is_some() {}
        let mut inner = open.last().map_or(top, |(node, _)| *node);

        while let Some(next) = definitions.next_if(|next| next.tokens.start == position) {
            let child = nodes.len();
            nodes.push(node(next.name, next.entry, Some(inner)));
            nodes[inner].children.push(child);
            open.push((child, next.tokens.end));
            inner = child;
        }
        nodes[inner].piece.tokens.push(*token);
    }
}

/// Makes each `main` and the classes around it reached. Gives whether there is one.
fn keep_entry_points(nodes: &mut [Node]) -> bool {
    let mut has_main = false;
    // A node comes after its parent.
    let mut holds_main = vec![false; nodes.len()];
    for (index, node) in nodes.iter_mut().enumerate().rev() {
        if holds_main[index] || node.name.eq_ignore_ascii_case("main") {
            has_main = true;
            node.entry = Entry::Always;
            if let Some(parent) = node.parent {
                holds_main[parent] = true;
            }
        }
    }
    has_main
}

/// Whether each node is reached.
fn spread(nodes: &[Node], is_called: &dyn Fn(&str) -> bool) -> Vec<bool> {
    let mut is_live = vec![false; nodes.len()];
    let mut mentioned = HashSet::new();
    let mut waiting = HashMap::<_, Vec<_>>::new();
    let mut queue: Vec<_> = (0..nodes.len())
        .filter(|&index| nodes[index].parent.is_none())
        .collect();

    while let Some(index) = queue.pop() {
        is_live[index] = true;
        for token in &nodes[index].piece.tokens {
            if token.kind == Kind::Name && mentioned.insert(token.text) {
                queue.extend(waiting.remove(token.text).unwrap_or_default());
            }
        }

        for &child in &nodes[index].children {
            let Node { name, entry, .. } = nodes[child];
            match entry {
                Entry::Never => {}
                Entry::ByName if !mentioned.contains(name) && !is_called(name) => {
                    waiting.entry(name).or_default().push(child);
                }
                _ => queue.push(child),
            }
        }
    }
    is_live
}
