// This tab's seat at a match: the latest view of it, and the requests that move it on.

import { ask, newQueue, offering } from "./server.js";
import { everyTab, thisTab } from "./storage.js";
import { useLayoutEffect, useRef, useState } from "./ui.js";

const GONE = 404;
const MOVED_ON = 409;

export function useSeat() {
  const [state, setState] = useState({ id: thisTab.get("match"), view: null, error: null });
  const latest = useRef(state);
  const [inOrder] = useState(newQueue);
  const update = (changes) => setState((latest.current = { ...latest.current, ...changes }));

  function sit(id, view = null, error = null) {
    thisTab.set("match", id);
    if (id) everyTab.set("seat", { id, setup: thisTab.get("setup") }); // for the lobby to offer, once this tab is closed
    update({ id, view, error });
  }

  async function show(id, request) {
    try {
      const view = await request;
      if (latest.current.id === id) update({ view, error: null });
    } catch (error) {
      if (latest.current.id !== id) return;
      if (error.status === MOVED_ON) await show(id, ask(`matches/${id}`));
      else if (error.status === GONE) sit(null, null, error);
      else update({ error: offering(() => show(id, ask(`matches/${id}`)), error) });
    }
  }

  function resume({ id, setup }) {
    thisTab.set("setup", setup);
    sit(id);
    show(id, ask(`matches/${id}`));
  }

  function send(what, move) {
    const { id, view: seen } = state;
    return inOrder(() => {
      const { view } = latest.current;
      // Only a skip still means the same once the match has moved on.
      const isCurrent = latest.current.id === id && (what === "skip" ? view.winner === null : view.step === seen.step);
      return isCurrent && show(id, ask(`matches/${id}/${what}`, { step: view.step, move }));
    });
  }

  function begin(setup) {
    const { id } = state;
    return inOrder(() => latest.current.id === id && ask("matches", setup).then(
      (view) => {
        for (const where of [thisTab, everyTab]) where.set("setup", setup);
        sit(view.id, view);
      },
      (error) => update({ error })));
  }

  function leave() {
    if (everyTab.get("seat")?.id === state.id) everyTab.set("seat", null);
    sit(null);
  }

  useLayoutEffect(() => { if (state.id) resume({ id: state.id, setup: thisTab.get("setup") }); }, []);
  const setup = thisTab.get("setup") ?? everyTab.get("setup");
  return { ...state, setup, begin, resume, send, leave, dropError: () => update({ error: null }) };
}
