// Brings the page in step with the server's HTML, touching only what the server changed. So focus, typed
// text, open sheets and whatever scripts have drawn all stay as they are.

const keyOf = (node) =>
  node.nodeName + (node.dataset ? [node.id, node.dataset.post, node.dataset.with, node.getAttribute("popovertarget")] : "");

export function follower(root) {
  const shown = new WeakMap(); // from a node of the server's last HTML to its twin on the page
  const last = root.cloneNode(true);
  pair(last, root);

  function pair(sent, live) {
    shown.set(sent, live);
    sent.childNodes.forEach((child, index) => pair(child, live.childNodes[index]));
    return live;
  }

  function morph(before, after) {
    const live = shown.get(before);
    if (!after.attributes) {
      if (before.nodeValue !== after.nodeValue) live.nodeValue = before.nodeValue = after.nodeValue;
      return;
    }
    for (const { name } of [...before.attributes]) {
      if (!after.hasAttribute(name)) [live, before].forEach((node) => node.removeAttribute(name));
    }
    for (const { name, value } of after.attributes) {
      if (before.getAttribute(name) !== value) [live, before].forEach((node) => node.setAttribute(name, value));
    }
    const spare = [...before.childNodes];
    const twins = [...after.childNodes].map((child) => {
      const index = spare.findIndex((old) => keyOf(old) === keyOf(child));
      return [index < 0 ? null : spare.splice(index, 1)[0], child];
    });
    for (const gone of spare) shown.get(gone).remove();
    // Moving an element would close its sheet and drop its focus, so text is moved around it instead.
    let previous = null;
    const children = twins.map(([old, child]) => {
      if (old && !old.isEqualNode(child)) morph(old, child);
      const node = old ? shown.get(old) : pair(child, child.cloneNode(true));
      const isInPlace = old?.attributes && (!previous || previous.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING);
      if (!isInPlace && (previous ? previous.nextSibling : live.firstChild) !== node) previous ? previous.after(node) : live.prepend(node);
      previous = node;
      return old ?? child;
    });
    before.replaceChildren(...children);
  }

  return (html) => {
    const next = root.cloneNode();
    next.innerHTML = html;
    morph(last, next);
  };
}
