// Calls to the server. A refusal becomes an Error with the server's reason and `status`.

export async function request(method, path, body, headers = {}) {
  const isData = body !== undefined && !(body instanceof Blob);
  const response = await fetch(`/api/${path}`, {
    method,
    headers: isData ? { "Content-Type": "application/json", ...headers } : headers,
    body: isData ? JSON.stringify(body) : body,
  }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ detail: response.statusText }));
  throw Object.assign(new Error(refusal.detail), { status: response.status });
}

export const getJson = async (path) => (await request("GET", path)).json();
export const postJson = async (path, body) => (await request("POST", path, body)).json();

export async function getImage(path, body) {
  const response = await request(body === undefined ? "GET" : "POST", path, body);
  return createImageBitmap(await response.blob());
}

export const mapPath = (name) => `maps/${encodeURIComponent(name)}`;

/** Open a battle and go to it, as a player or a watcher. */
export async function enterBattle(battle, playing) {
  const { id } = await postJson("battles", battle);
  sessionStorage.setItem(`battle ${id}`, JSON.stringify(battle)); // for "Play again"
  if (playing) sessionStorage.setItem(`seat ${id}`, "");
  location.assign(`/battle/?id=${id}`);
}

export async function enterReplay(file) {
  const { id } = await postJson("replays", file);
  location.assign(`/replay/?id=${id}`);
}

export const catalog = await getJson("catalog");
