// The line to the server: requests that carry this screen's key, and sockets that come back by themselves.

const SILENCE = 12_000; // The server speaks at least every 5 s, so this much means that the line is dead.

export function address(path, query = {}) {
  return `${path}?${new URLSearchParams({ key: document.body.dataset.key, ...query })}`;
}

export function send(method, path, body, query) {
  const headers = { "Content-Type": "application/json" };
  return fetch(address(path, query), { method, headers, body: JSON.stringify(body) });
}

export function listen(path, onMessage, onStatus = () => {}) {
  let socket, timer;
  function connectIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(connect, delay);
  }
  function connect() {
    if (socket) {
      socket.onclose = socket.onmessage = null;
      socket.close();
    }
    socket = new WebSocket(`ws://${location.host}${address(path, { screen: document.body.dataset.screen })}`);
    connectIn(SILENCE);
    socket.onclose = () => {
      onStatus(false);
      connectIn(1000);
    };
    socket.onmessage = ({ data }) => {
      connectIn(SILENCE);
      onStatus(true);
      if (data) onMessage(data);
    };
  }
  // A phone that slept may hold a socket that only looks open.
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  connect();
}
