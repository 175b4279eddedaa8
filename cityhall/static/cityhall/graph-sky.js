// Draws a graph in SVG. Nodes repel and edges pull; what is already on show keeps its place.

const EDGE = 170; // the length that an edge would like, before zooming
const WIDE = 1.5; // labels are wider than they are tall, so nodes keep more room sideways
const MARGIN = { x: 80, y: 60 };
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

function settle(nodes, edges, heat) {
  for (; heat > 0.5; heat *= 0.985) {
    for (const node of nodes) Object.assign(node, { fx: -node.x * 0.1, fy: -node.y * 0.2 });
    const push = (a, b, strength) => {
      const [dx, dy] = [(a.x - b.x) / WIDE, a.y - b.y];
      const distance = Math.hypot(dx, dy) || 1;
      const force = strength(distance) / distance;
      a.fx += dx * force; a.fy += dy * force;
      b.fx -= dx * force; b.fy -= dy * force;
    };
    nodes.forEach((a, index) => nodes.slice(index + 1).forEach((b) => push(a, b, (d) => 250_000 / (d * d + 400))));
    for (const { a, b, kind } of edges) push(a, b, (d) => (EDGE * 0.75 - d) * (kind === "link" ? 0.3 : 0.9));
    for (const node of nodes.filter((each) => !each.isPinned)) {
      const step = Math.min(0.25, heat / Math.hypot(node.fx, node.fy));
      node.x += node.fx * step;
      node.y += node.fy * step;
    }
  }
}

export class Sky {
  nodes = new Map();
  edges = [];
  view = { x: 0, y: 0, scale: 1 };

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
    if (hasChanged) settle(all, this.edges, fresh.length === all.length ? 80 : 20);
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
    this.view = { x, y, scale: Math.max(0.5, Math.min(across, down, 1.3)) };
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
    const { x, y, scale } = this.view;
    const [left, top] = [this.svg.clientWidth / 2, this.svg.clientHeight / 2];
    const at = (node) => [left + (node.x - x) * scale, top + (node.y - y) * scale];
    this.svg.classList.toggle("far", scale < 0.6);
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
      held.x = from.x + (sign * dx) / this.view.scale;
      held.y = from.y + (sign * dy) / this.view.scale;
      if (node) node.isPinned = true;
      this.#place();
    }, { signal: release.signal });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => release.abort(), { signal: release.signal });
  }
}
