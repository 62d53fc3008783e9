// The games and house rules on offer. A choice among them is a game string, as in "perudo(players=4)".

import { Select, html, range } from "./ui.js";

const PLAIN = {
  players: 2, dice: 5, sides: 6, bidding: "face_first", wild: "none", palifico: false, calza: false, spot_on: false,
  penalty: "one", lives: 0, opener: "loser", single_round: false,
};
/** `rules` is what the name alone stands for, and `usual` what a user who picks it gets. */
export const GAMES = {
  perudo: { title: "Perudo", about: "Also called Dudo. Ones are wild.", rules: { ...PLAIN, bidding: "perudo", wild: "ones", palifico: true } },
  dice: { title: "Liar's Dice", about: "Raise the quantity, or the face.", rules: PLAIN, usual: { bidding: "quantity_first", wild: "ones" } },
  bluff: { title: "Bluff", about: "Lose as many dice as you were out.", rules: { ...PLAIN, bidding: "bluff", wild: "highest", penalty: "difference", opener: "winner" } },
  dahua: { title: "Dahua", about: "The Chinese bar game, in one round.", rules: { ...PLAIN, bidding: "ones_high", wild: "ones_until_bid", single_round: true } },
  skull: { title: "Skull", about: "Bet on how many flowers you can turn.", rules: { players: 3, flowers: 3, wins: 2 } },
};
export const FIRST_GAME = "perudo(players=4)";

const each = (rule, options) => options.map((option) => (Array.isArray(option) ? [{ [rule]: option[0] }, option[1]] : [{ [rule]: option }, option]));
/** By a parameter: its label, and its options, each with the parameters that it sets. */
const HOUSE_RULES = {
  dice: ["Dice each", each("dice", range(1, 5))],
  sides: ["Sides of a die", each("sides", range(2, 6))],
  bidding: ["A raise is", each("bidding", [
    ["quantity_first", "More, or as many of a higher face"], ["ones_high", "The same, with ones highest"], ["face_first", "More, or any of a higher face"]])],
  wild: ["Wild dice", each("wild", [["none", "None"], ["ones", "Ones"], ["ones_until_bid", "Ones, until they are bid"], ["highest", "The highest face"]])],
  calza: ["Calling “exactly”, in your turn", [
    [{ calza: false, spot_on: false }, "Not played"], [{ calza: true, spot_on: false }, "Calza: win a die back"], [{ calza: false, spot_on: true }, "Spot on: all others lose one"]]],
  palifico: ["Palifico, on a last die", [[{ palifico: false }, "Not played"], [{ palifico: true, lives: 0 }, "Played"]]],
  penalty: ["The loser gives up", each("penalty", [["one", "One"], ["difference", "As many as the bid was out"]])],
  lives: ["What is lost", [[{ lives: 0 }, "Dice"], ...range(1, 5).map((lives) => [{ lives, palifico: false }, `Lives, of ${lives}`])]],
  opener: ["The next opener", each("opener", [["loser", "Whoever was wrong"], ["winner", "Whoever was right"], ["next", "The next in turn"]])],
  single_round: ["A match is", each("single_round", [[false, "Until one is left"], [true, "One round"]])],
  flowers: ["Flowers each", each("flowers", range(1, 3))],
  wins: ["Stars to win", each("wins", range(1, 2))],
};

export const nameOf = (game) => game.split("(")[0];
export const familyOf = (game) => (nameOf(game) === "skull" ? "skull" : "dice");
export const mostPlayers = (game) => (familyOf(game) === "skull" ? 6 : 8);

export function rulesOf(game) {
  const typed = (value) => (/^(\d+|true|false)$/.test(value) ? JSON.parse(value) : value);
  const given = [...game.matchAll(/(\w+)=(\w+)/g)].map(([, rule, value]) => [rule, typed(value)]);
  return { ...GAMES[nameOf(game)].rules, ...Object.fromEntries(given) };
}

export function withRules(game, changes) {
  const { dice_by_seat: uneven, ...rules } = rulesOf(game);
  const all = { ...rules, ...(uneven && { players: uneven.split("v").length }), ...changes };
  const unusual = Object.entries(all).filter(([rule, value]) => value !== GAMES[nameOf(game)].rules[rule]);
  return nameOf(game) + (unusual.length ? `(${unusual.map((pair) => pair.join("=")).join(",")})` : "");
}

export const usualGame = (name, players) => withRules(name, { players: Math.min(players, mostPlayers(name)), ...GAMES[name].usual });

export function HouseRules({ game, onPick }) {
  const rules = rulesOf(game);
  const isFixed = (rule) => ["perudo", "bluff"].includes(rules.bidding) && ["bidding", "wild"].includes(rule);
  const isSet = ([changes]) => Object.entries(changes).every(([rule, value]) => rules[rule] === value);
  const offered = Object.entries(HOUSE_RULES).filter(([rule]) => rule in rules && !isFixed(rule));
  return html`
    <details class="house">
      <summary>House rules</summary>
      <div class="fields">
        ${offered.map(([rule, [label, options]]) => html`
          <${Select} key=${rule} name=${rule} label=${label} options=${options.map(([, words], place) => [place, words])}
            value=${options.findIndex(isSet)} onPick=${(place) => onPick(withRules(game, options[place][0]))} />`)}
      </div>
    </details>`;
}

export function GamePicker({ game, onPick }) {
  const { players } = rulesOf(withRules(game, {}));
  return html`
    <div class="fields">
      <${Select} label="Game" name="game" options=${Object.entries(GAMES).map(([name, { title }]) => [name, title])} value=${nameOf(game)}
        onPick=${(name) => onPick(usualGame(name, players))} />
      <${Select} label="Players" name="players" options=${range(2, mostPlayers(game))} value=${players}
        onPick=${(count) => onPick(withRules(game, { players: count }))} />
    </div>
    <${HouseRules} game=${game} onPick=${onPick} />`;
}
