//! Rust.

use super::{Code, Family};

/// The source with `assert!` and its variants in place of `debug_assert!`.
pub fn with_plain_asserts(source: &[u8]) -> Vec<u8> {
    const MACROS: [&str; 3] = ["debug_assert", "debug_assert_eq", "debug_assert_ne"];

    let code = Code::new(source, Family::Rust);
    let tokens: Vec<_> = code.tokens().collect();
    let calls = tokens
        .windows(2)
        .filter(|pair| MACROS.contains(&pair[0].text) && pair[1].text == "!");
    code.edited(calls.map(|pair| (pair[0].span(), pair[0].text.replace("debug_", ""))))
}

/// The source without the warning that `main` is unused, which it is in a module.
pub fn with_unused_main(source: &[u8]) -> Vec<u8> {
    let code = Code::new(source, Family::Rust);
    let heads = code.lines().filter(
        |line| matches!(line[..], [first, name, ..] if first.text == "fn" && name.text == "main"),
    );
    code.edited(heads.map(|line| (line[0].span(), "#[allow(dead_code)] fn".into())))
}

/// Whether the source has a path that starts at its crate's root.
pub fn names_crate_root(source: &[u8]) -> bool {
    Code::new(source, Family::Rust).has_words(&["crate", ":", ":"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_assertions_are_renamed() {
        let others = r#"my_debug_assert!(a); cfg!(debug_assertions); "debug_assert!""#;
        let source = format!("debug_assert!(a); debug_assert_eq! (a, b); {others}");
        assert_eq!(
            with_plain_asserts(source.as_bytes()),
            format!("assert!(a); assert_eq! (a, b); {others}").as_bytes()
        );
    }
}
