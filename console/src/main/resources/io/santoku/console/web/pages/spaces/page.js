import { h } from "preact";
import { Page } from "../../ui/layout.js";

export function SpacesPage() {
  return h(Page, { title: "Spaces" });
}
