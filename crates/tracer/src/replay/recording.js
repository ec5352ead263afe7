// Unpacks the tables that recording.rs writes. Steps are counted from 0 here, and from 1 for the reader.

/**
 * @typedef {[pc: number, op: string, operands: string, line: number | null]} Instruction
 * @typedef {{label: string, class: string, file: string | null, source: number | null, code: Instruction[]}} Method
 * @typedef {[text: string, type: string, objectId: number]} Value
 * @typedef {{name: string, value: Value}} Variable
 * @typedef {{names: number, omitted: number, changes: number[][], seen: [number, number][]}} Life
 *
 * @typedef {object} Data
 * @property {{status: number, cut: boolean, notes: string[]}} ending
 * @property {[droppedBytes: number, text: string]} output
 * @property {Method[]} methods
 * @property {Record<string, [meaning: string, link: string]>} opcodes
 * @property {string[][]} sources
 * @property {Value[]} values
 * @property {string[]} texts
 * @property {number[][]} lists
 * @property {Record<number, Life | undefined>} objects
 * @property {number[]} steps
 *
 * @typedef {ReturnType<Recording["step"]>} Step
 */

const ROW_LENGTH = 11;

/**
 * The last of `count` indexes for which `holds` is true, given that those come first; or -1.
 * @param {number} count
 * @param {(index: number) => boolean} holds
 */
function lastWhere(count, holds) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = holds(middle) ? [middle + 1, high] : [low, middle];
  }
  return low - 1;
}

export class Recording {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.count = data.steps.length / ROW_LENGTH;
    this.outputBytes = new TextEncoder().encode(data.output[1]);
  }

  /**
   * Where a step is, which is cheap enough to ask of every step.
   * @param {number} number
   */
  place(number) {
    const { steps, methods, lists } = this.data;
    const row = number * ROW_LENGTH;
    return { method: methods[steps[row]], index: steps[row + 1], thread: lists[steps[row + 2]][0], depth: steps[row + 3] };
  }

  /** @param {number} number */
  notes(number) {
    return this.data.lists[this.data.steps[number * ROW_LENGTH + 9]].map((text) => this.data.texts[text]);
  }

  /** @param {number} number */
  step(number) {
    const { steps, lists, texts, values } = this.data;
    const column = (/** @type {number} */ index) => steps[number * ROW_LENGTH + index];
    /** @type {(list: number[]) => Variable[]} */
    const variables = (list) => list.flatMap((name, at) => (at % 2 ? [] : { name: texts[name], value: values[list[at + 1]] }));
    return {
      number,
      ...this.place(number),
      threadName: texts[lists[column(2)][1]],
      stack: lists[column(4)].map((value) => values[value]),
      locals: variables(lists[column(5)]),
      statics: variables(lists[column(6)]),
      calls: lists[column(7)].map((text) => texts[text]),
      monitors: lists[column(8)].map((value) => values[value]),
      notes: this.notes(number),
      outputLength: column(10),
    };
  }

  /**
   * The nearest step after or before `from` whose place is wanted.
   * @param {number} from
   * @param {1 | -1} direction
   * @param {(place: ReturnType<Recording["place"]>) => boolean} wanted
   */
  find(from, direction, wanted) {
    for (let number = from + direction; number >= 0 && number < this.count; number += direction) {
      if (wanted(this.place(number))) return number;
    }
    return undefined;
  }

  /**
   * The step before this one in the same call of its method.
   * @param {Step} step
   */
  previousInFrame(step) {
    const number = this.find(step.number, -1, ({ thread, depth }) => thread === step.thread && depth <= step.depth);
    const earlier = number === undefined ? undefined : this.step(number);
    return earlier?.depth === step.depth && earlier.method === step.method ? earlier : undefined;
  }

  /**
   * What the object that a value refers to held at a step, if it was copied then.
   * @param {Value} value
   * @param {number} number
   */
  contents([, , id], number) {
    const { objects, lists, texts, values } = this.data;
    const life = objects[id];
    const stretch = life?.seen[lastWhere(life.seen.length, (at) => life.seen[at][0] <= number)];
    if (!life?.changes.length || !stretch || stretch[1] < number) return undefined;
    const members = life.changes.map((changes, member) => {
      const at = 2 * lastWhere(changes.length / 2, (pair) => changes[2 * pair] <= number);
      const changed = at > 0 && changes[at] === number;
      return { name: texts[lists[life.names][member]], value: values[changes[at + 1]], changed };
    });
    return { members, omitted: life.omitted };
  }

  /**
   * The program's output when it had this length in bytes.
   * @param {number} length
   */
  output(length) {
    const end = Math.max(0, Math.min(length - this.data.output[0], this.outputBytes.length));
    return new TextDecoder().decode(this.outputBytes.subarray(0, end));
  }
}
