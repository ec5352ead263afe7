// Fills the panes with one step. Whatever came from the program enters the page as a text node.

/** @import { Method, Recording, Step, Value, Variable } from "./recording.js" */

const PREVIEWED_MEMBERS = 10;
const OUTPUT_LINES = 500;

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, children) {
  const made = Object.assign(document.createElement(tag), { className });
  children.forEach((child) => made.append(child));
  return made;
}

const faint = (/** @type {string} */ text) => element("span", "faint", [text]);

/**
 * @param {string} id
 * @param {(Node | string)[]} children
 */
function fill(id, children) {
  byId(id).replaceChildren();
  children.forEach((child) => byId(id).append(child));
}

/**
 * Marks the current row of a listing and those that belong with it, and scrolls to it.
 * @param {HTMLElement} pane
 * @param {number} current
 * @param {(row: number) => boolean} isRelated
 */
function mark(pane, current, isRelated) {
  [...pane.children].forEach((row, at) => {
    row.classList.toggle("current", at === current);
    row.classList.toggle("related", isRelated(at));
  });
  reveal(pane, pane.children[current]);
}

/**
 * Scrolls a pane so that a row is well inside it.
 * @param {HTMLElement} pane
 * @param {Element | null | undefined} row
 */
function reveal(pane, row) {
  if (!(row instanceof HTMLElement)) return;
  const top = row.offsetTop - pane.scrollTop;
  if (top < row.offsetHeight || top > pane.clientHeight - 2 * row.offsetHeight) {
    pane.scrollTop = row.offsetTop - pane.clientHeight / 2;
  }
}

export class Panes {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    /** @type {Set<number>} */
    this.opened = new Set();
    /** @type {Method | undefined} */
    this.listed = undefined;
  }

  /** @param {Step} step */
  show(step) {
    const [, op, operands] = step.method.code[step.index];
    const [meaning, href] = this.recording.data.opcodes[op];
    const link = Object.assign(element("a", "", ["specification"]), { href, target: "_blank", rel: "noreferrer" });
    fill("place", [`in ${step.method.label}, thread ${step.threadName}`]);
    fill("notes", [step.notes.join("; ")]);
    fill("explanation", [faint("About to run "), element("b", "", [`${op} ${operands}`.trim()]), `: ${meaning} `, link]);
    this.showCode(step.method, step.index);
    this.showValues(step);
    const monitors = step.monitors.map(([text]) => element("div", "row value", [`locked ${text}`]));
    fill("calls", [...monitors, ...step.calls.map((call) => element("div", "row", [call]))]);
    this.showOutput(step.outputLength);
  }

  /** What comes after the last step. */
  showEnding() {
    const { notes, status, cut } = this.recording.data.ending;
    ["place", "stack", "locals", "calls"].forEach((id) => fill(id, []));
    fill("notes", [cut ? "" : notes.join("; ")]);
    const ending = cut ? "The recording was cut here. The program ran on and ended" : "The program has ended";
    fill("explanation", [element("b", "", [`${ending} with exit status ${status}.`])]);
    if (this.recording.count > 0) this.showCode(this.recording.place(this.recording.count - 1).method, -1);
    this.showOutput(Infinity);
  }

  /**
   * @param {Method} method
   * @param {number} index
   */
  showCode(method, index) {
    /** @type {(visit: number, number: number, text: string) => HTMLElement} */
    const row = (visit, number, text) => {
      const made = element("div", "row", [faint(`${number}`.padStart(4) + "  "), text]);
      made.dataset.visit = `${visit}`;
      return made;
    };
    if (method.source === null) {
      fill("source", [element("div", "row faint", ["The source file was not found when this run was recorded."])]);
    } else if (method.source !== this.listed?.source) {
      fill("source", this.recording.data.sources[method.source].map((text, at) => row(at + 1, at + 1, text)));
    }
    if (method !== this.listed) {
      fill("file", [method.file ?? "Source"]);
      fill("bytecode", method.code.map(([pc, op, operands], at) => row(at, pc, `${op} ${operands}`)));
      this.listed = method;
    }
    const line = method.code[index]?.[3] ?? 0;
    mark(byId("source"), method.source === null ? -1 : line - 1, () => false);
    mark(byId("bytecode"), index, (at) => method.code[at][3] === line);
  }

  /** @param {Step} step */
  showValues(step) {
    const earlier = this.recording.previousInFrame(step);
    const stack = step.stack.map((value, at) => {
      const rows = this.rows(step, "", value, earlier !== undefined && earlier.stack[at] !== value, new Set());
      if (!["object", "null"].includes(value[1])) rows[0].append(faint(`  ${value[1]}`));
      return rows;
    });
    fill("stack", stack.length ? stack.reverse().flat() : [element("div", "faint", ["  empty"])]);
    const unfolded = new Set();
    /** @type {(prefix: string, now: Variable[], before: Variable[] | undefined) => HTMLElement[]} */
    const variables = (prefix, now, before) =>
      now.flatMap(({ name, value }) => {
        const changed = before?.every((other) => other.name !== name || other.value !== value) ?? false;
        return this.rows(step, `${prefix}${name} = `, value, changed, unfolded);
      });
    fill("locals", [...variables("", step.locals, earlier?.locals), ...variables("static ", step.statics, earlier?.statics)]);
    reveal(byId("locals"), byId("locals").querySelector(".changed"));
  }

  /**
   * A value's row, and its members if it is open. An object unfolds only once, which also ends cycles.
   * @param {Step} step
   * @param {string} label
   * @param {Value} value
   * @param {boolean} changed
   * @param {Set<number>} unfolded
   * @returns {HTMLElement[]}
   */
  rows(step, label, value, changed, unfolded) {
    const [text, , id] = value;
    const row = element("div", changed ? "row changed" : "row", [label, element("span", "value", [text])]);
    const contents = this.recording.contents(value, step.number);
    if (!contents) return [row];
    const { members, omitted } = contents;
    const isOpen = this.opened.has(id) && !unfolded.has(id);
    Object.assign(row, { tabIndex: 0, role: "button", ariaExpanded: `${isOpen}` }).dataset.object = `${id}`;
    row.lastChild?.before(faint(isOpen ? "▾ " : "▸ "));
    if (isOpen) {
      unfolded.add(id);
      const inner = members.flatMap((member) => this.rows(step, `${member.name} = `, member.value, member.changed, unfolded));
      return [row, element("div", "members", omitted ? [...inner, faint(` and ${omitted} more`)] : inner)];
    }
    const preview = members.slice(0, PREVIEWED_MEMBERS).map(({ name, value }) => (name[0] === "[" ? "" : `${name}=`) + value[0]);
    row.append(faint(` {${preview.join(", ")}${members.length > preview.length ? ", ..." : ""}}`));
    if (members.some((member) => member.changed)) row.classList.add("changed");
    return [row];
  }

  /** @param {number} length */
  showOutput(length) {
    fill("output", [this.recording.output(length).split("\n").slice(-OUTPUT_LINES).join("\n")]);
    byId("output").scrollTop = byId("output").scrollHeight;
  }
}
