// Search and filters, over the items that details.js has read.
const ROWS_AT_ONCE = 15;
const [search, kind, need, statusLine, results, more] = ["search", "kind", "need", "status", "results", "more"].map((id) => document.getElementById(id));

// Words in lower case between spaces, without accents or punctuation. C++ and C# keep their signs.
function plain(text) {
  const letters = text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’`]|(?<=\p{L})\.(?=\p{L})/gu, "");
  return ` ${letters.replace(/[^\p{L}\p{N}+#]+/gu, " ").trim()} `;
}

function spellingsOf(item) {
  item.spellings ??= [item.name, ...item.wordings.map(([text]) => text), ...(item.more ?? [])].map((text) => [text, plain(text)]);
  return item.spellings;
}

// How well the item fits the query, where 0 is best, and by which wording. Null if it does not.
function fit(item, query, starts) {
  const spellings = spellingsOf(item);
  const name = spellings[0][1];
  const hasAll = (text) => starts.every((start) => text.includes(start));
  if (name === query) return { closeness: 0 };
  const same = spellings.find(([, text]) => text === query);
  if (same) return { closeness: 1, wording: same[0] };
  if (hasAll(name)) return { closeness: 2 };
  const holding = spellings.find(([, text]) => hasAll(text));
  if (holding) return { closeness: 3, wording: holding[0] };
  return query.includes(name) ? { closeness: 4 } : null;
}

function matches() {
  const query = plain(search.value);
  const starts = query.trim().split(" ").map((word) => ` ${word}`);
  const found = items.flatMap((item, place) => {
    const postings = item[need.value || "postings"];
    if (!postings || (kind.value && item.family !== kind.value)) return [];
    const how = search.value.trim() ? query.trim() && fit(item, query, starts) : { closeness: 2 };
    return how ? [{ place, postings, ...how }] : [];
  });
  return found.sort((a, b) => a.closeness - b.closeness || b.postings - a.postings || a.place - b.place);
}

function resultRow({ place, postings, wording }) {
  const name = [opener(place), ...tag(KINDS[items[place].family]), wording && make("span", { class: "note" }, ` from “${wording}”`)];
  return [name, percent(postings / settings.total), range(postings, settings.total), count(postings)];
}

function showResults(limit = ROWS_AT_ONCE) {
  const isAsked = search.value.trim() || kind.value || need.value;
  const found = isAsked ? matches() : [];
  const asked = [search.value.trim() && ` for “${search.value.trim()}”`, kind.value && ` among ${kind.selectedOptions[0].text.toLowerCase()}`];
  const counting = need.value && `, counting the postings in which it is ${need.value}`;
  statusLine.textContent = isAsked ? `${found.length ? counted(found.length, "item") : "No item"}${asked.join("")}${counting}.` : "";
  const headings = ["Item", need.value ? `Share ${need.value}` : "Share", "95% interval", "Postings"];
  results.replaceChildren(found.length ? table(headings, found.slice(0, limit).map(resultRow), "stacked") : "");
  if (found.length === 1 || found[0]?.closeness < 2) toggle(results.querySelector("button.item"));
  more.hidden = found.length <= limit;
  more.onclick = () => showResults(4 * limit);
}

document.getElementById("filters").addEventListener("input", () => showResults());
document.getElementById("filters").addEventListener("submit", (event) => event.preventDefault());
showResults();
