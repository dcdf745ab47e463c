// A filter finds a name as people type it: in any case, and without accents.

const PLAIN_SPELLINGS = new Map({{ crate::model::PLAIN_SPELLINGS|json|safe }});

function inPlainLetters(text) {
  const withoutAccents = text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  return withoutAccents.replace(/[^\0-~]/g, (letter) => PLAIN_SPELLINGS.get(letter) ?? letter);
}
