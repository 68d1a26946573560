/** Finds rules by the words in them, in any letter case or character width. */

export interface RuleSearch {
  /** Whether anything has been typed. */
  isOn: boolean;
  /** Whether each word is in one of these texts. */
  matches: (...texts: (string | null)[]) => boolean;
}

export function searchFor(typed: string): RuleSearch {
  const words = folded(typed).split(/\s+/).filter(Boolean);
  return {
    isOn: words.length > 0,
    matches: (...texts) => words.every((word) => folded(texts.join(" ")).includes(word)),
  };
}

function folded(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}
