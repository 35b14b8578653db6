// The map constructor. The server draws and checks each change.

import { $, element } from "/shared/page.js";
import { getImage, postJson } from "/shared/api.js";
import { Board } from "./board.js";
import { mapOf } from "./draft.js";
import { manageFiles } from "./files.js";
import { listenToPointer, makePalette } from "./tools.js";
import { offerTrials } from "./trial.js";
import { Work } from "./work.js";

const work = new Work();
const board = new Board($("board"), work, await makePalette());
let [reviewed, isReviewing] = ["", false];

/** Have the latest draft reviewed, with one request at a time however fast it changes. */
async function review() {
  if (isReviewing) return;
  isReviewing = true;
  try {
    while (reviewed !== JSON.stringify(work.draft)) {
      const draft = structuredClone(work.draft);
      const map = mapOf(draft);
      const [image, verdict] = await Promise.all([
        getImage("maps/picture", map),
        postJson("maps/validate", map),
      ]);
      reviewed = JSON.stringify(draft);
      board.setPicture(image, draft.cells);
      showVerdict(verdict);
    }
  } finally {
    isReviewing = false;
  }
}

function showVerdict({ problems, scenarios }) {
  const chips = Object.entries(scenarios).map(([name, lack]) =>
    element("li", { className: lack ? "" : "fits", title: lack ?? "It can be played here." }, name),
  );
  const faults = problems.map(({ message }) => element("li", { className: "fault" }, message));
  const unfit = Object.entries(scenarios).filter(([, lack]) => lack);
  const lacks = [...Map.groupBy(unfit, ([, lack]) => lack)].map(([lack, group]) =>
    element("li", { className: "hint" }, `${group.map(([name]) => name).join(", ")}: ${lack}`),
  );
  $("fits").replaceChildren(...chips);
  $("problems").replaceChildren(...faults, ...lacks);
  board.faults = problems.flatMap(({ points }) => points);
  board.draw();
}

function takeShortcut(event) {
  const key = event.key?.toLowerCase();
  const button = { s: "save", z: event.shiftKey ? "redo" : "undo", y: "redo" }[key];
  if (!button || !(event.ctrlKey || event.metaKey) || (key !== "s" && event.target === $("name")))
    return;
  event.preventDefault();
  $(button).click();
}

listenToPointer($("board"), board, work);
manageFiles(work);
offerTrials(work, board);
addEventListener("keydown", takeShortcut);
addEventListener("focus", review); // the server may have been down at the last change
$("undo").onclick = () => work.undo();
$("redo").onclick = () => work.redo();
work.addEventListener("change", () => {
  $("undo").disabled = !work.canUndo;
  $("redo").disabled = !work.canRedo;
  board.draw();
  review();
});
work.touch();
