// The games on offer to the study board and the drill, as game strings.

import { Select, html, range } from "./ui.js";

const dice = (words, bidding, wild) => ({ words, name: "dice", rules: { bidding, wild }, most: 8 });
const VARIANTS = [
  { words: "Perudo", name: "perudo", rules: {}, most: 8 },
  { words: "Perudo with calza", name: "perudo", rules: { calza: true }, most: 8 },
  dice("Liar's Dice", "face_first", "none"),
  dice("Liar's Dice, ones wild", "face_first", "ones"),
  dice("Liar's Dice, quantity first", "quantity_first", "none"),
  dice("Liar's Dice, quantity first, ones wild", "quantity_first", "ones"),
  { words: "Skull", name: "skull", rules: {}, most: 6 },
];

export const FIRST_GAME = "perudo(players=4)";

function variantOf({ game, rules }) {
  const name = rules.bidding === "perudo" ? "perudo" : game;
  const fits = (variant) => variant.name === name && Object.entries(variant.rules).every(([rule, value]) => rules[rule] === value);
  return VARIANTS.findLast(fits);
}

function gameString({ name, rules, most }, players) {
  return `${name}(${Object.entries({ players: Math.min(players, most), ...rules }).map((pair) => pair.join("=")).join(",")})`;
}

/** Shows the game of a view. An address may name one that is not on offer here. */
export function GamePicker({ view, onPick }) {
  const { players } = view.rules;
  const variant = variantOf(view);
  const options = [...VARIANTS.map(({ words }, place) => [place, words]), ...(variant ? [] : [[-1, "Other rules"]])];
  return html`
    <${Select} label="Game" name="game" options=${options} value=${VARIANTS.indexOf(variant)}
      onPick=${(place) => onPick(gameString(VARIANTS[place], players))} />
    ${variant && html`
      <${Select} label="Players" name="players" options=${range(2, variant.most)} value=${players}
        onPick=${(count) => onPick(gameString(variant, count))} />`}`;
}
