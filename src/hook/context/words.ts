/** Whether the text holds this word or phrase whole, in any case: `CI` is not in "specific". */
export function hasWord(text: string, word: string, within = text.length): boolean {
  const tidy = (raw: string): string => raw.toLowerCase().replace(/\s/g, " ");
  const wanted = tidy(word.trim());
  // One character past the window tells whether a word really ends there.
  const searched = tidy(text.slice(0, within + 1));
  const joins = (edge = "", beside = ""): boolean => isWordCharacter(edge) && isWordCharacter(beside);
  for (let at = searched.indexOf(wanted); at >= 0 && wanted !== ""; at = searched.indexOf(wanted, at + 1)) {
    const end = at + wanted.length;
    if (end <= within && !joins(wanted[0], searched[at - 1]) && !joins(wanted.at(-1), searched[end])) return true;
  }
  return false;
}

/** Digits and cased letters. Scripts that have no case mostly have no spaces between words either. */
function isWordCharacter(character: string): boolean {
  return /\d/.test(character) || character !== character.toUpperCase();
}
