// Starts whichever screen this is. The server renders everything but the picture.

import "./controls.js";
import { listen } from "./link.js";
import { follower } from "./morph.js";

const { screen } = document.body.dataset;

if (document.getElementById("now")) {
  const show = follower(document.getElementById("screen")); // before any script has changed the page
  const { react } = await import("./effects.js");
  const offline = document.getElementById("offline");
  react();
  listen(
    "/live",
    (html) => {
      show(html);
      react();
    },
    (isOnline) => (offline.hidden = !document.body.classList.toggle("is-offline", !isOnline)),
  );
}
if (screen === "table" || screen === "swineherd") {
  const [{ watch }, { showTray }] = await Promise.all([import("./picture.js"), import("./tray.js")]);
  watch(showTray);
}
if (screen === "teach") (await import("./picture.js")).watch();
if (screen === "overlay") {
  if (new URLSearchParams(location.search).has("picture")) (await import("./picture.js")).watch();
  parent.postMessage("loaded", "*"); // to the local file that frames it, if one does
}
