import { h } from "preact";
import { Page } from "../../ui/layout.js";

export function RankingPage() {
  return h(Page, { title: "Big and hot keys" });
}
