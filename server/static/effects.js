// Sounds, celebrations and countdowns.

// Each tune is notes of [semitones from middle A, seconds].
const TUNES = {
  success: [[3, 0.1], [7, 0.1], [10, 0.25]],
  partial: [[3, 0.12], [5, 0.22]],
  failure: [[-2, 0.16], [-7, 0.3]],
  pigtastrophe: [[-5, 0.22], [-6, 0.22], [-7, 0.22], [-8, 0.6]],
  super_pig: [[3, 0.1], [7, 0.1], [10, 0.1], [15, 0.22], [10, 0.1], [15, 0.5]],
  ultra_pig: [[-2, 0.1], [3, 0.1], [7, 0.1], [10, 0.1], [15, 0.1], [19, 0.1], [22, 0.25], [19, 0.1], [27, 0.7]],
  victory: [[3, 0.15], [3, 0.15], [3, 0.15], [8, 0.45], [12, 0.2], [15, 0.7]],
  held: [[0, 0.1]],
  doubt: [[5, 0.12], [12, 0.2]],
  tick: [[19, 0.04]],
  clock_full: [[-12, 0.4], [-12, 0.4], [-12, 0.7]],
  clock_empty: [[7, 0.2], [0, 0.2], [-12, 0.5]],
  scene: [[0, 0.15], [7, 0.15], [12, 0.3]],
  joined: [[7, 0.08], [12, 0.15]],
  oink: [[-17, 0.08], [-14, 0.12]],
};
const PARTY = 8000;
const party = document.getElementById("party");
const soundButton = document.getElementById("sound");
const clockSkew = Number(document.body.dataset.now) - Date.now() / 1000;
let lastStep = null;
let audio, partyTimer;

const isMuted = () => localStorage.getItem("muted") === "yes";

function play(cues) {
  // Browsers allow sound only once the page has been touched.
  if (!soundButton || isMuted() || !navigator.userActivation.hasBeenActive) return;
  audio ??= new AudioContext();
  let start = audio.currentTime;
  for (const [pitch, seconds] of cues.flatMap((cue) => TUNES[cue] ?? [])) {
    const tone = new OscillatorNode(audio, { type: "triangle", frequency: 440 * 2 ** (pitch / 12) });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.01, start + seconds * 1.3);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + seconds * 1.3);
    start += seconds;
  }
}

function celebrate({ party: title, replay }) {
  clearTimeout(partyTimer);
  party.replaceChildren();
  if (!title) return;
  party.append(Object.assign(document.createElement("h2"), { textContent: title }));
  partyTimer = setTimeout(() => party.replaceChildren(), PARTY);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  if (replay) party.append(Object.assign(new Image(), { src: replay, alt: "", onerror: ({ target }) => target.remove() }));
  for (let count = 0; count < 14; count++) {
    party.insertAdjacentHTML("beforeend", '<svg viewBox="0 0 120 100"><use href="/static/poses.svg#trotter"/></svg>');
    Object.assign(party.lastChild.style, { left: `${count * 7}%`, animationDelay: `${Math.random() * 3}s` });
  }
}

function countDown() {
  for (const timer of document.querySelectorAll("time[data-until]")) {
    const left = Math.max(0, Math.round(timer.dataset.until - clockSkew - Date.now() / 1000));
    if (!left && timer.textContent === "0:01") play(["clock_full"]);
    timer.textContent = left ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : "Time!";
  }
}

// Only a new step sets anything off: not the one that the page opened on, nor one that an undo went back to.
export function react() {
  const now = document.getElementById("now").dataset;
  if (now.step && lastStep !== null && now.step !== lastStep) {
    play(now.cues.split(" "));
    if (document.body.dataset.screen !== "swineherd") celebrate(now);
  }
  lastStep = now.step;
  countDown();
}

function labelSound() {
  soundButton.textContent = isMuted() ? "Sound is off" : "Sound is on";
}
if (soundButton) {
  labelSound();
  soundButton.addEventListener("click", () => {
    localStorage.setItem("muted", isMuted() ? "no" : "yes");
    labelSound();
    play(["joined"]);
  });
}
document.addEventListener("pointerdown", () => celebrate({}));
setInterval(countDown, 250);
