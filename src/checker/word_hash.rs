//! Hashes of texts that depend on their words, and not on the space between those.

/// Long enough that no two outputs of a class share one.
const SHORT_LENGTH: usize = 16;

pub fn hash(words: impl IntoIterator<Item = impl AsRef<[u8]>>) -> blake3::Hash {
    let mut text = Vec::new();
    for word in words {
        text.extend_from_slice(word.as_ref());
        text.push(b' ');
    }
    blake3::hash(&text)
}

/// The hash as a report holds it.
pub fn short_hash(words: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    hash(words).to_hex()[..SHORT_LENGTH].into()
}
