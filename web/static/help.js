// The rules in words, and every key.

import { html, useLayoutEffect, useRef, useState } from "./ui.js";

const BIDS = html`
  <p>Everyone rolls in secret. A bid such as “3 fours” claims that at least three of all the dice on the table show a four.
    On your turn, raise the bid or call the last bidder a liar.</p>`;
const CALLS = html`
  <p>After a call all dice are shown. If the bid was true the caller loses a die; if not, the bidder does.
    The loser opens the next round. The last player with dice wins.</p>`;
const HOUSE = html`
  <p><b>House rules.</b> In your turn you may call the bid exactly right, and lose a die if it is not. A right <b>calza</b> wins
    you back a lost die; there is none in a palifico round, or with two players left. A right <b>spot on</b> costs everyone else a die.
    With <b>lives</b>, you lose those instead, and keep all your dice until you are out.</p>`;

const DICE_KEYS = [
  ["1 – 6", "Pick that face"],
  ["3 4", "Three fours: type the quantity, and then the face"],
  ["Q", "Go to the quantity box, to type any"],
  ["+ − ↑ ↓", "One more, or one fewer"],
  ["B", "Bid"],
  ["L", "Call liar"],
  ["C S", "Call calza, or spot on"],
];
const MATCH_KEYS = [
  ["H", "Hint"],
  ["N", "Next round, or the drill's next position"],
  ["E", "Skip to the end, once you are out"],
  ["V", "See your review"],
  ["R", "Rematch"],
  ["T", "New table"],
  ["U", "Undo, while you enter a match"],
  ["← →", "Step back and forward on the study board"],
  ["?", "This page"],
];

const TOPICS = {
  perudo: {
    title: "Perudo",
    keys: DICE_KEYS,
    rules: html`
      ${BIDS}
      <p>A raise is more dice of any face, or as many of a higher face.</p>
      <p><b>Ones are wild</b>, and count for every bid. You may not open on ones. To move to ones, bid half the quantity,
        rounded up. To move off them, bid twice as many and one more.</p>
      ${CALLS}
      <p><b>Palifico.</b> The first time that a player falls to one die, with three or more players left, they open a special
        round. Ones are not wild, they may open on ones, and nobody may change the face.</p>
      ${HOUSE}`,
  },
  dice: {
    title: "Liar's Dice",
    keys: DICE_KEYS,
    rules: html`
      ${BIDS}
      <p>A raise is more dice of any face, or as many of a higher face, and ones are wild: they count for every bid. The house
        rules offer other raises and wild dice.</p>
      ${CALLS}
      ${HOUSE}`,
  },
  bluff: {
    title: "Bluff",
    keys: DICE_KEYS,
    rules: html`
      ${BIDS}
      <p>A raise is more dice of any face, or as many of a higher face. <b>Sixes are the stars</b>, and count for every bid. To
        move to stars, bid more than half the quantity. To move off them, bid twice as many.</p>
      <p>After a call, whoever was wrong loses as many dice as the bid was out. If it was exactly right, everyone but the bidder
        loses one. Whoever was right opens the next round. The last player with dice wins.</p>`,
  },
  dahua: {
    title: "Dahua",
    keys: DICE_KEYS,
    rules: html`
      ${BIDS}
      <p>A raise is more dice of any face, or as many of a higher face, and ones rank above sixes. <b>Ones are wild</b> until
        somebody bids them.</p>
      <p>The first call ends the game. If the bid was true the caller loses; if not, the bidder does.</p>`,
  },
  skull: {
    title: "Skull",
    keys: [
      ["F", "Lay a flower, or give one up"],
      ["S", "Lay the skull, or give it up"],
      ["1 – 24", "Bid that many; Enter ends a number that could go on"],
      ["1 – 5", "Turn the top disc of the seat with that number"],
      ["P", "Pass"],
      ["D L", "On the study board, another player lays or loses a disc"],
    ],
    rules: html`
      <p>You own three flowers and a skull. Everyone lays one face down. Then, in turn, lay another on top of your own, or open
        the bidding on how many discs you can turn over without meeting a skull.</p>
      <p>Once bidding has opened, raise or pass for the rest of the round. The highest bidder turns their own stack first, from
        the top, and then the top discs of any others.</p>
      <p><b>All flowers:</b> they win a star, ★, and two stars win the match. <b>A skull:</b> they lose a disc for good, of
        their choice if the skull was their own and at random if not. Nobody else sees which. The last player with a disc wins too.</p>
      <p>After each round all the other discs go back to their owners' hands. You start the first round, and the highest bidder
        starts the next. If they are out, the owner of the skull starts, or the next player if it was their own.</p>`,
  },
};

export function Help({ topic: first, onClose }) {
  const dialog = useRef();
  const [topic, setTopic] = useState(first);
  const { title, rules, keys } = TOPICS[topic];
  useLayoutEffect(() => dialog.current.showModal(), []);
  return html`
    <dialog id="rules" aria-label="Rules and keys" ref=${dialog} onClose=${onClose}>
      <form method="dialog" class="tabs">
        ${Object.entries(TOPICS).map(([id, each]) => html`
          <button type="button" class="quiet" aria-pressed=${id === topic} onClick=${() => setTopic(id)}>${each.title}</button>`)}
        <button class="quiet shut" autofocus>Close</button>
      </form>
      <h2>${title}</h2>
      ${rules}
      <h2>Keys</h2>
      <dl class="keys">
        ${[...keys, ...MATCH_KEYS].map(([key, words]) => html`<div><dt><kbd>${key}</kbd></dt><dd>${words}</dd></div>`)}
      </dl>
      ${["perudo", "skull"].includes(topic) && html`
        <h2>A strategy on one page</h2>
        <p>The opponent called Card plays it. <a href=${`/static/cards/${topic}.pdf`} download>Save it to print</a>.</p>
        <a class="strategy" href=${`/static/cards/${topic}.png`} target="_blank" title="Open it at full size">
          <img src=${`/static/cards/${topic}.png`} alt=${`The strategy card for ${title}`} />
        </a>`}
    </dialog>`;
}
