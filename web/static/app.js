// The page: its header, and the screen beneath.

import { Drill } from "./drill.js";
import { Entry } from "./entry.js";
import { Help } from "./help.js";
import { Button } from "./input.js";
import { Play } from "./match.js";
import { FileReview } from "./review.js";
import { useIsAway } from "./server.js";
import { everyTab, useStored } from "./storage.js";
import { Study } from "./study.js";
import { Select, html, render, useLayoutEffect, useRef, useState } from "./ui.js";

const PACES = [["1.6", "Slow"], ["1", "Normal"], ["0.45", "Fast"], ["0", "Instant"]];
const SCREENS = new Map([
  ["play", ["Play", Play]], ["study", ["Study", Study]], ["drill", ["Drill", Drill]], ["review", ["Review", FileReview]], ["enter", ["Enter", Entry]],
]);

/** The address's part after the # names it. */
function useScreen() {
  const named = () => [...SCREENS.keys()].find((name) => location.hash.split("?")[0] === `#${name}`) ?? "play";
  const [screen, setScreen] = useState(named);
  useLayoutEffect(() => addEventListener("hashchange", () => setScreen(named())), []);
  useLayoutEffect(() => { scrollTo(0, 0); }, [screen]);
  return screen;
}

function App() {
  const screen = useScreen();
  const [, Screen] = SCREENS.get(screen);
  const [pace, setPace] = useStored(everyTab, "pace", "1");
  const [sound, setSound] = useStored(everyTab, "sound", "true");
  const [topic, setTopic] = useState("perudo");
  const [isHelping, setHelping] = useState(false);
  const isAway = useIsAway();
  return html`
    <header>
      <h1>bluffkit</h1>
      <nav aria-label="Screens">
        ${[...SCREENS].map(([name, [title]]) => html`<a href="#${name}" aria-current=${name === screen ? "page" : null}>${title}</a>`)}
      </nav>
      <div class="settings">
        <${Pace} value=${pace} onPick=${setPace} />
        <button id="sound" class="quiet" aria-pressed=${sound} onClick=${() => setSound(String(sound !== "true"))}>Sound</button>
        <${Button} id="show-rules" class="quiet" keyName="?" onClick=${() => setHelping(true)}>Rules<//>
      </div>
    </header>
    <main>
      ${isAway && html`<p id="away" role="alert">The server does not answer. Is bluffkit serve still running? Trying again…</p>`}
      <${Screen} pace=${Number(pace)} hasSound=${sound === "true"} onTopic=${setTopic} />
    </main>
    ${isHelping && html`<${Help} topic=${topic} onClose=${() => setHelping(false)} />`}`;
}

/** After a pick by mouse it gives up the focus, so that the arrow keys go to the match. */
function Pace({ value, onPick }) {
  const pointedAt = useRef(null);
  const pick = (pace) => {
    pointedAt.current?.blur();
    onPick(pace);
  };
  return html`
    <${Select} id="pace" label="Pace" options=${PACES} value=${value} onPick=${pick}
      onPointerDown=${({ currentTarget }) => { pointedAt.current = currentTarget; }} onKeyDown=${() => { pointedAt.current = null; }} />`;
}

render(html`<${App} />`, document.getElementById("app"));
