// Calls to the service, and the few DOM helpers that both halves of the page use.

export const byId = (id) => document.getElementById(id);
export const percent = (share) => `${Math.round(share * 100)}%`;

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function showProblem(error) {
  byId("problem").textContent = error?.message ?? "";
  byId("problem").hidden = !error;
}

export async function call(path, body) {
  const token = byId("token").value.trim();
  const response = await fetch(path, {
    method: body === undefined ? "GET" : "POST",
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body,
  }).catch(() => {
    throw new Error("The service does not answer. Is it still running?");
  });
  byId("sign-in").hidden = response.status !== 401;
  if (response.status === 401) throw new Error("Enter the service's token to continue.");
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  showProblem(null);
  return answer;
}
