// The graph page. The server decides what is shown; this ties the drawing and the slider to it.

import { Sky } from "./graph-sky.js";

const byId = (id) => document.getElementById(id);
const [lens, slider, date, inspector] = ["lens", "slider", "as-of", "inspector"].map(byId);
// A click in the drawing is a click on the same thing's row in the list.
const sky = new Sky(byId("sky"), (id) => byId(`row-${id}`)?.click());
let days = [];
let passagesRead = byId("progress").dataset.done;

const refresh = () => htmx.trigger(lens, "graph-changed");
const opened = () => [...lens.querySelectorAll("[name=open]")];
const closeAll = () => opened().forEach((field) => field.remove());

function show() {
  const drawing = JSON.parse(byId("findings").dataset.drawing);
  sky.draw(drawing);
  days = drawing.days;
  slider.max = days.length - 1;
  slider.disabled = days.length < 2;
  slider.value = Math.max(0, days.findLastIndex((day) => day <= (date.value || drawing.day)));
  slider.ariaValueText = drawing.day;
  markChosen();
}

function markChosen() {
  const id = inspector.querySelector("[data-about]")?.dataset.about;
  sky.choose(id);
  for (const row of byId("findings").querySelectorAll("button")) row.ariaCurrent = row.id === `row-${id}`;
}

function open(id) {
  opened().find((field) => field.value === id)?.remove();
  lens.append(Object.assign(document.createElement("input"), { type: "hidden", name: "open", value: id }));
  refresh();
}

slider.addEventListener("input", () => (date.value = days[slider.value]));
lens.elements.q.addEventListener("input", closeAll);
byId("start-over").addEventListener("click", () => {
  closeAll();
  lens.elements.q.value = "";
  sky.fit();
  refresh();
});

document.addEventListener("click", ({ target }) => {
  const { entity, zoom } = target.closest("button")?.dataset ?? {};
  if (entity) open(entity);
  if (zoom) sky.zoom(Number(zoom));
  if (target.matches("[data-close]")) {
    byId("findings").querySelector("[aria-current=true]")?.focus({ preventScroll: true });
    markChosen();
  }
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id === "findings") {
    show();
    history.replaceState(null, "", `?${new URLSearchParams(new FormData(lens))}`);
  } else if (target === inspector) {
    markChosen();
    inspector.scrollTop = 0;
    inspector.focus();
  } else if (target.id === "progress" && target.dataset.done !== passagesRead) {
    passagesRead = target.dataset.done;
    refresh();
  }
});

show();
