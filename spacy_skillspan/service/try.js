const EXAMPLE = `Data Analyst

What you will do
• Build dashboards in Power BI and present findings to managers
• Write SQL queries and maintain data pipelines

Requirements
• At least 3 years of experience with Python or R
• Strong communication skills and attention to detail
• Fluent German is a plus
• No knowledge of accounting is required

Benefits
• A pension plan and free Spanish lessons`;
// The page waits half a minute, and longer for a long text.
const WAIT_SECONDS = 30;
const LONGEST_WAIT_SECONDS = 600;
const CHARACTERS_PER_SECOND = 2000;

const byId = (id) => document.getElementById(id);
const number = (value) => Number(value).toLocaleString("en");
const limits = byId("form").dataset;
let running;

// An error whose message is written for the reader.
class Problem extends Error {}

function say(textContent, className = "note") {
  Object.assign(byId("status"), { textContent, className });
}

function keyHeader() {
  // A header holds bytes, so a key with a letter such as ł is sent in UTF-8, as curl sends it.
  const bytes = new TextEncoder().encode(byId("key")?.value.trim() ?? "");
  return bytes.length ? { "X-API-Key": String.fromCharCode(...bytes) } : {};
}

function refusal(status, reply) {
  if (status === 401) {
    return byId("key")
      ? "The API key is wrong. Check it, and try again."
      : "The service now asks for an API key. Reload this page to enter one.";
  }
  if (status === 413) return "The text is too long for this service. Paste a shorter one.";
  if (typeof reply?.detail === "string") return reply.detail;
  if ([502, 503, 504].includes(status)) {
    return `The service is not answering behind its proxy (error ${status}). It may be restarting, so try again in a moment.`;
  }
  if (status === 200) {
    return "The reply did not come from the service. You may have to sign in again, so reload this page.";
  }
  return `The service could not answer (error ${status}). Try again, or tell whoever runs it.`;
}

async function find(text, signal) {
  const body = JSON.stringify({ postings: [{ text }], render: true });
  const bytes = new Blob([body]).size;
  if (bytes > limits.mostBytes) {
    throw new Problem(
      `The text is too long: it takes ${number(bytes)} bytes, and this service accepts ${number(limits.mostBytes)}. Paste a shorter one.`,
    );
  }
  const headers = { "Content-Type": "application/json", ...keyHeader() };
  const response = await fetch("v1/extract", { method: "POST", headers, body, signal });
  const reply = await response.json().catch(() => signal.throwIfAborted());
  const record = reply?.results?.[0];
  if (record?.error) throw new Problem(record.error);
  if (!response.ok || !record?.rendered) throw new Problem(refusal(response.status, reply));
  return record;
}

byId("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = byId("text").value;
  const seconds = Math.min(WAIT_SECONDS + Math.floor(text.length / CHARACTERS_PER_SECOND), LONGEST_WAIT_SECONDS);
  const late = `The service did not answer within ${seconds} seconds. It may be busy, so try again later.`;
  running?.abort();
  const request = (running = new AbortController());
  const timer = setTimeout(() => request.abort(new Problem(late)), 1000 * seconds);
  byId("posting").replaceChildren();
  byId("stop").hidden = false;
  say("Working…");
  try {
    const record = await find(text, request.signal);
    // The service has escaped the posting's text, with the template of extract's page.
    byId("posting").innerHTML = record.rendered;
    const count = record.spans.length;
    say(`Found ${number(count)} span${count === 1 ? "" : "s"} with ${record.model}.`);
  } catch (error) {
    const unreachable = "The service cannot be reached. Check that it is still running, and try again.";
    if (running === request) say(error instanceof Problem ? error.message : unreachable, "error");
  }
  clearTimeout(timer);
  if (running === request) byId("stop").hidden = true;
});

byId("stop").addEventListener("click", () => running.abort(new Problem("Stopped.")));

byId("example").addEventListener("click", () => {
  byId("text").value = EXAMPLE;
  byId("form").requestSubmit();
});
