// A browser never asks again for a module that failed to arrive, so only a reload can mend that.

const RETRY_MS = 1500;

function reloadOnceServed() {
  setTimeout(() => fetch("/").then(() => location.reload(), reloadOnceServed), RETRY_MS);
}

import("./app.js").catch((error) => {
  if (!(error instanceof TypeError)) throw error;
  document.getElementById("app").textContent = "The page did not load in full. Trying again…";
  reloadOnceServed();
});
