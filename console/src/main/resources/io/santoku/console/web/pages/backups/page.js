import { h } from "preact";
import { Page } from "../../ui/layout.js";
import { Backups } from "./backups.js";
import { Snapshots } from "./snapshots.js";

export function BackupsPage() {
  return h(Page, { title: "Backups" }, h(Snapshots, null), h(Backups, null));
}
