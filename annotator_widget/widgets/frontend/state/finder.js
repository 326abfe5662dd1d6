/** @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** "Side_effect" and "SideEffect" both have two. @param {string} name */
const wordsOf = (name) =>
  folded(name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")).match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * The choices that match what is typed, best first: the name itself, then by its start, the starts
 * of its words, its initials, and any part. Case and accents do not matter.
 * @template {{name: string}} Choice
 * @param {Choice[]} choices
 * @param {string} typed
 */
export function matching(choices, typed) {
  const [query, parts] = [folded(typed), wordsOf(typed)];
  /** @param {Choice} choice */
  const rank = ({ name }) => {
    const [plain, words] = [folded(name), wordsOf(name)];
    return [
      name === typed,
      plain === query,
      plain.startsWith(query),
      parts.length > 0 && parts.every((part) => words.some((word) => word.startsWith(part))),
      words
        .map(([initial]) => initial)
        .join("")
        .startsWith(query),
      plain.includes(query),
    ].indexOf(true);
  };
  return choices
    .map((choice) => ({ choice, rank: rank(choice) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ choice }) => choice);
}

/** A slip of the Shift key must not make a second label. @param {string[]} names @param {string} typed */
export const isNewName = (names, typed) =>
  typed !== "" && !names.some((name) => name.toLowerCase() === typed.toLowerCase());
