// The form on which a match is set up.

import { GAMES, HouseRules, familyOf, mostPlayers, nameOf, usualGame, withRules } from "./games.js";
import { Button } from "./input.js";
import { Die, Disc } from "./pieces.js";
import { useAnswer } from "./server.js";
import { everyTab } from "./storage.js";
import { Problem, Select, html, useLayoutEffect, useRef, useState, withAt } from "./ui.js";

const USUAL_OPPONENTS = ["person", "person", "shark"];
const ART = {
  perudo: html`<${Die} face=${1} kind="counts" /><${Die} face=${4} />`,
  dice: html`<${Die} face=${5} /><${Die} />`,
  bluff: html`<${Die} face=${6} kind="counts" /><${Die} face=${3} />`,
  dahua: html`<${Die} face=${1} kind="wild" /><${Die} face=${2} />`,
  skull: html`<${Disc} face="flower" /><${Disc} face="skull" />`,
};

export function Lobby({ last, error, onBegin, onResume, onTopic }) {
  const { answer: cast, error: noCast } = useAnswer("cast");
  const left = everyTab.get("seat");
  const { answer: unfinished } = useAnswer(left && `matches/${left.id}`);
  const [title, setTitle] = useState(nameOf(last?.game ?? "perudo"));
  const [name, setName] = useState(last?.name ?? "");
  const [tables, setTables] = useState(last ? { [nameOf(last.game)]: last } : {});
  const table = tables[title] ?? { game: usualGame(title, 4), opponents: USUAL_OPPONENTS };
  const { opponents } = table;
  const game = withRules(table.game, { players: opponents.length + 1 });
  const change = (changes) => setTables({ ...tables, [title]: { ...table, ...changes } });
  const { answer: checked, error: clash } = useAnswer("rules", { game });
  useLayoutEffect(() => onTopic(title), [title]);
  if (!cast) return html`<${Problem} error=${noCast} />`;

  const onSubmit = (event) => {
    event.preventDefault();
    onBegin({ game, name, opponents });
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
        ${Object.entries(GAMES).map(([id, each]) => html`
          <label>
            <input type="radio" name="game" value=${id} checked=${id === title} onChange=${() => setTitle(id)} />
            <span class="art" aria-hidden="true">${ART[id]}</span><b>${each.title}</b><small>${each.about}</small>
          </label>`)}
      </fieldset>
      <${HouseRules} game=${game} onPick=${(picked) => change({ game: picked })} />
      <label class="field">
        <span>Your name</span>
        <input name="name" maxlength="20" placeholder="You" autocomplete="off" value=${name} onInput=${({ target }) => setName(target.value)} />
      </label>
      <${Opponents} bots=${cast[familyOf(game)]} ships=${checked?.ships ?? true} chosen=${opponents} most=${mostPlayers(game) - 1}
        onChange=${(all) => change({ opponents: all })} />
      <${Problem} error=${clash ?? error} />
      <${Button} type="submit" class="primary" id="start" disabled=${Boolean(clash)}>Sit down<//>
    </form>`;
}

/** Unless a table `ships` for the rules, the bots that play one are not offered. */
function Opponents({ bots, ships, chosen, most, onChange }) {
  const add = useRef();
  const canPlay = (bot) => ships || !bot.solved;
  const optionsFor = (id) => bots.filter((bot) => canPlay(bot) || bot.id === id).map((bot) => [bot.id, bot.name]);
  const about = (bot) => (canPlay(bot) ? bot.style : html`<b class="blunder">It cannot play these rules. Pick another.</b>`);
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
            <${Select} aria-label="Opponent ${place + 1}" options=${optionsFor(id)} value=${id}
              onPick=${(picked) => onChange(withAt(chosen, place, picked))} />
            <small>${about(bots.find((bot) => bot.id === id))}</small>
            <button type="button" class="quiet" aria-label="Remove opponent ${place + 1}" disabled=${chosen.length < 2}
              onClick=${() => remove(place)}>×</button>
          </li>`)}
      </ol>
      <button type="button" id="add-opponent" class="quiet" ref=${add} disabled=${chosen.length >= most}
        onClick=${() => onChange([...chosen, "person"])}>Add an opponent</button>
    </fieldset>`;
}
