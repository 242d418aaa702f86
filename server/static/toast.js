// A message that shows for a few seconds, above any open sheet.

const toast = document.getElementById("toast");
let timer;

export function tell(text, kind = "") {
  toast.className = kind;
  toast.textContent = text;
  toast.togglePopover(false);
  toast.togglePopover(true);
  clearTimeout(timer);
  timer = setTimeout(() => toast.togglePopover(false), 6000);
}
