/**
 * Matches a query against the terms from `workspace/search.py`. It must agree with `search` there.
 *
 * @typedef {object} SearchTerms
 * @property {string[]} names a match in these ranks first
 * @property {string[]} terms its kind first, and then everything else that it is, has and does
 * @property {string} text the fronts of its cards, or else its summary
 */

const PHRASES = /(?<=^|\s)(-?)(?:["“”„]([^"“”„]*)["“”„]?|([^\s"“”„]+))|([^\s"“”„]+)/gu;
// Japanese and Chinese have no spaces, so each of their characters is a word.
const WORDS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{N}+|\p{L}+/gu;
// In a pattern: a final s after two letters or more.
const PLURAL = /(?<=\p{L} \?\p{L}) \?s$/u;

/** The words of a text, without case, accents or punctuation. @param {string} text @returns {string[]} */
export function wordsOf(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.replaceAll("ß", "ss").match(WORDS) ?? [];
}

/**
 * A pattern that starts where a word does, and stays inside one term. Spaces do not count, so
 * `pzkpfw` finds "Pz.Kpfw.", but two numbers are never joined. A plural also finds its singular.
 * @param {string} phrase @param {boolean} isQuoted
 */
function patternOf(phrase, isQuoted) {
  const words = wordsOf(phrase).map((word) => (/\p{N}/u.test(word) ? word : [...word].join(" ?")));
  const typed = words.join(" ?");
  const ending = isQuoted ? `${typed}(?: |$)` : typed.replace(PLURAL, "(?: ?s| |$$)");
  return new RegExp(`(?:^| )${ending}`, "mu");
}

/** @template {SearchTerms} T */
export class Search {
  #rows;

  /** @param {T[]} entries @param {[british: string, american: string][]} spellings */
  constructor(entries, spellings) {
    /** A line for each term, in every spelling. @param {string[]} terms */
    function linesOf(terms) {
      const text = terms.map((term) => wordsOf(term).join(" ")).join("\n");
      const british = spellings.reduce((all, [one, other]) => all.replaceAll(other, one), text);
      const american = spellings.reduce((all, [one, other]) => all.replaceAll(one, other), text);
      return [...new Set([text, british, american])].join("\n");
    }
    this.#rows = entries.map((entry) => ({
      entry,
      kind: wordsOf(entry.terms[0] ?? "").join(" "),
      names: linesOf(entry.names),
      terms: linesOf([...entry.names, ...entry.terms]),
      text: linesOf([entry.text]),
    }));
  }

  /**
   * The entries that match, each with the number of the query's phrases that its names have.
   * @param {string} query @returns {Map<T, number>}
   */
  find(query) {
    const tests = this.#phrases(query).map(({ text, isQuoted, isExcluded }) => {
      // A kind's exact name means that kind, and not every record that mentions the word.
      const kind = wordsOf(text).join(" ");
      if (!isQuoted && this.#rows.some((row) => row.kind === kind)) {
        return /** @type {const} */ ({ pattern: RegExp(`^${kind}$`), field: "kind", isExcluded });
      }
      const pattern = patternOf(text, isQuoted);
      // Every card prints "Heavy", so a card's other words count only where no term matches.
      const field = this.#matchesATerm(pattern) ? "terms" : "text";
      return /** @type {const} */ ({ pattern, field, isExcluded });
    });
    const ranking = tests.filter(({ field }) => field !== "kind");
    const found = this.#rows.filter((row) =>
      tests.every(({ pattern, field, isExcluded }) => pattern.test(row[field]) !== isExcluded),
    );
    return new Map(
      found.map((row) => [row.entry, ranking.filter((one) => one.pattern.test(row.names)).length]),
    );
  }

  /** @param {RegExp} pattern */
  #matchesATerm(pattern) {
    return this.#rows.some((row) => pattern.test(row.terms));
  }

  /** Plain words make one phrase for as long as some term has them together. @param {string} query */
  #phrases(query) {
    /** @type {{text: string, isQuoted: boolean, isExcluded: boolean}[]} */
    const phrases = [];
    // The parts of a full id, such as `kind:id`, are separate terms.
    const separated = query.replace(/:(?=\S)/g, " ");
    for (const [, minus, quoted, word, stray] of separated.matchAll(PHRASES)) {
      const [text, last] = [quoted ?? word ?? stray, phrases.at(-1)];
      const phrase = { text, isQuoted: quoted !== undefined, isExcluded: Boolean(minus) };
      if (!wordsOf(text).length) continue;
      const arePlain = [last, phrase].every((one) => one && !one.isQuoted && !one.isExcluded);
      const joined = `${last?.text} ${text}`;
      if (last && arePlain && this.#matchesATerm(patternOf(joined, false))) last.text = joined;
      else phrases.push(phrase);
    }
    return phrases;
  }
}
