// Draws a graph in SVG. What is already on show stays near its place.

const EDGE = 120; // the length that an edge would like, before zooming
const WIDEST = 1.7; // labels are wider than they are tall, so spare width is used
const MARGIN = { x: 64, y: 60 };
const LONGEST_LABEL = 26;
const GOLDEN_ANGLE = 2.39996;

function element(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  set(made, attributes);
  made.append(...children);
  return made;
}

const set = (target, attributes) => Object.entries(attributes).forEach((pair) => target.setAttribute(...pair));
const short = (text) => (text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text);

// The fewest edges between each two nodes, by Floyd and Warshall.
function hopsBetween(nodes, edges) {
  const hops = nodes.map(() => nodes.map(() => Infinity));
  for (const { a, b } of edges) {
    const [i, j] = [nodes.indexOf(a), nodes.indexOf(b)];
    hops[i][j] = hops[j][i] = 1;
  }
  hops.forEach((via, k) => hops.forEach((row) => via.forEach((rest, j) => (row[j] = Math.min(row[j], row[k] + rest)))));
  return hops;
}

// Moves each pair towards a distance in proportion to its hops, by ever smaller steps.
function settle(nodes, edges, heat) {
  const hops = hopsBetween(nodes, edges);
  const move = (node, dx, dy) => node.isPinned || Object.assign(node, { x: node.x + dx, y: node.y + dy });
  for (; heat > 0.02; heat *= 0.95) {
    const pull = Math.min(heat, 1) * 0.08; // keeps unconnected parts in sight
    for (const node of nodes) move(node, -node.x * pull, -node.y * pull);
    nodes.forEach((a, i) => nodes.slice(0, i).forEach((b, j) => {
      const [dx, dy] = [a.x - b.x, a.y - b.y];
      const distance = Math.hypot(dx, dy) || 1;
      const apart = hops[i][j] < Infinity ? hops[i][j] : Math.max(1, distance / EDGE);
      const share = (Math.min(heat / apart ** 2, 1) * (apart * EDGE - distance)) / distance / 2;
      move(a, dx * share, dy * share);
      move(b, -dx * share, -dy * share);
    }));
  }
}

export class Sky {
  nodes = new Map();
  edges = [];
  view = { x: 0, y: 0, scale: 1, stretch: 1 };

  constructor(svg, onChoose) {
    this.svg = svg;
    new ResizeObserver(() => this.fit()).observe(svg);
    svg.addEventListener("pointerdown", (event) => this.#drag(event));
    svg.addEventListener("click", ({ target }) => this.wasDragged || onChoose(target.closest("[data-id]")?.dataset.id));
  }

  draw({ nodes, edges }) {
    const known = this.nodes;
    this.nodes = new Map(nodes.map((node) => [node.id, { ...known.get(node.id), ...node }]));
    this.edges = edges.map((edge) => ({ ...edge, a: this.nodes.get(edge.from), b: this.nodes.get(edge.to) }));
    const all = [...this.nodes.values()];
    const fresh = all.filter((node) => !known.has(node.id));
    fresh.forEach((node, index) => this.#seat(node, index));
    const hasChanged = fresh.length || all.length !== known.size;
    if (hasChanged) settle(all, this.edges, fresh.length === all.length ? 30 : 1);
    this.svg.querySelector("#edges").replaceChildren(...this.edges.map((edge) => this.#edge(edge)));
    this.svg.querySelector("#nodes").replaceChildren(...all.map((node) => this.#node(node)));
    if (hasChanged) this.fit();
    else this.#place();
  }

  choose(id) {
    for (const each of this.svg.querySelectorAll("[data-id]")) each.classList.toggle("chosen", each.dataset.id === id);
  }

  fit() {
    const extent = (axis, room) => {
      const places = [...this.nodes.values()].map((node) => node[axis]);
      const [low, high] = [Math.min(...places), Math.max(...places)];
      return [(low + high) / 2, (room - 2 * MARGIN[axis]) / (high - low || 1)];
    };
    const [[x, across], [y, down]] = [extent("x", this.svg.clientWidth), extent("y", this.svg.clientHeight)];
    const scale = Math.max(0.45, Math.min(across, down, 1.3));
    this.view = { x, y, scale, stretch: Math.max(1, Math.min(across / scale, WIDEST)) };
    this.#place();
  }

  zoom(factor) {
    this.view.scale = Math.max(0.2, Math.min(this.view.scale * factor, 4));
    this.#place();
  }

  #around(node) {
    return this.edges.filter(({ a, b }) => a === node || b === node);
  }

  // Beside a neighbour that has a place, or else on a spiral.
  #seat(node, index) {
    const near = this.#around(node).flatMap(({ a, b }) => [a, b]).find((each) => "x" in each);
    const reach = near ? EDGE / 2 : EDGE * Math.sqrt(index);
    node.x = (near?.x ?? 0) + reach * Math.cos(index * GOLDEN_ANGLE);
    node.y = (near?.y ?? 0) + reach * Math.sin(index * GOLDEN_ANGLE);
  }

  #node(node) {
    const around = this.#around(node);
    const isPast = around.length && around.every(({ kind }) => kind === "past");
    node.radius = node.kind === "value" ? 3 : Math.min(14, 4 + 2 * Math.sqrt(around.length));
    node.shape = element(
      "g", { class: `node ${node.kind}${isPast ? " past" : ""}`, "data-id": node.id },
      element("title", {}, node.name),
      element("circle", { class: "halo", r: node.radius + 8 }),
      element("circle", { r: node.radius }),
      element("text", { y: node.radius + 17 }, short(node.name)),
    );
    return node.shape;
  }

  #edge(edge) {
    const twins = this.#around(edge.a).filter(({ a, b }) => a === edge.b || b === edge.b);
    edge.bend = (twins.indexOf(edge) - (twins.length - 1) / 2) * 44 * (edge.from < edge.to ? 1 : -1);
    edge.lines = [element("path", { class: "reach" }), element("path", { class: "line" })];
    edge.label = element("text", {}, short(edge.name ?? ""));
    return element("g", { class: `edge ${edge.kind}`, ...(edge.id && { "data-id": edge.id }) }, ...edge.lines, edge.label);
  }

  // Zooming moves things apart and leaves their size alone, so labels stay legible.
  #place() {
    const { x, y, scale, stretch } = this.view;
    const [left, top] = [this.svg.clientWidth / 2, this.svg.clientHeight / 2];
    const at = (node) => [left + (node.x - x) * scale * stretch, top + (node.y - y) * scale];
    this.svg.classList.toggle("far", scale * stretch < 0.75);
    for (const node of this.nodes.values()) set(node.shape, { transform: `translate(${at(node)})` });
    for (const { a, b, bend, lines, label } of this.edges) {
      const [[ax, ay], [bx, by]] = [at(a), at(b)];
      const length = Math.hypot(bx - ax, by - ay) || 1;
      const [ux, uy] = [(bx - ax) / length, (by - ay) / length];
      const middle = (share) => [(ax + bx) / 2 - uy * bend * share, (ay + by) / 2 + ux * bend * share];
      const gap = b.radius + 4;
      for (const line of lines) set(line, { d: `M${ax},${ay} Q${middle(1)} ${bx - ux * gap},${by - uy * gap}` });
      set(label, { transform: `translate(${middle(0.5)})` });
    }
  }

  // A node follows the pointer. Anywhere else, the whole sky does.
  #drag(start) {
    const node = this.nodes.get(start.target.closest(".node")?.dataset.id);
    const [held, sign] = node ? [node, 1] : [this.view, -1];
    const from = { x: held.x, y: held.y };
    const release = new AbortController();
    this.wasDragged = false;
    addEventListener("pointermove", ({ clientX, clientY }) => {
      const [dx, dy] = [clientX - start.clientX, clientY - start.clientY];
      this.wasDragged ||= Math.hypot(dx, dy) > 4;
      if (!this.wasDragged) return;
      held.x = from.x + (sign * dx) / this.view.scale / this.view.stretch;
      held.y = from.y + (sign * dy) / this.view.scale;
      if (node) node.isPinned = true;
      this.#place();
    }, { signal: release.signal });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => release.abort(), { signal: release.signal });
  }
}
