import { h } from "preact";
import { Page } from "../../ui/layout.js";

export function OverviewPage() {
  return h(Page, { title: "Overview" });
}
