/** Finds entries by the terms that come with them. @import { Entry, Index } from "./catalogue.js" */

const PHRASES = /(?<=^|\s)(-?)(?:["“”„]([^"“”„]*)["“”„]?|([^\s"“”„]+))|([^\s"“”„]+)/gu;
const WORDS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{N}+|\p{L}+/gu;
// A last s after two letters or more, in a pattern.
const PLURAL = /(?<=\p{L} \?\p{L}) \?s$/u;

/** Without case, accents or punctuation. @param {string} text @returns {string[]} */
function wordsOf(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.replaceAll("ß", "ss").match(WORDS) ?? [];
}

/**
 * It starts where a word does, and stays inside one term. Spaces do not count, so that `pzkpfw`
 * finds "Pz.Kpfw.", but a number is never joined from two. A plural finds its singular too.
 * @param {string} phrase @param {boolean} isWhole
 */
function patternOf(phrase, isWhole) {
  const words = wordsOf(phrase).map((word) => (/\p{N}/u.test(word) ? word : [...word].join(" ?")));
  const typed = words.join(" ?");
  const ending = isWhole ? `${typed}(?: |$)` : typed.replace(PLURAL, "(?: ?s| |$$)");
  return new RegExp(`(?:^| )${ending}`, "mu");
}

export class Search {
  #rows;

  /** @param {Index} index */
  constructor({ entries, spellings }) {
    /** A line for each term, in every spelling. @param {string[]} terms */
    function linesOf(terms) {
      const text = terms.map((term) => wordsOf(term).join(" ")).join("\n");
      const british = spellings.reduce((all, [one, other]) => all.replaceAll(other, one), text);
      const american = spellings.reduce((all, [one, other]) => all.replaceAll(one, other), text);
      return [...new Set([text, british, american])].join("\n");
    }
    this.#rows = entries.map((entry) => ({
      entry,
      names: linesOf(entry.names),
      terms: linesOf([...entry.names, ...entry.terms]),
      text: linesOf([entry.text]),
    }));
  }

  /**
   * The entries that match, each with the number of phrases that its name has.
   * @param {string} query @returns {Map<Entry, number>}
   */
  find(query) {
    const tests = this.#phrases(query).map(({ text, isWhole, isUnwanted }) => {
      const pattern = patternOf(text, isWhole);
      // Every card prints "Heavy", so a card's other words count only where no term does.
      const field = this.#isKnown(pattern) ? "terms" : "text";
      return /** @type {const} */ ({ pattern, field, isUnwanted });
    });
    const found = this.#rows.filter((row) =>
      tests.every(({ pattern, field, isUnwanted }) => pattern.test(row[field]) !== isUnwanted),
    );
    return new Map(
      found.map((row) => [row.entry, tests.filter((one) => one.pattern.test(row.names)).length]),
    );
  }

  /** @param {RegExp} pattern */
  #isKnown(pattern) {
    return this.#rows.some((row) => pattern.test(row.terms));
  }

  /** Loose words make one phrase for as long as some term has them together. @param {string} query */
  #phrases(query) {
    /** @type {{text: string, isWhole: boolean, isUnwanted: boolean}[]} */
    const phrases = [];
    // The parts of a full id, such as `kind:id`, are terms of their own.
    const parted = query.replace(/:(?=\S)/g, " ");
    for (const [, minus, quoted, word, stray] of parted.matchAll(PHRASES)) {
      const [text, last] = [quoted ?? word ?? stray, phrases.at(-1)];
      const phrase = { text, isWhole: quoted !== undefined, isUnwanted: Boolean(minus) };
      if (!wordsOf(text).length) continue;
      const areLoose = [last, phrase].every((one) => one && !one.isWhole && !one.isUnwanted);
      const joined = `${last?.text} ${text}`;
      if (last && areLoose && this.#isKnown(patternOf(joined, false))) last.text = joined;
      else phrases.push(phrase);
    }
    return phrases;
  }
}
