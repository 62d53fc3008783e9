// Join src/ into the one file that the server offers, and that a page can copy alone.
// With --check it only says whether that file is up to date.
import { readFileSync, writeFileSync } from "node:fs";

const TARGET = new URL("../static/bluffkit.js", import.meta.url);
const LINK = /^(?:import|export) \{.*\} from "\.\/(.*)";\n/gm;
const BANNER = `// bluffkit.js, which \`npm run build\` makes from js/src. Edit the files there.
// It needs nothing else, in a browser or in Node:
//
//   const table = await openTable(bytes);  // or loadTable(json), for an export
//   table.lookup({ hand: [1, 2, 4, 4, 6], opposingDice: [5], bids: [[3, 4]] });  // dice
//   table.lookup({ seat: 0, moves: ["flower", "disc", "disc"] });               // Skull
//
// Each gives { moves: { "4x4": 0.7, challenge: 0.3 }, fallback: false }, and \`draw\` picks a move.
`;

/** Each file comes after those that it imports. They share one scope, so their names must differ. */
function joined(name, done = new Set()) {
  if (done.has(name)) return "";
  done.add(name);
  const text = readFileSync(new URL(`src/${name}`, import.meta.url), "utf8");
  const before = [...text.matchAll(LINK)].map(([, other]) => joined(other, done));
  return `${before.join("")}\n${text.replace(LINK, "").replace(/^export /gm, "").replace(/\n{3,}/g, "\n\n")}`;
}

const names = Object.keys(await import("./src/index.js"));
const bundle = `${BANNER}${joined("index.js")}\nexport { ${names.join(", ")} };\n`;
if (!process.argv.includes("--check")) writeFileSync(TARGET, bundle);
else if (readFileSync(TARGET, "utf8") !== bundle) throw new Error("web/static/bluffkit.js is stale: run `npm run build` in js/");
