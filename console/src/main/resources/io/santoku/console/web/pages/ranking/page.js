import { h } from "preact";
import { Page } from "../../ui/layout.js";
import { BiggestKeys } from "./biggest.js";
import { HottestKeys } from "./hottest.js";

export function RankingPage() {
  return h(
    Page,
    { title: "Big and hot keys" },
    h("div", { class: "rankings" }, h(BiggestKeys, null), h(HottestKeys, null)),
  );
}
