// node answer.mjs READER TABLE < positions: the reader's answers, as JSON.
import { readFileSync } from "node:fs";

const [reader, path] = process.argv.slice(2);
const source = readFileSync(reader, "base64");
const { loadTable, draw } = await import(`data:text/javascript;base64,${source}`);
const table = loadTable(readFileSync(path, "utf8"));
const answers = JSON.parse(readFileSync(0, "utf8")).map(({ opposing_dice, has_skull, ...rest }) => {
  try {
    const advice = table.lookup({ opposingDice: opposing_dice, hasSkull: has_skull, ...rest });
    return { ...advice, drawn: draw(advice) };
  } catch (error) {
    return { error: error.message };
  }
});
console.log(JSON.stringify(answers));
