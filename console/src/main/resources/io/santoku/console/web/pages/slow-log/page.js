import { h } from "preact";
import { Page } from "../../ui/layout.js";

export function SlowLogPage() {
  return h(Page, { title: "Slow log" });
}
