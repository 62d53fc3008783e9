// The study board's fields for a position, up to its first move.

import { GamePicker } from "./games.js";
import { Die } from "./pieces.js";
import { Select, html, range, times, useState, withAt } from "./ui.js";
import { namesIn } from "./words.js";

const Tick = ({ checked, onPick, children, ...rest }) => html`
  <label class="tick"><input type="checkbox" ...${rest} checked=${checked} onChange=${({ target }) => onPick(target.checked)} />${children}</label>`;

/** As much of a board's setup as these other rules allow. */
export function carriedOver({ game, setup, rules: before }, rules) {
  const resized = (counts, length, most, usual) => times(length, (seat) => Math.min(counts[seat] ?? usual, most));
  const within = (seat) => (seat < rules.players ? seat : 0);
  if (game === "skull") {
    const full = rules.flowers + 1;
    const discs = resized(setup.discs.map((held) => (held > before.flowers ? full : held)), rules.players, full, full);
    const scores = resized(setup.scores, rules.players, rules.wins - 1, 0);
    const seat = within(setup.seat);
    return { seat, discs, scores, starter: within(setup.starter), has_skull: setup.has_skull || discs[seat] === full };
  }
  const rivals = rules.players === before.players ? setup.others.length : rules.players - 1;
  const keeps = !rules.lives && !rules.single_round && rules.dice <= before.dice; // else nobody has lost a die
  const hand = [...(keeps ? setup.hand : setup.hand.padEnd(rules.dice, setup.hand[0]))].slice(0, rules.dice);
  return {
    hand: hand.map((face) => Math.min(face, rules.sides)).join(""),
    others: resized(keeps ? setup.others : [], rivals, rules.dice, rules.dice),
    opener: within(setup.opener),
    palifico: setup.palifico && keeps && rules.palifico && rules.players === before.players,
  };
}

/** `onChange` takes a function from the latest setup to its changes, since clicks may outrun the server. */
export function Setup({ board, onGame, onChange }) {
  const Fields = { dice: DiceFields, skull: SkullFields }[board.game];
  return html`
    <section id="setup" class="panel">
      <h2>Set up</h2>
      <${GamePicker} game=${board.game_string} onPick=${onGame} />
      <${Fields} board=${board} onChange=${onChange} />
    </section>`;
}

function DiceFields({ board, onChange }) {
  const { hand, others, opener, palifico, lives = [] } = board.setup;
  const names = namesIn(board);
  const counts = range(1, board.most_dice);
  const [picked, setPicked] = useState(0);
  const place = picked % hand.length;
  const setFace = (face) => {
    onChange((setup) => ({ hand: withAt([...setup.hand], place, face).join("") }));
    setPicked(place + 1);
  };
  // A palifico round depends on the opener's dice, so it has to be asked for again.
  const change = (changes) => onChange(() => ({ palifico: false, ...changes }));
  return html`
    <div class="hand" role="group" aria-label="Your hand">
      <small>Your hand: pick a die, and then its face</small>
      <div class="row">
        ${[...hand].map((face, each) => html`
          <button class="face" aria-label="Die ${each + 1}, a ${face}" aria-pressed=${each === place} onClick=${() => setPicked(each)}>
            <${Die} face=${Number(face)} />
          </button>`)}
      </div>
      <div class="row">
        ${range(1, board.rules.sides).map((face) => html`<button aria-label="Make it a ${face}" onClick=${() => setFace(face)}>${face}</button>`)}
      </div>
    </div>
    <div class="fields">
      <${Select} label="Your dice" options=${counts} value=${hand.length} onPick=${(count) => change({ hand: hand.padEnd(count, hand[0]).slice(0, count) })} />
      ${others.map((held, each) => html`
        <${Select} label=${names[each + 1]} options=${counts} value=${held} onPick=${(count) => change({ others: withAt(others, each, count) })} />`)}
      ${lives.map((left, seat) => html`
        <${Select} label=${seat ? `Lives of ${names[seat]}` : "Your lives"} options=${range(1, board.rules.lives)} value=${left}
          onPick=${(count) => change({ lives: withAt(lives, seat, count) })} />`)}
      <${Select} label="Who opens" options=${[...names.entries()]} value=${opener} onPick=${(seat) => change({ opener: seat })} />
      ${board.can_be_palifico && html`<${Tick} checked=${palifico} onPick=${(is) => change({ palifico: is })}>Palifico round<//>`}
    </div>`;
}

function SkullFields({ board, onChange }) {
  const { discs, scores, starter, has_skull: hasSkull } = board.setup;
  const names = namesIn(board);
  const full = board.rules.flowers + 1;
  const change = (changes) => onChange(() => changes);
  const setDiscs = (seat, count) => change({ discs: withAt(discs, seat, count), has_skull: hasSkull || (seat === board.you && count === full) });
  return html`
    <small>Before the first move</small>
    <div class="fields">
      ${discs.map((held, seat) => html`
        <div>
          <${Select} label=${seat === board.you ? "Your discs" : names[seat]} options=${range(seat === board.you ? 1 : 0, full)} value=${held}
            onPick=${(count) => setDiscs(seat, count)} />
          ${board.rules.wins > 1 && html`
            <${Tick} aria-label="A star for ${names[seat]}" checked=${scores[seat] > 0}
              onPick=${(has) => change({ scores: withAt(scores, seat, Number(has)) })}><span class="score">★</span><//>`}
        </div>`)}
    </div>
    <div class="fields">
      <${Select} label="Who starts" options=${[...names.entries()]} value=${starter} onPick=${(seat) => change({ starter: seat })} />
      ${discs[board.you] < full && html`<${Tick} checked=${hasSkull} onPick=${(has) => change({ has_skull: has })}>You still have your skull<//>`}
    </div>`;
}
