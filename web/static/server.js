// Requests to the server. Each is safe to repeat, so one that gets no answer is sent again.

import { useEffect, useLayoutEffect, useState } from "./ui.js";

export const RETRY_MS = 1500;
const AWAY = [502, 503, 504];
const TOO_LARGE = 413;
const connection = new EventTarget();

/** Resolves to the answer's text. A body that is not text is sent as JSON. */
export async function askText(path, body) {
  const options = body === undefined ? {} : {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: typeof body === "string" ? body : JSON.stringify(body),
  };
  for (;;) {
    const response = await fetch(`/api/${path}`, options).catch(() => null);
    const text = await response?.text().catch(() => undefined);
    const isAway = text === undefined || AWAY.includes(response.status);
    connection.dispatchEvent(new CustomEvent("change", { detail: isAway }));
    if (!isAway) return response.ok ? text : Promise.reject(refusal(response, text));
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

export const ask = (path, body) => askText(path, body).then(JSON.parse);

function refusal({ status, statusText, headers }, text) {
  const isOurs = headers.get("Content-Type")?.includes("json");
  const words = isOurs ? JSON.parse(text).error : `the server answers ${status} ${statusText}`;
  return Object.assign(new Error(status === TOO_LARGE ? "that is more than the server takes, which is 200 KB" : words), { status });
}

/** A failure of the server may pass, unlike a refusal of what was asked. */
export const mayPass = (error) => error?.status >= 500;
export const offering = (retry, error) => Object.assign(error, mayPass(error) && { retry });

/** Gives a function that runs each piece of work once those before it are done. */
export function newQueue() {
  let last = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}

// A search cannot be called off, so those that are no longer wanted must never be sent.
export const inTurn = newQueue();

/** `{ answer, error }`, both undefined while it is awaited. With no path, nothing is asked. */
export function useAnswer(path, body, queue = (work) => work()) {
  const [tries, setTries] = useState(0);
  const question = JSON.stringify([path, body, tries]);
  const [last, setLast] = useState({});
  useLayoutEffect(() => {
    let isWanted = Boolean(path);
    const keep = (outcome) => isWanted && setLast({ question, ...outcome });
    Promise.resolve(queue(() => isWanted && ask(path, body)))
      .then((answer) => keep({ answer }), (error) => keep({ error: offering(() => setTries(tries + 1), error) }));
    return () => { isWanted = false; };
  }, [question]);
  return last.question === question ? last : {};
}

export function useIsAway() {
  const [isAway, setAway] = useState(false);
  useLayoutEffect(() => connection.addEventListener("change", ({ detail }) => setAway(detail)), []);
  return isAway;
}

/** Whether this component has now been shown for that long. */
export function useHasWaited(milliseconds) {
  const [hasWaited, setWaited] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setWaited(true), milliseconds);
    return () => clearTimeout(timer);
  }, []);
  return hasWaited;
}
