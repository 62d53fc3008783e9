// node answer.mjs READER < jobs: what the reader makes of each job, as JSON.
import { readFileSync } from "node:fs";

// As text, so that it can lean on no file beside it.
const reader = await import(`data:text/javascript;base64,${readFileSync(process.argv[2], "base64")}`);

async function attempt(work) {
  try {
    return await work();
  } catch (error) {
    return { error: error.message };
  }
}

async function answers({ table: path, game, player, ranks, headsUp, positions, lacking, ...options }) {
  if (lacking) delete globalThis[lacking];
  const table = game ?? (path.endsWith(".json")
    ? reader.loadTable(readFileSync(path, "utf8"))
    : await reader.openTable(readFileSync(path), { ...options, headsUp: headsUp && readFileSync(headsUp) }));
  const asked = player ? reader.newPlayer(table, player, () => ranks.shift()) : table;
  return Promise.all(positions.map(({ opposing_dice, has_skull, ...rest }) => attempt(() => {
    const position = { opposingDice: opposing_dice, hasSkull: has_skull, ...rest };
    const advice = asked.lookup(position);
    const odds = position.bids?.length ? reader.oddsOfBid(asked.rules, position) : null;
    return { ...advice, odds, drawn: reader.draw(advice), features: asked.explain(position).features };
  })));
}

function randomMatches({ rules, count }) {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return Array.from({ length: count }, () => {
    const [match, steps] = [reader.newMatch(rules, random), []];
    while (match.turn !== null) {
      const legal = match.legalMoves();
      const likely = [...legal.slice(0, 4), ...legal.slice(-2)];
      const step = { turn: match.turn, legal, position: match.position(), hands: match.hands, move: likely[Math.floor(random() * likely.length)] };
      match.play(step.move);
      steps.push({ ...step, lastSeen: match.seen?.map((moves) => moves.at(-1)) });
    }
    return { steps, winner: match.winner };
  });
}

const results = [];
for (const job of JSON.parse(readFileSync(0, "utf8"))) results.push(await attempt(() => (job.rules ? randomMatches : answers)(job)));
console.log(JSON.stringify(results));
