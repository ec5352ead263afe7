// Moves through the recording: buttons, keys, the timeline and the address.

import { Panes, byId } from "./panes.js";
import { Recording } from "./recording.js";

/** Browsers refuse a flood of changes to the address, so it follows the steps at this pace in milliseconds. */
const ADDRESS_DELAY = 150;
const SHORTEST_TICK = 40;

const recording = new Recording(JSON.parse(byId("recording").textContent ?? ""));
const panes = new Panes(recording);
const timeline = /** @type {HTMLInputElement} */ (byId("timeline"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));

/** The step that is shown. One past the last is the ending. */
let shown = 0;
let playTimer = 0;
let addressTimer = 0;

function updateAddress() {
  addressTimer = 0;
  history.replaceState(null, "", `#step=${shown + 1}`);
}

/** @param {number} number */
function show(number) {
  shown = Math.max(0, Math.min(number, recording.count));
  const total = recording.count.toLocaleString("en");
  if (shown < recording.count) {
    panes.show(recording.step(shown));
    byId("position").textContent = `Step ${(shown + 1).toLocaleString("en")} of ${total}`;
  } else {
    panes.showEnding();
    byId("position").textContent = `After all ${total} steps`;
    pause();
  }
  timeline.value = `${shown + 1}`;
  byId("link").textContent = "Copy link";
  addressTimer ||= window.setTimeout(updateAddress, ADDRESS_DELAY);
}

function pause() {
  clearTimeout(playTimer);
  playTimer = 0;
  byId("playing").textContent = "Play";
}

/** @param {number} number */
function play(number) {
  const tick = Math.max(SHORTEST_TICK, 1000 / Number(speed.value));
  playTimer = window.setTimeout(() => play(shown + Math.round((tick * Number(speed.value)) / 1000)), tick);
  byId("playing").textContent = "Pause";
  show(number);
}

/** @param {number | undefined} number */
function go(number) {
  pause();
  show(number ?? recording.count);
}

/**
 * Goes to this thread's next step that is at least `levels` calls further out.
 * @param {number} levels
 */
function leave(levels) {
  if (shown === recording.count) return;
  const from = recording.place(shown);
  go(recording.find(shown, 1, ({ thread, depth }) => thread === from.thread && depth <= from.depth - levels));
}

/**
 * Goes to the next step at a wanted instruction that follows a step elsewhere, starting over at the end.
 * @param {Parameters<Recording["find"]>[2]} wanted
 */
function visit(wanted) {
  const elsewhere = recording.find(shown - 1, 1, (place) => !wanted(place)) ?? shown;
  const number = recording.find(elsewhere, 1, wanted) ?? recording.find(-1, 1, wanted);
  if (number === undefined) byId("notes").textContent = "No recorded step is there.";
  else go(number);
}

/** @type {[button: string, key: string, action: () => void][]} */
const controls = [
  ["first", "Home", () => go(0)],
  ["back", "ArrowLeft", () => go(shown - 1)],
  ["step", "ArrowRight", () => go(shown + 1)],
  ["over", "ArrowDown", () => leave(0)],
  ["out", "ArrowUp", () => leave(1)],
  ["last", "End", () => go(recording.count)],
  ["play", " ", () => (playTimer ? pause() : play(shown < recording.count ? shown + 1 : 0))],
];

/** @param {KeyboardEvent} event */
function press(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const control = controls.find(([, key]) => key === event.key);
  if (event.key === "Enter") {
    choose(event);
  } else if (control && (event.target !== speed || ["ArrowLeft", "ArrowRight"].includes(event.key))) {
    event.preventDefault();
    control[2]();
  }
}

/**
 * Opens or closes an object, or goes to a line or an instruction.
 * @param {Event} event
 */
function choose({ target }) {
  const row = target instanceof Element ? target.closest(".row") : null;
  if (!(row instanceof HTMLElement)) return;
  const { object, visit: at } = row.dataset;
  const pane = row.closest("section > div");
  if (object) {
    if (!panes.opened.delete(Number(object))) panes.opened.add(Number(object));
    show(shown);
    /** @type {HTMLElement | null | undefined} */ (pane?.querySelector(`[data-object="${object}"]`))?.focus();
  } else if (at && pane === byId("source")) {
    visit(({ method, index }) => method.source === panes.listed?.source && method.code[index][3] === Number(at));
  } else if (at) {
    visit(({ method, index }) => method === panes.listed && index === Number(at));
  }
}

/** Draws the depth of the call stack over time, and marks the throws. */
function drawDepths() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("depths"));
  const [width, height] = [(canvas.width = canvas.clientWidth), (canvas.height = canvas.clientHeight)];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const columns = Array.from({ length: recording.count ? width : 0 }, (_, x) => {
    const column = { depth: 0, throws: false };
    for (let number = Math.floor((x * recording.count) / width); number * width < (x + 1) * recording.count; number++) {
      column.depth = Math.max(column.depth, recording.place(number).depth);
      column.throws ||= recording.notes(number).some((note) => /^(throw|catch) /.test(note));
    }
    return column;
  });
  const depths = columns.map(({ depth }) => depth);
  const [floor, top] = [Math.min(...depths) - 1, Math.max(...depths)];
  columns.forEach(({ depth, throws }, x) => {
    pen.fillStyle = throws ? "#e5484d" : "#5b8def77";
    pen.fillRect(x, height, 1, -Math.max(1, (height * (depth - floor)) / Math.max(top - floor, 3)));
  });
}

function followAddress() {
  go(Number(/\d+/.exec(location.hash)?.[0] ?? 1) - 1);
}

function copyLink() {
  updateAddress();
  const say = (/** @type {string} */ text) => () => (byId("link").textContent = text);
  Promise.resolve().then(() => navigator.clipboard.writeText(location.href)).then(say("Copied"), say("Copy the address bar"));
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

controls.forEach(([button, , action]) => byId(button).addEventListener("click", action));
byId("link").addEventListener("click", copyLink);
byId("theme").addEventListener("click", switchTheme);
byId("depths").addEventListener("click", (event) => go(Math.floor((event.offsetX / byId("depths").clientWidth) * recording.count)));
timeline.addEventListener("input", () => go(Number(timeline.value) - 1));
document.addEventListener("click", choose);
document.addEventListener("keydown", press);
window.addEventListener("hashchange", followAddress);
window.addEventListener("resize", drawDepths);

if (recording.data.ending.cut || recording.count === 0) {
  byId("warning").hidden = false;
  byId("warning").textContent = recording.data.ending.cut
    ? `The recording was cut after ${recording.count.toLocaleString("en")} steps. The program ran on to its end.`
    : "Nothing was recorded: none of the chosen code ran.";
}
timeline.max = `${recording.count + 1}`;
followAddress();
drawDepths();
