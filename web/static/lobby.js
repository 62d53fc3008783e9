// The form on which a match is set up.

import * as dice from "./dice.js";
import * as skull from "./skull.js";
import { die, disc, el } from "./pieces.js";

export const GAMES = { dice, skull };

const form = document.getElementById("lobby");
const add = document.getElementById("add-opponent");

export const chosenGame = () => form.elements.game.value;

export function setUpLobby(cast, last, begin) {
  const chosen = { dice: [...dice.firstOpponents], skull: [...skull.firstOpponents] };
  if (last) {
    chosen[last.game] = last.opponents;
    for (const [name, value] of Object.entries({ game: last.game, name: last.name, ...last.rules })) {
      form.elements[name].value = value;
    }
  }

  function opponent(players, id, place) {
    const bots = cast[chosenGame()];
    const style = el("small", {}, bots.find((bot) => bot.id === id)?.style);
    const onchange = ({ target }) => {
      players[place] = target.value;
      style.textContent = bots[target.selectedIndex].style;
    };
    const onclick = () => {
      players.splice(place, 1);
      draw();
      add.focus();
    };
    return el("li", {},
      el("select", { "aria-label": `Opponent ${place + 1}`, onchange },
        bots.map((bot) => el("option", { value: bot.id, selected: bot.id === id }, bot.name))),
      style,
      el("button", { type: "button", class: "quiet", "aria-label": `Remove opponent ${place + 1}`, disabled: players.length < 2, onclick }, "×"));
  }

  function draw() {
    const players = chosen[chosenGame()];
    for (const option of form.querySelectorAll("[data-game]")) option.hidden = option.dataset.game !== chosenGame();
    document.getElementById("opponents").replaceChildren(...players.map((id, place) => opponent(players, id, place)));
    add.disabled = players.length >= GAMES[chosenGame()].mostOpponents;
  }

  document.getElementById("dice-art").append(die(2), die(5), die());
  document.getElementById("skull-art").append(disc("flower"), disc("skull"), disc());
  for (const radio of form.elements.game) radio.onchange = draw;
  add.onclick = () => {
    const players = chosen[chosenGame()];
    const bots = cast[chosenGame()];
    players.push((bots.find((bot) => !players.includes(bot.id) && !/cheat/i.test(bot.style)) ?? bots[0]).id);
    draw();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const { game, name, dice: count, wild, bidding } = Object.fromEntries(new FormData(form));
    const rules = game === "dice" ? { dice: Number(count), wild, bidding } : {};
    begin({ game, name, rules, opponents: chosen[game] });
  };
  draw();
}
