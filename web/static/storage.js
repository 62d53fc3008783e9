// What the browser keeps. It may refuse to, and the page must work without it.

import { useState } from "./ui.js";

const store = (name) => ({
  get(key) {
    try { return JSON.parse(window[name].getItem(key)); } catch { return null; }
  },
  set(key, value) {
    try { window[name].setItem(key, JSON.stringify(value)); } catch { /* nothing is kept */ }
  },
});

export const everyTab = store("localStorage");
export const thisTab = store("sessionStorage");

export function useStored(where, key, usual) {
  const [value, setValue] = useState(() => where.get(key) ?? usual);
  return [value, (next) => { where.set(key, next); setValue(next); }];
}
