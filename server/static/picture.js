// The live picture, with each pig outlined and named.

import { listen } from "./link.js";

const canvas = document.getElementById("picture");
const context = canvas.getContext("2d");
let drawing = false;
let waiting = null;

export function watch(showTray = () => {}) {
  let outlines;
  canvas.hidden = false;
  listen("/live/picture", (data) => {
    if (data instanceof Blob) show({ jpeg: data, ...outlines });
    else showTray((outlines = JSON.parse(data)));
  });
}

// Of the pictures that arrive while one is being decoded, only the newest is drawn.
async function show(view) {
  waiting = view;
  if (drawing) return;
  drawing = true;
  try {
    while (waiting) {
      const { jpeg, width, pigs } = waiting;
      waiting = null;
      draw(await createImageBitmap(jpeg), width, pigs);
    }
  } finally {
    drawing = false;
  }
}

function draw(picture, sourceWidth, pigs) {
  if (canvas.width !== picture.width || canvas.height !== picture.height) {
    [canvas.width, canvas.height] = [picture.width, picture.height];
  }
  context.drawImage(picture, 0, 0);
  picture.close();
  const scale = canvas.width / sourceWidth;
  const textSize = Math.max(canvas.width, canvas.height) / 36;
  context.font = `700 ${textSize}px system-ui, sans-serif`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.lineJoin = "round";
  // The highest pig is named above and the others below, so that close pigs' names don't collide.
  [...pigs].sort((a, b) => a.box[1] - b.box[1]).forEach(({ name, box, outline }, rank) => {
    context.beginPath();
    for (const [x, y] of outline) context.lineTo(x * scale, y * scale);
    context.closePath();
    for (const [colour, share] of [["#1d1419", 0.14], ["#fff3ea", 0.07]]) {
      context.strokeStyle = colour;
      context.lineWidth = textSize * share;
      context.stroke();
    }
    const [left, top, right, bottom] = box.map((edge) => edge * scale);
    drawName(name, (left + right) / 2, rank ? bottom + textSize : top - textSize, textSize);
  });
}

function drawName(name, centreX, centreY, textSize) {
  const [width, height] = [context.measureText(name).width + textSize, textSize * 1.4];
  const x = Math.min(Math.max(centreX, width / 2), canvas.width - width / 2);
  const y = Math.min(Math.max(centreY, height / 2), canvas.height - height / 2);
  context.beginPath();
  context.roundRect(x - width / 2, y - height / 2, width, height, height / 2);
  context.fillStyle = "#1d1419d9";
  context.fill();
  context.fillStyle = "#fff3ea";
  context.fillText(name, x, y);
}
