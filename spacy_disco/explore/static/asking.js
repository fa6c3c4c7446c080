// A question to the server. Giving it up closes its connection, which stops a search.

export async function ask(question, request, signal) {
  const headers = { "Content-Type": "application/json" };
  const body = JSON.stringify(request);
  const response = await fetch(question, { method: "POST", headers, body, signal }).catch(() => {
    throw new Error("spacy-disco explore doesn't answer. Is it still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { position: answer.position });
  return answer;
}
