// Calls to the server. The page's own path holds the token, so relative URLs carry it.

async function answerOf(request) {
  const response = await request;
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), {status: response.status});
  return answer;
}

// Parameters that are empty are left out, and a list repeats its name.
export function get(name, parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([key, value]) => [value ?? []].flat().map(one => [key, one]));
  return answerOf(fetch(`api/${name}?${new URLSearchParams(pairs.filter(([, value]) => value !== ''))}`));
}

export function post(name, body = {}) {
  return answerOf(fetch(`api/${name}`, {method: 'POST', headers: {'Content-Type': 'application/json'}, body: JSON.stringify(body)}));
}

// Calls refresh every so many milliseconds while the page can be seen, and never twice at once.
// Returns a function that asks for the next call now.
export function poll(period, refresh) {
  let wanted, wake;
  (async () => {
    for (;;) {
      const start = performance.now();
      let rest = period;
      wanted = false;
      try {
        if (!document.hidden) await refresh();
      } catch (error) {
        // The status in the header tells of a lost server. Anything else is a fault of the page.
        if (!error.status && !(error instanceof TypeError && /fetch|load failed/i.test(error.message))) reportError(error);
        rest = Math.max(period, 1000);
      }
      if (wanted) continue;
      await new Promise(resolve => {
        wake = resolve;
        setTimeout(resolve, start + rest - performance.now());
      });
    }
  })();
  return () => {
    wanted = true;
    wake?.();
  };
}
