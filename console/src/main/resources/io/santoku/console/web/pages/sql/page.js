import { h } from "preact";
import { Page } from "../../ui/layout.js";

export function SqlPage() {
  return h(Page, { title: "SQL" });
}
