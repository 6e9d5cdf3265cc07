const byId = (id) => document.getElementById(id);
const articles = () => [...byId("cards").children];
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const nationsOf = (article) => JSON.parse(article.dataset.nations);

function offer(id, values, label = (value) => value) {
  const select = byId(id);
  const chosen = select.value;
  const sorted = [...new Set(values)].filter(Boolean).sort();
  select.replaceChildren(select.options[0], ...sorted.map((value) => new Option(label(value), value)));
  select.value = sorted.includes(chosen) ? chosen : "";
}

function filter() {
  const words = fold(byId("search").value).split(/\s+/);
  const [nation, year, kind] = ["nation", "year", "kind"].map((id) => byId(id).value);
  let shown = 0;
  for (const article of articles()) {
    article.words ??= fold(`${article.dataset.id} ${article.querySelector(".front").alt}`);
    article.hidden = !(
      words.every((word) => article.words.includes(word)) &&
      (!nation || nationsOf(article).includes(nation)) &&
      (!year || Number(article.dataset.year) <= Number(year)) &&
      (!kind || article.dataset.kind === kind)
    );
    shown += !article.hidden;
  }
  byId("count").value = `${shown} of ${articles().length}`;
  byId("empty").hidden = shown > 0 || articles().length === 0;
}

function refresh() {
  offer("nation", articles().flatMap(nationsOf));
  offer("year", articles().map((article) => article.dataset.year), (year) => `By ${year}`);
  offer("kind", articles().map((article) => article.dataset.kind));
  filter();
}

byId("filters").addEventListener("input", filter);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
refresh();
