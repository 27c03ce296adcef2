// Calls to the service. One that lacks the token waits until the user has given it.

import { byId } from "./dom.js";
import { showProblem } from "./messages.js";

let token = "";
let signedIn = null;

// A refusal carries its status, and whatever else the service said.
export async function send(path, body) {
  const sent = token;
  const response = await fetch(path, {
    method: body === undefined ? "GET" : "POST",
    headers: sent ? { Authorization: `Bearer ${asBytes(sent)}` } : {},
    body,
  }).catch(() => {
    throw new Error("The service does not answer. Is it still running?");
  });
  if (response.status === 401) {
    if (sent === token) await (signedIn ??= signIn());
    return send(path, body);
  }
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  const message = refusal.detail ?? `The service failed, with status ${response.status}.`;
  throw Object.assign(new Error(message), refusal, { status: response.status });
}

export const call = async (path, body) => (await send(path, body)).json();

export async function download(path, body) {
  const response = await send(path, body);
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return name;
}

// For someone who typed the token and went on without pressing Continue.
export function useTypedToken() {
  if (signedIn && byId("token").value) byId("sign-in").requestSubmit();
}

function signIn() {
  if (token) showProblem(new Error("That token is wrong."));
  byId("sign-in").hidden = false;
  byId("token").focus();
  byId("token").select();
  return new Promise((resolve) => {
    byId("sign-in").onsubmit = (event) => {
      event.preventDefault();
      [token, signedIn] = [byId("token").value.trim(), null];
      byId("sign-in").hidden = true;
      showProblem(null);
      resolve();
    };
  });
}

// A header holds bytes, and the service compares the token's UTF-8.
const asBytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));
