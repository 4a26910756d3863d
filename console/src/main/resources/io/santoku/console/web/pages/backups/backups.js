/** @import { BackupJob, BackupListing, StoredBackup } from "santoku-api" */
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { get, post } from "../../core/api.js";
import { formatMoment, formatSize } from "../../core/format.js";
import { useLoaded } from "../../core/loading.js";
import { confirmFirst } from "../../ui/confirm.js";
import { Button } from "../../ui/controls.js";
import { Badge, Card, whenLoaded } from "../../ui/layout.js";
import { Data, table } from "../../ui/table.js";
import { HowToRestore } from "./restore.js";

const PERIOD_MILLIS = 2000;

const WORDING = {
  make: { running: "Making", done: "Made and verified", failed: "Could not make" },
  verify: { running: "Verifying", done: "Nothing is damaged in", failed: "Do not rely on" },
};

export function Backups() {
  const loaded = useLoaded(() => get("/api/backups"), [], PERIOD_MILLIS);
  const action = () => post("/api/backups/make", {}).then(loaded.reload);
  const disabled = Boolean(loaded.value?.obstacle || loaded.value?.job?.isRunning);
  return h(
    Card,
    { title: "Backups", tools: h(Button, { look: "primary", action, disabled }, "Make a backup") },
    whenLoaded(loaded, (listing) =>
      listing.obstacle
        ? h("p", { class: "notice warning" }, listing.obstacle)
        : h(Shelf, { listing, reload: loaded.reload }),
    ),
  );
}

/** @param {{ listing: BackupListing, reload: () => void }} props */
function Shelf({ listing: { job, backups }, reload }) {
  const [restoring, setRestoring] = useState(/** @type {StoredBackup | null} */ (null));
  /** @param {StoredBackup} backup */
  const isInUse = (backup) => Boolean(job?.isRunning && backup.name.startsWith(job.name));
  /** @param {StoredBackup} backup */
  function actions(backup) {
    const verify = () => post("/api/backups/verify", { name: backup.name }).then(reload);
    const discard = () => remove(backup).finally(reload);
    return h(
      "div",
      { key: backup.name, class: "row end" },
      backup.isWhole
        ? [
            h(Button, { action: verify, disabled: job?.isRunning }, "Verify"),
            h(Button, { action: () => setRestoring(backup) }, "Restore…"),
          ]
        : h(Badge, { tone: "warning" }, isInUse(backup) ? "being made" : "not finished"),
      h(Button, { look: "danger", action: discard, disabled: isInUse(backup) }, "Delete"),
    );
  }
  return h(
    Fragment,
    null,
    job && !isOutdated(job, backups) && h(Job, job),
    table({
      label: "Backups",
      columns: [
        { title: "Begun", cell: ({ madeAtMillis }) => h("time", null, formatMoment(madeAtMillis)) },
        { title: "Directory", cell: ({ path }) => h(Data, { bytes: path }) },
        { title: "Size", cell: ({ bytes }) => formatSize(bytes), isNumeric: true },
        { title: "", cell: actions, isNumeric: true },
      ],
      rows: backups,
      whenEmpty: "There is no backup yet.",
    }),
    h(
      "p",
      { class: "muted" },
      "A backup has every write that this node had applied when it began, except in databases that are not durable. Copy it to another machine: here it shares the server's fate.",
    ),
    restoring && h(HowToRestore, { backup: restoring, close: () => setRestoring(null) }),
  );
}

/**
 * Good news of a backup that has since been deleted would mislead.
 * @param {BackupJob} job
 * @param {StoredBackup[]} backups
 */
function isOutdated(job, backups) {
  return !job.isRunning && !job.failure && backups.every(({ name }) => name !== job.name);
}

/** @param {BackupJob} job */
function Job({ work, name, isRunning, failure }) {
  const { running, done, failed } = WORDING[work];
  if (isRunning) {
    return h("label", null, `${running} ${name}`, h("progress", null));
  }
  return failure
    ? h("p", { class: "notice bad", role: "alert" }, `${failed} ${name}: ${failure}`)
    : h("p", { class: "notice good", role: "status" }, `${done} ${name}`);
}

/** @param {StoredBackup} backup */
async function remove({ name, madeAtMillis }) {
  const question = {
    title: `Delete the backup of ${formatMoment(madeAtMillis)}?`,
    consequence: `The files of ${name} are removed for good.`,
    verb: "Delete",
  };
  if (await confirmFirst(question)) {
    await post("/api/backups/delete", { name });
  }
}
