// Buttons, forms and keys. The server says what each one posts: no rule of any game is here.

import { address, send } from "./link.js";
import { tell } from "./toast.js";

const DOUBLE_TAP = 450;
const LONGEST_TURN = 5000; // A request that hangs holds up the next for no longer.
let latest = { request: "", time: -Infinity };
let typed = "";
let inTurn = Promise.resolve();
const ownMoves = new Map(); // from a position to this screen's request in it, and where that led

// A field named hogs.0.place goes to {hogs: [{place}]}. A radio button's value may be JSON.
function fieldsOf(form) {
  const fields = {};
  for (const [name, value] of new FormData(form)) {
    if (value === "") continue;
    const path = name.split(".");
    const holder = path.slice(0, -1).reduce((inner, part, at) => (inner[part] ??= isNaN(path[at + 1]) ? {} : []), fields);
    holder[path.at(-1)] = form.elements.namedItem(name) instanceof RadioNodeList ? JSON.parse(value) : value;
  }
  for (const name in fields) if (Array.isArray(fields[name])) fields[name] = fields[name].flat();
  return fields;
}

// A tap may come before the last one's result is shown. It follows on from that, unless it only repeats it.
function positionFor(request, seen) {
  const move = ownMoves.get(seen);
  return move && move.request !== request ? positionFor(request, move.to) : seen;
}

function post(source, fields, time) {
  const body = { ...fields, ...JSON.parse(source.dataset.with ?? "{}") };
  const request = source.dataset.post + JSON.stringify(body);
  if (request === latest.request && time - latest.time < DOUBLE_TAP) return;
  latest = { request, time };
  const [seen, sheet] = [document.getElementById("now")?.dataset.at, source.closest(".sheet")];
  const done = inTurn.then(() => carryOut(source, body, request, seen, sheet));
  inTurn = new Promise((next) => {
    done.finally(next);
    setTimeout(next, LONGEST_TURN);
  });
}

async function carryOut(source, body, request, seen, sheet) {
  document.body.ariaBusy = true;
  try {
    // A page that isn't live acts on the game as it is by now.
    const at = positionFor(request, seen) ?? (await (await fetch(address("/api/state"))).json()).at;
    const attempt = () => send("POST", source.dataset.post, body, { at });
    const answer = await attempt().catch(attempt); // The server carries a request out only once.
    if (!answer.ok) return failed(request, (await answer.json()).detail);
    const to = answer.headers.get("HogEye-At");
    if (to) ownMoves.set(at, { request, to });
    if (answer.status === 200) tell((await answer.json()).message, "news");
  } catch {
    return failed(request, "HogEye can't be reached, so that may not have been done.");
  } finally {
    document.body.ariaBusy = false;
  }
  if (!seen) return location.reload();
  source.reset?.();
  if (sheet?.isConnected) sheet.togglePopover(false);
}

// Trying again after a failure is no double tap.
function failed(request, reason) {
  if (latest.request === request) latest.time = -Infinity;
  tell(reason);
}

document.addEventListener("click", ({ target, detail, timeStamp }) => {
  const button = target.closest("button");
  if (button?.id === "show-keys") document.body.classList.toggle("show-keys");
  if (button?.dataset.post && detail < 2) post(button, {}, timeStamp);
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  post(event.target, fieldsOf(event.target), event.timeStamp);
});

// A shortcut is one key, or two in turn.
document.addEventListener("keydown", (event) => {
  const isBusy = event.target.matches("input, select, textarea") || document.querySelector(".sheet:popover-open");
  if (isBusy || event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.key.length > 1) return;
  const keys = `${typed} ${event.key.toLowerCase()}`.trim();
  const controls = [...document.querySelectorAll("[data-keys]")];
  const control = controls.find(({ dataset }) => dataset.keys === keys);
  typed = controls.some(({ dataset }) => dataset.keys.startsWith(`${keys} `)) ? keys : "";
  if (!control) return;
  event.preventDefault();
  control.focus();
  control.click();
});
