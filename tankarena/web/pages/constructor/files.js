// Opening, saving, deleting, importing, generating and downloading.

import { $, element, onFile, tell } from "/shared/page.js";
import { catalog, getJson, mapPath, postJson, request } from "/shared/api.js";
import { blankDraft, draftOf, mapOf } from "./draft.js";

const [GONE, STALE] = [404, 412];
const ADVICE = {
  [GONE]: "It has been deleted or moved. Save again to make it anew.",
  [STALE]: "To keep your work, save it under another name.",
};

const ifUnchanged = ({ version }) => ({ "If-Match": version });

export function manageFiles(work) {
  let entries = [];

  const isOwnFile = () => work.origin && !work.origin.builtin;

  async function listMaps() {
    entries = await getJson("maps");
    const group = (label, builtin) => {
      const names = entries.filter((entry) => entry.builtin === builtin).map(({ name }) => name);
      return names.length
        ? [element("optgroup", { label }, ...names.map((name) => new Option(name, name)))]
        : [];
    };
    $("open").replaceChildren(
      new Option("Choose…", ""),
      ...group("Yours", false),
      ...group("Built in", true),
    );
  }

  async function open(name) {
    const response = await request("GET", mapPath(name));
    const map = await response.json();
    const { builtin } = entries.find((entry) => entry.name === name);
    // The name box is the file's name. A file may call its map something else, which is kept.
    const entry = { name, builtin, version: response.headers.get("ETag"), title: map.name };
    work.replace({ ...draftOf(map), name }, entry);
  }

  async function save() {
    takeName();
    if (!work.draft.name) {
      $("name").focus();
      return tell("Give the map a name first.", "alert");
    }
    $("save").disabled = true; // a second press would be refused as stale
    await write().finally(() => ($("save").disabled = false));
    await listMaps();
  }

  async function write() {
    const { origin, line } = work;
    const draft = structuredClone(work.draft);
    const isUpdate = isOwnFile() && origin.name === draft.name;
    const title = isUpdate ? origin.title : draft.name;
    const map = { ...mapOf(draft), name: title };
    try {
      const response = await (isUpdate
        ? request("PUT", mapPath(origin.name), map, ifUnchanged(origin))
        : request("POST", "maps", map));
      work.markSaved({ ...(await response.json()), title }, draft, line);
      tell(`Saved ${draft.name}.json.`);
    } catch (error) {
      if (error.status === GONE) work.markDeleted(draft.name);
      tell(`${error.message} ${ADVICE[error.status] ?? ""}`.trim(), "alert");
    }
  }

  async function remove() {
    const { origin } = work;
    if (!confirm(`Delete ${origin.name}.json?`)) return;
    await request("DELETE", mapPath(origin.name), undefined, ifUnchanged(origin));
    work.markDeleted(origin.name);
    tell(`Deleted ${origin.name}.json. The map stays here, unsaved.`);
    await listMaps();
  }

  async function load(file) {
    const { map } = await postJson("maps/validate", file);
    work.replace(draftOf({ name: file.name.replace(/\.[^.]*$/, ""), ...map }));
  }

  async function generate(style) {
    work.replace(
      draftOf(await postJson("maps/generate", { style, seed: Math.floor(Math.random() * 1e6) })),
    );
  }

  async function download() {
    const { text } = await postJson("maps/validate", mapOf(work.draft));
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    element("a", { href, download: `${work.draft.name || "map"}.json` }).click();
    URL.revokeObjectURL(href);
  }

  function takeName() {
    work.draft.name = $("name").value.trim();
    work.commit();
  }

  function showFile() {
    if (document.activeElement !== $("name")) $("name").value = work.draft.name;
    $("saved").textContent = !work.isSaved ? "not saved" : isOwnFile() ? "saved" : "built in";
    $("delete").disabled = !isOwnFile();
  }

  /** A menu that acts when something is chosen, and then shows its title again. */
  const menu =
    (act) =>
    ({ target }) => {
      const { value } = target;
      target.value = "";
      if (value) act(value);
    };

  $("generate").append(
    new Option("Generate…", ""),
    ...catalog.styles.map((style) => new Option(style)),
  );
  $("generate").onchange = menu(generate);
  $("open").onchange = menu(open);
  $("name").onchange = takeName;
  $("save").onclick = save;
  $("delete").onclick = remove;
  $("download").onclick = download;
  $("new").onclick = () => work.replace(blankDraft());
  onFile($("import"), $("file"), load);
  work.addEventListener("change", showFile);
  addEventListener("focus", listMaps);
  listMaps();
}
