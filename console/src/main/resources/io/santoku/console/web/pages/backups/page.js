import { h } from "preact";
import { Page } from "../../ui/layout.js";

export function BackupsPage() {
  return h(Page, { title: "Backups" });
}
