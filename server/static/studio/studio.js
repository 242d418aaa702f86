// The queue of pictures, the keys, undo, and saving each change.

import { tell } from "../toast.js";
import * as editor from "./editor.js";
import { dropped, picked } from "./files.js";

const PLACES = ["inside", "wall", "escaped"];
const CONTACTS = ["apart", "touching", "piggyback"];
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
const STATUSES = { proposed: "proposed by the model", edited: "edited, not confirmed yet", confirmed: "confirmed" };
const part = (id) => document.getElementById(id);
const past = []; // for undo: each change's picture, with its labels and status before
const settled = new Set(); // here, whatever a queue that was on its way says
const notAdded = new Map(); // from a file's name to why
let picture = null;
let upcoming = [];
let saving = Promise.resolve();
let unsaved = 0;
let uploads = 0;

async function request(method, path, body) {
  const json = body && !(body instanceof Blob);
  const answer = await fetch(path, { method, body: json ? JSON.stringify(body) : body, headers: json ? { "Content-Type": "application/json" } : {} });
  if (!answer.ok) throw new Error((await answer.json()).detail);
  return answer.status === 204 ? null : answer.json();
}

// Saves go one after another, each over the version that the last one left.
function save(saved) {
  const change = structuredClone({ labels: saved.labels, status: saved.status });
  unsaved++;
  saving = saving.then(async () => {
    try {
      if (saved.isStale) return;
      await request("PUT", `/api/labels?id=${saved.id}`, { ...change, version: saved.version });
      saved.version++;
    } catch (error) {
      const isOffline = error instanceof TypeError;
      tell(`${saved.name}: ${isOffline ? "not saved, since HogEye can't be reached" : error.message}.`);
      settled.delete(saved.id);
      saved.isStale = !isOffline;
      show(isOffline ? saved : await request("GET", `/api/labels?id=${saved.id}`).catch(() => null));
    } finally {
      unsaved--;
    }
  });
}

function changed(before, status = picture.status === "confirmed" ? "confirmed" : "edited") {
  if (before) {
    past.push({ picture, labels: before, status: picture.status });
    picture.status = status;
    save(picture);
  }
  draw();
}

function edit(change) {
  const before = structuredClone(picture.labels);
  change(picture.labels, picture.labels.hogs[editor.chosen]);
  changed(JSON.stringify(before) === JSON.stringify(picture.labels) ? undefined : before);
}

function settle(status) {
  changed(structuredClone(picture.labels), status);
  settled.add(picture.id);
  show(upcoming.find(({ id }) => !settled.has(id)));
  saving.then(refresh);
}

function show(next) {
  picture = next ?? null;
  part("empty").hidden = Boolean(picture);
  if (picture) editor.open(picture, changed);
  draw();
}

function draw() {
  document.body.dataset.picture = picture?.id ?? "";
  part("name").textContent = picture?.name ?? "";
  part("status").textContent = STATUSES[picture?.status] ?? "";
  const { hogs, contact } = picture?.labels ?? { hogs: [] };
  const hog = hogs[editor.chosen];
  for (const button of part("poses").children) button.ariaPressed = button.dataset.value === hog?.pose;
  part("place").textContent = `Place: ${hog?.place ?? "none"}`;
  part("contact").textContent = `Contact: ${(hogs.length > 1 && contact) || "none"}`;
  const tiles = hogs.map(({ pose, box }, index) => {
    const whole = editor.element("image", { href: editor.sourceOf(picture), width: picture.width, height: picture.height });
    const tile = Object.assign(document.createElement("button"), { className: "tile", ariaPressed: index === editor.chosen });
    Object.assign(tile.dataset, { do: "choose", value: index });
    tile.append(editor.element("svg", { viewBox: editor.around(box, 0.15).join(" ") }, whole), part("poses").querySelector(`[data-value=${pose}] span`).textContent);
    return tile;
  });
  part("hogs").replaceChildren(...tiles);
  if (picture) editor.draw();
}

async function refresh() {
  const queue = await request("GET", "/api/queue").catch(() => null);
  if (!queue || unsaved) return;
  const { proposed, edited, unread, confirmed } = queue.counts;
  part("counts").textContent = `${confirmed} confirmed, ${proposed + edited + unread} to go`;
  part("camera").ariaPressed = queue.is_filming;
  part("empty").textContent = queue.is_busy || uploads ? "Looking for pigs…" : "Nothing is left to label. Add photos or videos, or drop them here.";
  const problems = [...notAdded.values(), ...queue.problems];
  part("problems").replaceChildren(...problems.map((text) => Object.assign(document.createElement("li"), { textContent: text })));
  upcoming = queue.pictures.filter(({ id }) => !settled.has(id) && id !== picture?.id);
  for (const next of upcoming.slice(0, 3)) new Image().src = editor.sourceOf(next);
  if (!picture) show(upcoming[0]);
}

async function upload(files) {
  if (!files.length) tell("There is no photo or video in that.");
  uploads++;
  for (const { name, file } of files) {
    notAdded.delete(name);
    await request("POST", `/api/upload?name=${encodeURIComponent(name)}`, file).catch(({ message }) => {
      notAdded.set(name, message.startsWith(name) ? message : `${name}: ${message}`);
      tell(notAdded.get(name));
    });
  }
  uploads--;
}

const after = (options, value) => options[(options.indexOf(value) + 1) % options.length];
const ANY_TIME = {
  addFiles: () => part("files").click(),
  addFolder: () => part("folder").click(),
  camera: () => request("POST", "/api/camera", { on: part("camera").ariaPressed !== "true" }).then(refresh),
  undo() {
    if (!past.length) return;
    const { picture: earlier, labels, status } = past.pop();
    if (earlier.isStale) return tell("That picture was changed elsewhere, so it can't be undone here.");
    Object.assign(earlier, { labels, status });
    settled.delete(earlier.id);
    save(earlier);
    earlier === picture ? draw() : show(earlier);
  },
};
const ON_A_PICTURE = {
  accept: () => settle("confirmed"),
  discard: () => settle("discarded"),
  pose: (pose) => edit((_, hog) => hog && (hog.pose = pose)),
  place: () => edit((_, hog) => hog && (hog.place = after(PLACES, hog.place))),
  contact: () => edit((labels) => (labels.contact = after(CONTACTS, labels.contact))),
  dropTray: () => edit((labels) => (labels.tray = [])),
  choose: (index) => edit(() => editor.choose(Number(index))),
  nextHog: () => edit(({ hogs }) => editor.choose((editor.chosen + 1) % hogs.length || 0)),
  deleteBox: () => edit(({ hogs }) => hogs.splice(editor.chosen, 1) && editor.choose(0)),
  newBox() {
    const box = editor.tidied([0.45, 0.45, 0.55, 0.55].map((share, edge) => share * (edge % 2 ? picture.height : picture.width)));
    edit(({ hogs }) => editor.choose(hogs.push({ pose: "side", box, place: "inside" }) - 1));
  },
  zoom: editor.toggleZoom,
};

function act({ do: action, value }) {
  (ANY_TIME[action] ?? (picture && ON_A_PICTURE[action]))?.(value);
}

document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("[data-do]");
  if (!button || detail > 1) return;
  if (detail) button.blur(); // After a click, Enter still accepts.
  act(button.dataset);
});

document.addEventListener("keydown", (event) => {
  const key = event.key === "Backspace" ? "delete" : event.key.toLowerCase();
  const isUndo = key === "z" && (event.ctrlKey || event.metaKey);
  if (!isUndo && (event.ctrlKey || event.metaKey || event.altKey || (key === "enter" && event.target.matches("a, button")))) return;
  const button = [...document.querySelectorAll("[data-keys]")].find(({ dataset }) => dataset.keys === (isUndo ? "u" : key));
  if (button && !event.repeat) act(button.dataset);
  else if (ARROWS[key] && picture) {
    const step = (edge) => (event.shiftKey && edge < 2 ? 0 : ARROWS[key][edge % 2] * Math.ceil(picture.width / 400));
    edit((_, hog) => hog && (hog.box = editor.tidied(hog.box.map((value, edge) => value + step(edge)))));
  } else return;
  event.preventDefault();
});

part("files").onchange = part("folder").onchange = ({ target }) => upload(picked(target));
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  dropped(event.dataTransfer).then(upload, (error) => tell(error.message));
};
addEventListener("beforeunload", (event) => (unsaved || uploads) && event.preventDefault());
addEventListener("resize", draw);

const wanted = new URLSearchParams(location.search).get("id");
if (wanted) await request("GET", `/api/labels?id=${wanted}`).then(show, (error) => tell(error.message));
await refresh();
setInterval(refresh, 1000);
