// The chance of winning through a match. A mistake is a straight drop; any other change is luck.

import { html, useLayoutEffect, useRef, useState } from "./ui.js";
import { percent, points, sayChance, sayMove } from "./words.js";

const HEIGHT = 220;
const MARGIN = { left: 44, right: 12, top: 12, bottom: 24 };
const LABEL_ROOM = 26; // pixels for a round's number

function useWidth() {
  const box = useRef();
  const [width, setWidth] = useState(600);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return [box, width];
}

export function Chart({ review: { moves, start, winner, names } }) {
  const [box, width] = useWidth();
  const x = (step) => MARGIN.left + ((width - MARGIN.left - MARGIN.right) * step) / (moves.length + 1);
  const highest = Math.max(start, Number(winner === 0), ...moves.map((made) => made.values[made.best]));
  const ceiling = [0.2, 0.4, 0.6, 0.8].find((chance) => chance >= highest) ?? 1;
  const y = (chance) => MARGIN.top + (HEIGHT - MARGIN.top - MARGIN.bottom) * (1 - chance / ceiling);
  const marks = moves.map((made, place) => {
    const before = made.values[made.best];
    return { ...made, at: x(place + 1), before, after: before - made.charged, opensRound: made.round !== moves[place - 1]?.round };
  });
  const line = [[x(0), y(start)], ...marks.flatMap(({ at, before, after }) => [[at, y(before)], [at, y(after)]])];
  if (winner !== null) line.push([x(moves.length + 1), y(winner ? 0 : 1)]);
  const labels = marks.filter((mark) => mark.opensRound)
    .reduce((kept, mark) => (mark.at - (kept.at(-1)?.at ?? MARGIN.left - 16) < LABEL_ROOM ? kept : [...kept, mark]), []);
  const chances = marks.map((mark) => mark.before);
  const summary = `At your choices it ran between ${sayChance(Math.min(...chances))} and ${sayChance(Math.max(...chances))}.`;

  return html`
    <figure class="chart" ref=${box}>
      <svg viewBox="0 0 ${width} ${HEIGHT}" height=${HEIGHT} role="img" aria-label=${summary}>
        ${[0, 0.25, 0.5, 0.75, 1].map((share) => share * ceiling).map((chance) => html`
          <line class="grid" x1=${MARGIN.left} x2=${width - MARGIN.right} y1=${y(chance)} y2=${y(chance)} />
          <text x=${MARGIN.left - 6} y=${y(chance) + 4} text-anchor="end">${percent(chance)}</text>`)}
        <text x="0" y=${HEIGHT - 4}>Round</text>
        ${labels.map(({ at, round }) => html`<text x=${at} y=${HEIGHT - 4} text-anchor="middle">${round}</text>`)}
        <polyline points=${line.join(" ")} />
        ${marks.map(({ at, before, after, round, move, verdict, charged }) => html`
          <g class=${verdict}>
            <title>Round ${round}: ${sayMove(move, names)}, ${sayChance(after)} to win${charged > 0 && `, at a cost of ${points(charged)}`}</title>
            <line x1=${at} x2=${at} y1=${y(before)} y2=${y(after)} />
            <circle cx=${at} cy=${y(after)} r="3.5" />
          </g>`)}
      </svg>
      <figcaption class="dim">Each dot is a choice of yours. A straight drop is what it cost. The slopes are luck and the others' moves.</figcaption>
    </figure>`;
}
