// The tray's outline over the picture: corners to drag or move by arrow keys, and drawing a new one.

import { send } from "./link.js";

const SVG = "http://www.w3.org/2000/svg";
const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const layer = document.getElementById("tray");
const outline = layer.querySelector("polygon");
const help = document.getElementById("tray-help");
let size = [1, 1];
let corners = [];
let fromServer = [];
let drawing = false;
let dragged = null;

export function showTray({ width, height, floor }) {
  const isNews = String([width, height, floor]) !== String([...size, fromServer]);
  [size, fromServer] = [[width, height], floor];
  if (isNews && !drawing && dragged === null) render(floor);
}

function render(points) {
  corners = [...points];
  layer.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  outline.setAttribute("points", corners.join(" "));
  const handles = [...layer.querySelectorAll("circle")];
  for (const spare of handles.slice(corners.length)) spare.remove();
  corners.forEach(([cx, cy], index) => {
    const handle = handles[index] ?? layer.appendChild(document.createElementNS(SVG, "circle"));
    const label = `Corner ${index + 1} of the tray: drag it, or use the arrow keys`;
    const attributes = { cx, cy, r: Math.max(...size) / 150, tabindex: 0, role: "button", "aria-label": label };
    for (const [name, value] of Object.entries(attributes)) handle.setAttribute(name, value);
    handle.dataset.index = index;
  });
}

const inPicture = (point) => point.map((value, axis) => Math.min(Math.max(value, 0), size[axis]));

function pointOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(layer.getScreenCTM().inverse());
  return inPicture([x, y]);
}

function say(text) {
  help.textContent = text;
}

async function choose(mode, floor = []) {
  drawing = false;
  layer.classList.remove("drawing");
  const answer = await send("PUT", "/api/tray", { mode, floor: floor.map(([x, y]) => [x / size[0], y / size[1]]) });
  say(answer.ok ? "" : "That outline encloses too little, so the tray is as it was.");
  if (!answer.ok || mode !== "drawn") render(fromServer);
}

layer.addEventListener("pointerdown", (event) => {
  const { index } = event.target.dataset;
  if (drawing) {
    if (index === "0" && corners.length >= 3) choose("drawn", corners);
    else if (index === undefined) render([...corners, pointOf(event)]);
  } else if (index !== undefined) {
    dragged = { index: Number(index), moved: false };
    layer.setPointerCapture(event.pointerId);
  }
});
layer.addEventListener("pointermove", (event) => {
  if (!dragged) return;
  dragged.moved = true;
  render(corners.with(dragged.index, pointOf(event)));
});
layer.addEventListener("lostpointercapture", () => {
  if (dragged?.moved) choose("drawn", corners);
  dragged = null;
});
layer.addEventListener("keydown", (event) => {
  const [step, index] = [KEY_STEPS[event.key], Number(event.target.dataset.index)];
  if (!step || drawing) return;
  event.preventDefault();
  const moved = corners[index].map((value, axis) => value + (step[axis] * Math.max(...size)) / 300);
  render(corners.with(index, inPicture(moved)));
});
layer.addEventListener("keyup", ({ key }) => KEY_STEPS[key] && !drawing && choose("drawn", corners));

document.addEventListener("keydown", ({ key }) => {
  if (!drawing || key !== "Escape") return;
  drawing = false;
  layer.classList.remove("drawing");
  say("");
  render(fromServer);
});
document.addEventListener("click", ({ target }) => {
  if (target.dataset.tray === "drawn") {
    drawing = true;
    layer.classList.add("drawing");
    say("Tap each corner of the tray's floor, then the first one again. Esc gives up.");
    render([]);
  } else if (target.dataset.tray) choose(target.dataset.tray);
});
