// The form on which a match is set up.

import { Button } from "./input.js";
import { Die, Disc } from "./pieces.js";
import { useAnswer } from "./server.js";
import { everyTab } from "./storage.js";
import { Problem, Select, html, range, useLayoutEffect, useRef, useState } from "./ui.js";

const USUAL_OPPONENTS = ["casual", "sharp", "solved"];
const ONLY_IF_PICKED = ["search", "captain", "stranger"]; // one is slow, and the others may cheat
const GAMES = {
  perudo: {
    title: "Perudo",
    about: "Liar's Dice as it comes in the box, with wild ones.",
    art: html`<${Die} face=${1} kind="counts" /><${Die} face=${4} /><${Die} />`,
    most: 7,
    usual: { rules: { dice: 5, calza: false }, opponents: USUAL_OPPONENTS },
  },
  dice: {
    title: "Liar's Dice",
    about: "Bid on everyone's dice, seeing only your own.",
    art: html`<${Die} face=${2} /><${Die} face=${5} /><${Die} />`,
    most: 7,
    usual: { rules: { dice: 5, wild: "none", bidding: "face_first" }, opponents: USUAL_OPPONENTS },
  },
  skull: {
    title: "Skull",
    about: "Bet on how many flowers you can turn.",
    art: html`<${Disc} face="flower" /><${Disc} face="skull" /><${Disc} />`,
    most: 5,
    usual: { rules: {}, opponents: USUAL_OPPONENTS },
  },
};

const RULES = {
  dice: ["Dice each", range(1, 5)],
  wild: ["Ones", [["none", "Plain"], ["ones", "Wild"]]],
  bidding: ["A raise is", [["face_first", "More, or any of a higher face"], ["quantity_first", "More, or as many of a higher face"]]],
  calza: ["Calza, the call of “exactly”", [[false, "Not played"], [true, "Played"]]],
};

export function Lobby({ last, error, onBegin, onResume, onTopic }) {
  const { answer: cast } = useAnswer("cast");
  const left = everyTab.get("seat");
  const { answer: unfinished } = useAnswer(left && `matches/${left.id}`);
  const [game, setGame] = useState(last?.game ?? "perudo");
  const [name, setName] = useState(last?.name ?? "");
  const [tables, setTables] = useState(last ? { [last.game]: last } : {});
  const { rules, opponents } = tables[game] ?? GAMES[game].usual;
  const change = (changes) => setTables({ ...tables, [game]: { rules, opponents, ...changes } });
  useLayoutEffect(() => onTopic(game), [game]);
  if (!cast) return null;

  const onSubmit = (event) => {
    event.preventDefault();
    onBegin({ game, name, rules, opponents });
  };
  return html`
    <form id="lobby" onSubmit=${onSubmit}>
      ${unfinished?.winner === null && html`
        <p class="panel resume">
          Your last match is in round ${unfinished.round}.
          <${Button} onClick=${() => onResume(left)}>Go back to it<//>
        </p>`}
      <fieldset class="games">
        <legend>Choose a game</legend>
        ${Object.entries(GAMES).map(([id, { title, about, art }]) => html`
          <label>
            <input type="radio" name="game" value=${id} checked=${id === game} onChange=${() => setGame(id)} />
            <span class="art" aria-hidden="true">${art}</span><b>${title}</b><small>${about}</small>
          </label>`)}
      </fieldset>
      <div class="fields">
        <label class="field">
          <span>Your name</span>
          <input name="name" maxlength="20" placeholder="You" autocomplete="off" value=${name} onInput=${({ target }) => setName(target.value)} />
        </label>
        ${Object.entries(rules).map(([rule, value]) => html`
          <${Select} key=${rule} name=${rule} label=${RULES[rule][0]} options=${RULES[rule][1]} value=${value}
            onPick=${(picked) => change({ rules: { ...rules, [rule]: picked } })} />`)}
      </div>
      <${Opponents} bots=${cast[game]} chosen=${opponents} most=${GAMES[game].most} onChange=${(all) => change({ opponents: all })} />
      <${Problem} error=${error} />
      <${Button} type="submit" class="primary" id="start">Sit down<//>
    </form>`;
}

function Opponents({ bots, chosen, most, onChange }) {
  const add = useRef();
  const newcomer = bots.find((bot) => ![...chosen, ...ONLY_IF_PICKED].includes(bot.id)) ?? bots[0];
  const remove = (place) => {
    onChange(chosen.filter((_, each) => each !== place));
    setTimeout(() => add.current?.focus());
  };
  return html`
    <fieldset>
      <legend>Your opponents</legend>
      <ol id="opponents">
        ${chosen.map((id, place) => html`
          <li>
            <${Select} aria-label="Opponent ${place + 1}" options=${bots.map((bot) => [bot.id, bot.name])} value=${id}
              onPick=${(picked) => onChange(chosen.map((other, each) => (each === place ? picked : other)))} />
            <small>${bots.find((bot) => bot.id === id)?.style}</small>
            <button type="button" class="quiet" aria-label="Remove opponent ${place + 1}" disabled=${chosen.length < 2}
              onClick=${() => remove(place)}>×</button>
          </li>`)}
      </ol>
      <button type="button" id="add-opponent" class="quiet" ref=${add} disabled=${chosen.length >= most}
        onClick=${() => onChange([...chosen, newcomer.id])}>Add an opponent</button>
    </fieldset>`;
}
