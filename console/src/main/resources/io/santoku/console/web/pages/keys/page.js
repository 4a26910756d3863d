import { h } from "preact";
import { Page } from "../../ui/layout.js";

export function KeysPage() {
  return h(Page, { title: "Keys" });
}
