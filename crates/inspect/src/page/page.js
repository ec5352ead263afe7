// Draws a class file's structure beside its bytes. Text from the file only ever becomes text nodes.
// The address holds the selection, so links can be shared and the browser's Back button works.

/**
 * A node of `--json`. This script adds `parent`.
 * @typedef {object} Part
 * @property {string} name
 * @property {number} offset
 * @property {number} length
 * @property {string} text
 * @property {string | number} [value]
 * @property {number} [pc]
 * @property {string} [op]
 * @property {number} [index]
 * @property {number} [refers_to]
 * @property {number} [jumps_to]
 * @property {string} [bytes]
 * @property {Part[]} [children]
 * @property {Part} [parent]
 */

/** @typedef {{offset: number, cause: string}} Fault */
/** @typedef {{size: number, errors: Fault[], children: Part[]}} ClassFile */

const BYTES_PER_ROW = 16;
/** `--row` in the style sheet. */
const ROW_HEIGHT = 22;
/** A class with fewer instructions starts with all of them in view. */
const FEW_INSTRUCTIONS = 300;
const MOST_LINKS = 40;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const [tree, hex, hexRows, details] = ["tree", "hex", "hex-rows", "details"].map(byId);
const search = /** @type {HTMLInputElement} */ (byId("search"));
const chooser = /** @type {HTMLSelectElement} */ (byId("classes"));
const sources = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-class]")]);

/** @type {{specification: string, opcodes: Record<string, {meaning: string, stack: string, link: string}>}} */
const reference = JSON.parse(byId("reference").textContent);
/** @type {Map<string, [section: string, meaning: string]>} */
const glossary = new Map(Object.entries(JSON.parse(byId("glossary").textContent)));

/** @param {number} position The class's position on the page. */
function load(position) {
  /** @type {ClassFile} */
  const file = JSON.parse(sources[position].textContent);
  /** @type {Part[]} Each one before its children. */
  const parts = [];
  /** @type {Part[]} The leaf that holds each byte. */
  const leaves = new Array(file.size);
  /** @type {Map<number, Part>} */
  const constants = new Map();
  let digits = "";
  /** @type {(part: Part, parent?: Part) => void} */
  const visit = (part, parent) => {
    part.parent = parent;
    parts.push(part);
    if (part.index) constants.set(part.index, part);
    part.children?.forEach((child) => visit(child, part));
    if (part.bytes) {
      digits += part.bytes;
      leaves.fill(part, part.offset, part.offset + part.length);
    }
  };
  file.children.forEach((part) => visit(part));
  const faulty = new Set(file.errors.map((fault) => fault.offset));
  const faultyParts = new Set([...faulty].flatMap((offset) => lineage(leaves[Math.min(offset, file.size - 1)])));
  /** @type {Map<Part, HTMLElement>} The tree's items, which are made when they first come into view. */
  const items = new Map();
  return { ...file, position, parts, leaves, constants, digits, faulty, faultyParts, items };
}

/** @type {ReturnType<typeof load>} */
let file;
/** @type {Part | undefined} */
let selected;
/** @type {Part | undefined} */
let hovered;
/** @type {Part[]} */
let matches = [];

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} content
 */
function element(tag, attributes, ...content) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...content);
  return made;
}

/** @type {(part?: Part) => Part[]} A part and those around it, outermost first. */
const lineage = (part) => (part ? [...lineage(part.parent), part] : []);
/** @type {(part: Part | undefined, offset: number) => boolean} */
const holds = (part, offset) => !!part && part.offset <= offset && offset < part.offset + part.length;
/** @param {number} offset */
const inHex = (offset) => `0x${offset.toString(16)}`;
/** @type {(count: number) => string} */
const inBytes = (count) => `${count.toLocaleString("en")} ${count === 1 ? "byte" : "bytes"}`;
/** @param {Part} part */
const heading = (part) => (part.op ? `${part.pc}:` : part.index ? `#${part.index} ${part.value}` : part.name);
/** @param {Part} part */
const label = (part) =>
  [heading(part), part.op, part.refers_to && `#${part.refers_to}`, part.text].filter(Boolean).join(" ");
/** @param {Part} part */
const address = (part) => `#class=${file.position}&at=${inHex(part.offset)}&depth=${lineage(part).length}`;
/** @type {(part: Part | undefined, text: string) => Node | string} */
const linkTo = (part, text) => (part ? element("a", { href: address(part) }, text) : text);
/** @type {(href: string, text: string, attributes?: Record<string, string>) => HTMLElement} */
const linkOut = (href, text, attributes) =>
  element("a", { href, target: "_blank", rel: "noreferrer", ...attributes }, text);

// The tree

/**
 * @param {Part} part
 * @returns {(Node | string)[]}
 */
function describe(part) {
  /** @type {(Node | string)[]} */
  const content = [element("span", { class: "name" }, heading(part)), " "];
  const opcode = part.op && reference.opcodes[part.op];
  if (opcode) content.push(element("span", { class: "op", title: opcode.meaning }, `${part.op}`), " ");
  if (part.refers_to) content.push(linkTo(file.constants.get(part.refers_to), `#${part.refers_to}`), " ");
  const target = part.jumps_to === undefined ? undefined : file.leaves[part.jumps_to];
  content.push(linkTo(target?.name === "opcode" ? target.parent : target, part.text));
  if (opcode) content.push(linkOut(opcode.link, "spec", { class: "specification" }));
  return content;
}

/** @param {Part} part */
function treeItem(part) {
  const toggle = element("span", { class: "toggle" });
  const row = element("div", { class: "row", "data-offset": `${part.offset}` }, toggle, ...describe(part));
  const item = element("li", { role: "treeitem", id: `part-${file.items.size}` }, row);
  row.classList.toggle("faulty", file.faultyParts.has(part));
  if (part.children) item.ariaExpanded = "false";
  row.onmouseenter = () => hover(part);
  row.onclick = (event) => {
    if (event.target instanceof HTMLAnchorElement) return choose(part, { reveal: false });
    // The first click on an open row only selects it.
    setOpen(part, !isOpen(part) || (event.target !== toggle && selected !== part));
    choose(part);
  };
  file.items.set(part, item);
  return item;
}

/** @param {Part} part */
const isOpen = (part) => file.items.get(part)?.ariaExpanded === "true";

/** @type {(part: Part, open: boolean) => void} */
function setOpen(part, open) {
  const item = file.items.get(part);
  if (!item || !part.children) return;
  if (open && item.children.length === 1) {
    const list = item.appendChild(element("ul", { role: "group" }));
    for (const child of part.children) list.append(treeItem(child));
  }
  item.ariaExpanded = `${open}`;
  // Who opens a method wants its instructions.
  if (open) part.children.filter(leadsToCode).forEach((child) => setOpen(child, true));
}

/** @param {Part} part */
const leadsToCode = (part) => part.name === "code" || (part.name === "attribute" && part.text === "Code");

/** @param {KeyboardEvent} event */
function moveInTree(event) {
  const visible = file.parts.filter((part) => !part.parent || lineage(part.parent).every(isOpen));
  const here = selected ? visible.indexOf(selected) : -1;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "ArrowDown") choose(visible[here + 1]);
  else if (event.key === "ArrowUp") choose(visible[here - 1]);
  else if (!selected) return;
  else if (event.key === "ArrowRight") setOpen(selected, true);
  else if (event.key === "ArrowLeft" && isOpen(selected)) setOpen(selected, false);
  else if (event.key === "ArrowLeft") choose(selected.parent);
  else return;
  event.preventDefault();
}

// The bytes. Only the rows in view exist.

function drawBytes() {
  const total = Math.ceil(file.size / BYTES_PER_ROW);
  const first = Math.min(total, Math.floor(hex.scrollTop / ROW_HEIGHT));
  const count = Math.min(total - first, Math.ceil(hex.clientHeight / ROW_HEIGHT) + 1);
  hexRows.style.height = `${total * ROW_HEIGHT}px`;
  hexRows.style.paddingTop = `${first * ROW_HEIGHT}px`;
  hexRows.replaceChildren(...Array.from({ length: count }, (_, row) => hexRow((first + row) * BYTES_PER_ROW)));
  markBytes();
}

/** @param {number} start */
function hexRow(start) {
  const row = element("div", {}, element("span", { class: "offset" }, `${start.toString(16).padStart(6, "0")} `));
  let characters = " ".repeat(1 + 3 * Math.max(0, start + BYTES_PER_ROW - file.size));
  for (let offset = start; offset < Math.min(file.size, start + BYTES_PER_ROW); offset++) {
    const [digits, leaf] = [file.digits.slice(2 * offset, 2 * offset + 2), file.leaves[offset]];
    const cell = row.appendChild(element("span", { class: "byte", "data-offset": `${offset}` }, digits));
    cell.classList.toggle("first", leaf.offset === offset);
    cell.classList.toggle("instruction", !!(leaf.op ?? leaf.parent?.op));
    cell.classList.toggle("unread", leaf.name === "unread");
    cell.classList.toggle("faulty", file.faulty.has(offset));
    cell.title = `${inHex(offset)}: ${label(leaf).slice(0, 200)}`;
    cell.onmouseenter = () => hover(leaf);
    cell.onclick = () => choose(leaf);
    characters += String.fromCharCode(parseInt(digits, 16)).replace(/[^ -~]/, "·");
  }
  const isCutHere = file.faulty.has(file.size) && start + BYTES_PER_ROW >= file.size;
  if (isCutHere) row.append(element("span", { class: "cut" }, " the file is cut here "));
  else row.append(element("span", { class: "characters" }, characters));
  return row;
}

function markBytes() {
  for (const cell of hexRows.querySelectorAll(".byte")) {
    const offset = Number(cell.getAttribute("data-offset"));
    cell.classList.toggle("selected", holds(selected, offset));
    cell.classList.toggle("hovered", holds(hovered, offset));
  }
}

/** @param {Part} [part] */
function hover(part) {
  hovered = part;
  markBytes();
}

// The selection

/** @param {Part} part */
function explanation(part) {
  const paragraph = element("p", {});
  if (part.op) {
    const { meaning, stack, link } = reference.opcodes[part.op];
    const effect = stack === "->" ? "unchanged" : stack.replace("->", "→");
    paragraph.append(`${meaning} Stack: `, element("code", {}, effect), ". ", linkOut(link, "Specification"));
    return paragraph;
  }
  // A part without an entry of its own is explained by the nearest one around it.
  /** @param {Part} it */
  const kind = (it) => (it.name === "attribute" ? it.text : it.index ? `${it.value}` : "");
  const keys = lineage(part).flatMap((it) => [it.name, kind(it)]);
  const key = keys.findLast((it) => glossary.has(it)) ?? "";
  const [section, meaning] = glossary.get(key) ?? ["4.1", ""];
  const link = linkOut(`${reference.specification}jvms-4.html#jvms-${section}`, `Specification §${section}`);
  paragraph.append(element("b", {}, `${key}: `), `${meaning} `, link);
  return paragraph;
}

/** @param {Part} part */
function showDetails(part) {
  const path = lineage(part.parent).flatMap((outer) => [linkTo(outer, label(outer).slice(0, 60)), " › "]);
  const faults = file.errors.filter((fault) => holds(part, Math.min(fault.offset, file.size - 1))).slice(0, 3);
  details.replaceChildren(
    element("p", {}, element("code", {}, ...describe(part))),
    ...faults.map((fault) => element("p", { class: "faulty" }, `Error at ${inHex(fault.offset)}: ${fault.cause}`)),
    explanation(part),
    element("p", { class: "where" }, ...path, `${inBytes(part.length)} at offset ${inHex(part.offset)}`),
  );
  const uses = part.index ? file.parts.filter((user) => user.refers_to === part.index) : [];
  details.append(listOf("Used by ", uses.map((user) => linkTo(user, describeUse(user))), "uses"));
}

/** @type {(opening: string, links: (Node | string)[], id: string) => Node | string} */
function listOf(opening, links, id) {
  const shown = links.slice(0, MOST_LINKS).flatMap((link) => [" · ", link]);
  const more = links.length > MOST_LINKS ? ` and ${links.length - MOST_LINKS} more` : "";
  return links.length > 0 ? element("p", { id }, opening, ...shown.slice(1), more) : "";
}

/** @param {Part} user */
function describeUse(user) {
  const owner = lineage(user)[1];
  if (!owner || owner === user) return user.name;
  return owner.index ? heading(owner) : `${user.op ? `${user.op} at ${user.pc}` : user.name} in ${owner.text}`;
}

/** @type {(part: Part, reveal: boolean) => void} */
function select(part, reveal) {
  selected = part;
  lineage(part.parent).filter((outer) => !isOpen(outer)).forEach((outer) => setOpen(outer, true));
  const item = /** @type {HTMLElement} */ (file.items.get(part));
  const row = item.children[0];
  tree.querySelector(".selected")?.classList.remove("selected");
  row.classList.add("selected");
  tree.setAttribute("aria-activedescendant", item.id);
  showDetails(part);
  if (reveal) {
    const [box, pane] = [row.getBoundingClientRect(), tree.getBoundingClientRect()];
    const isNear = box.top > pane.top - 2 * ROW_HEIGHT && box.bottom < pane.bottom + 2 * ROW_HEIGHT;
    row.scrollIntoView({ block: isNear ? "nearest" : "center" });
    const top = Math.floor(part.offset / BYTES_PER_ROW) * ROW_HEIGHT;
    const isInView = hex.scrollTop <= top && top + ROW_HEIGHT <= hex.scrollTop + hex.clientHeight;
    const reachesIntoView = holds(part, (hex.scrollTop / ROW_HEIGHT) * BYTES_PER_ROW);
    if (!isInView && !reachesIntoView) hex.scrollTop = top - hex.clientHeight / 3;
  }
  markBytes();
}

/**
 * Selects without a new entry in the history: only followed links make one.
 * @param {Part} [part]
 */
function choose(part, { reveal = true } = {}) {
  if (!part) return;
  history.replaceState(null, "", address(part));
  select(part, reveal);
}

function findMatches() {
  const query = search.value.trim().toLowerCase();
  if (/^#\d+$/.test(query)) {
    const index = Number(query.slice(1));
    const uses = file.parts.filter((part) => part.refers_to === index);
    matches = [...file.parts.filter((part) => part.index === index), ...uses];
  } else if (/^0x[\da-f]+$/.test(query)) {
    matches = file.leaves.slice(Number(query), Number(query) + 1);
  } else {
    const found = new Set(query ? file.parts.filter((part) => label(part).toLowerCase().includes(query)) : []);
    // A group repeats the text of its parts, and one stop is enough.
    matches = [...found].filter((part) => part.children || !part.parent || !found.has(part.parent));
  }
  showMatch(0);
}

/** @param {number} step */
function showMatch(step) {
  const current = selected && step ? matches.indexOf(selected) : -1;
  const position = current < 0 ? 0 : (current + step + matches.length) % matches.length;
  const count = matches.length > 0 ? `${position + 1} of ${matches.length}` : "no match";
  byId("matches").textContent = search.value.trim() && count;
  choose(matches[position]);
}

/** @param {number} position */
function showClass(position) {
  file = load(position);
  [selected, matches, search.value, chooser.selectedIndex] = [undefined, [], "", position];
  byId("matches").textContent = "";
  byId("size").textContent = `class file, ${inBytes(file.size)}`;
  const errors = file.errors.slice(0, 100).map(({ offset, cause }) => {
    const place = linkTo(file.leaves[Math.min(offset, file.size - 1)], `Error at byte ${inHex(offset)}`);
    return element("p", {}, place, `: ${cause}`);
  });
  byId("errors").replaceChildren(...errors);
  tree.replaceChildren(...file.children.map(treeItem));
  const isSmall = file.parts.filter((part) => part.op).length < FEW_INSTRUCTIONS;
  for (const part of file.parts) {
    if (part.name === "methods" || part.name === "fields" || (isSmall && part.name === "method")) setOpen(part, true);
  }
  const bodies = file.parts.filter((part) => part.name === "code" && part.children);
  const shortcuts = bodies.map((body) => linkTo(body.children?.[0], lineage(body)[1].text.split(":")[0]));
  details.replaceChildren(
    element("p", {}, "This is a compiled Java class. Select a row or a byte, and this panel explains it."),
    element("p", {}, "A link such as #7 leads to that constant, and the browser's Back button returns."),
    listOf("Go to the instructions of ", shortcuts, "shortcuts"),
  );
  tree.scrollTop = hex.scrollTop = 0;
  drawBytes();
}

function followAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const position = Number(wanted.get("class")) in sources ? Number(wanted.get("class")) : 0;
  if (file?.position !== position) showClass(position);
  const firstFault = file.errors.length > 0 ? Math.min(file.errors[0].offset, file.size - 1) : -1;
  const parts = lineage(file.leaves[Number(wanted.get("at") ?? firstFault)]);
  const part = parts[Number(wanted.get("depth")) - 1] ?? parts.at(-1);
  if (!part) return;
  select(part, true);
  // A constant's own references can then be followed too.
  if (part.index) setOpen(part, true);
}

for (const source of sources) chooser.add(new Option(source.dataset.class));
chooser.hidden = sources.length === 1;
byId("title").hidden = !chooser.hidden;
chooser.onchange = () => (location.hash = `class=${chooser.selectedIndex}`);
tree.onkeydown = moveInTree;
hex.onclick = () => tree.focus();
tree.onmouseleave = hex.onmouseleave = () => hover();
hex.onscroll = window.onresize = drawBytes;
search.oninput = findMatches;
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter") showMatch(event.shiftKey ? -1 : 1);
});
byId("next").onclick = () => showMatch(1);
byId("previous").onclick = () => showMatch(-1);
window.onhashchange = followAddress;
followAddress();
tree.focus();
