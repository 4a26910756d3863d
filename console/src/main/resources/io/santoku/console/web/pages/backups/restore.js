/** @import { StoredBackup } from "santoku-api" */
import { h } from "preact";
import { Button } from "../../ui/controls.js";
import { Dialog } from "../../ui/dialog.js";

/** @param {{ backup: StoredBackup, close: () => void }} props */
export function HowToRestore({ backup, close }) {
  return h(
    Dialog,
    { title: "Restore a backup", close },
    h(
      "p",
      null,
      "A backup is restored into a new directory, from which a server then starts. On the server's machine, as its user, run:",
    ),
    h(
      "pre",
      { class: "data" },
      `santoku restore ${forShell(backup.path)} restored\nsantoku --dir restored`,
    ),
    h(
      "p",
      { class: "muted" },
      "For a replica set, start a first member from that directory, and the others empty.",
    ),
    h("div", { class: "row end" }, h(Button, { action: close }, "Close")),
  );
}

/** @param {string} word */
function forShell(word) {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
