// The server holds each request until something changes.
let drawn = new Map();

function redraw(entries) {
  const first = drawn.size === 0;
  const next = new Map();
  const changed = [];
  for (const [key, html] of entries) {
    const old = drawn.get(key);
    if (old?.html === html) {
      next.set(key, old);
      continue;
    }
    const holder = document.createElement("template");
    holder.innerHTML = html;
    const article = holder.content.firstElementChild;
    for (const name of ["back", "ledger"]) {
      const part = article.querySelector(`.${name}`);
      if (part) part.open = Boolean(old?.article.querySelector(`.${name}`)?.open);
    }
    next.set(key, { html, article });
    changed.push(article);
  }
  for (const [key, old] of drawn) if (next.get(key) !== old) old.article.remove();
  [...next.values()].forEach(({ article }, place) => {
    const there = byId("cards").children[place] ?? null;
    if (there !== article) byId("cards").insertBefore(article, there);
  });
  drawn = next;
  refresh();
  if (first) return;
  const visible = changed.filter((article) => !article.hidden);
  visible.forEach((article) => article.classList.add("changed"));
  const onScreen = (box) => box.bottom > 100 && box.top < innerHeight - 100;
  if (!visible.some((article) => onScreen(article.getBoundingClientRect()))) visible[0]?.scrollIntoView();
}

function report(text, failed) {
  byId("problems").textContent = text;
  byId("problems").hidden = !text;
  byId("problems").classList.toggle("mild", !failed);
}

async function follow() {
  for (let version = ""; ; ) {
    try {
      const { stamp } = await (await fetch(`/news?after=${version}`)).json();
      if (stamp === version) continue;
      version = stamp;
      const state = await (await fetch("/state")).json();
      redraw(state.entries);
      report(state.problems, state.failed);
    } catch {
      version = "";
      report("The preview has stopped. Run `gkdsl preview` again.", false);
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}

follow();
