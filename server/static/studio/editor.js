// The picture with its boxes and tray: drawing, dragging and zooming. It edits `labels` in place.

const canvas = document.getElementById("canvas");
const [image, outline, shapes] = canvas.children;
let picture, onChange, drag;
let view = [0, 0, 1, 1];
export let chosen = 0;

export function element(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const sourceOf = ({ id, file }) => `/api/picture?id=${id}&file=${file}`;

export function around([left, top, right, bottom], margin) {
  const side = Math.max(right - left, bottom - top, 1) * (1 + 2 * margin);
  return [(left + right - side) / 2, (top + bottom - side) / 2, side, side];
}

// `changed` is called with the labels as they were, or with nothing if only the choice of pig has changed.
export function open(next, changed) {
  [picture, onChange, chosen, drag] = [next, changed, 0, null];
  image.setAttribute("href", sourceOf(picture));
  for (const side of ["width", "height"]) image.setAttribute(side, picture[side]);
  view = [0, 0, picture.width, picture.height];
}

export function choose(index) {
  chosen = index;
}

export function draw() {
  const { hogs, tray } = picture.labels;
  canvas.setAttribute("viewBox", view.join(" "));
  const unit = 1 / canvas.getScreenCTM().a;
  outline.setAttribute("points", tray.join(" "));
  const handle = ([cx, cy], data) => element("circle", { cx, cy, r: 5 * unit, ...data });
  shapes.replaceChildren(
    ...tray.map((corner, index) => handle(corner, { class: "tray", "data-tray": index })),
    ...hogs.flatMap(({ pose, box: [left, top, right, bottom] }, index) => [
      element("rect", { x: left, y: top, width: right - left, height: bottom - top, class: index === chosen ? "chosen" : "", "data-hog": index }),
      element("text", { x: left, y: top - 8 * unit, "font-size": 16 * unit }, pose.replace("_", " ")),
    ]),
    ...(hogs[chosen] ? [[0, 1], [2, 1], [0, 3], [2, 3]] : []).map((edges) => handle(edges.map((edge) => hogs[chosen].box[edge]), { "data-edges": edges })),
  );
}

export function toggleZoom() {
  const hog = picture.labels.hogs[chosen];
  view = view[2] < picture.width || !hog ? [0, 0, picture.width, picture.height] : around(hog.box, 0.6);
  draw();
}

// In order, within the picture, and in whole pixels.
export function tidied([x1, y1, x2, y2]) {
  const [xs, ys] = [[x1, x2], [y1, y2]].map((pair, axis) =>
    pair.map((value) => Math.round(Math.min(Math.max(value, 0), axis ? picture.height : picture.width))).sort((a, b) => a - b),
  );
  return [xs[0], ys[0], xs[1], ys[1]];
}

function pointOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(canvas.getScreenCTM().inverse());
  return [x, y];
}

canvas.addEventListener("pointerdown", (event) => {
  if (!picture || event.button) return;
  const { hog, edges, tray } = event.target.dataset;
  if (hog !== undefined) chosen = Number(hog);
  drag = { start: pointOf(event), before: structuredClone(picture.labels), hog, edges, tray, hasMoved: false };
  canvas.setPointerCapture(event.pointerId);
});

canvas.addEventListener("pointermove", (event) => {
  if (!drag) return;
  const [point, { labels }, { start, before }] = [pointOf(event), picture, drag];
  const shift = point.map((value, axis) => value - start[axis]);
  drag.hasMoved ||= Math.hypot(...shift) * canvas.getScreenCTM().a > 4;
  if (!drag.hasMoved) return;
  if (drag.tray !== undefined) labels.tray[drag.tray] = point.map(Math.round);
  else if (drag.hog === undefined && !drag.edges) labels.hogs[(chosen = before.hogs.length)] = { pose: "side", box: tidied([...start, ...point]), place: "inside" };
  else {
    const moves = (edge) => !drag.edges || drag.edges.includes(edge);
    labels.hogs[chosen].box = tidied(before.hogs[chosen].box.map((value, edge) => value + moves(edge) * shift[edge % 2]));
  }
  draw();
});

canvas.addEventListener("lostpointercapture", () => {
  const ended = drag;
  drag = null;
  if (ended) onChange(ended.hasMoved ? ended.before : undefined);
});

canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  if (!picture) return;
  const [[x, y], factor] = [pointOf(event), Math.max(Math.exp(event.deltaY / 500), 20 / view[2])];
  view = [x + (view[0] - x) * factor, y + (view[1] - y) * factor, view[2] * factor, view[3] * factor];
  if (view[2] >= picture.width && view[3] >= picture.height) view = [0, 0, picture.width, picture.height];
  draw();
});
