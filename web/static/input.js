// Keys, and buttons that a double click presses only once.

import { html, useLayoutEffect, useRef } from "./ui.js";

const ALIASES = { "=": "+", ArrowUp: "+", ArrowDown: "-", ArrowLeft: "←", ArrowRight: "→" };
const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 24;

/** `keyName` presses it too. One that `repeats` takes a held key, and any number of clicks. */
export function Button({ keyName, repeats, takesFocus, children, ...rest }) {
  const node = useRef();
  useLayoutEffect(() => {
    const isFree = document.activeElement === document.body;
    if (takesFocus && isFree) node.current.focus({ preventScroll: true });
  }, []);
  return html`
    <button type="button" ref=${node} data-key=${keyName} data-once=${repeats ? null : ""} ...${rest}>
      ${children}
    </button>`;
}

/** The key's name, or null if it belongs to the browser or to whatever has the focus. */
function keyOf(event) {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return null;
  if (target.matches("input:not([type=checkbox], [type=file], [data-numeric])")) return null;
  if (target.matches("[data-numeric]") && /^(\d|ArrowLeft|ArrowRight)$/.test(key)) return null;
  if (target.matches("select") && !(target.id === "pace" && /^\S$/.test(key))) return null;
  return ALIASES[key] ?? key.toLowerCase();
}

/** For keys that press no one button. The handler returns whether it took the key. */
export function useKeys(handler) {
  const latest = useRef();
  latest.current = handler;
  useLayoutEffect(() => {
    const listen = (event) => {
      const key = keyOf(event);
      if (key !== null && latest.current(key, event)) event.preventDefault();
    };
    document.addEventListener("keydown", listen);
    return () => document.removeEventListener("keydown", listen);
  }, []);
}

function pressButton(event) {
  // A held key would go on to press whichever button takes the focus next.
  if (event.repeat && ["Enter", " "].includes(event.key) && event.target.matches("[data-once]")) event.preventDefault();
  const key = event.defaultPrevented ? null : keyOf(event);
  const button = [...document.querySelectorAll("button[data-key]:enabled")].find((node) => node.dataset.key === key);
  if (!button) return;
  event.preventDefault();
  if (!(event.repeat && "once" in button.dataset)) button.click();
}

let lastPress = null;

// By the second click another button may lie there, and its move could not be taken back.
function dropSecondClick(event) {
  if (event.detail === 0) return; // a key
  const isClose = lastPress && event.timeStamp - lastPress.timeStamp < DOUBLE_TAP_MS
    && Math.hypot(event.clientX - lastPress.clientX, event.clientY - lastPress.clientY) < DOUBLE_TAP_PIXELS;
  if (lastPress && (event.detail > 1 || isClose)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastPress = event.target.closest("[data-once]") && event;
  }
}

window.addEventListener("keydown", pressButton);
window.addEventListener("click", dropSecondClick, true);
