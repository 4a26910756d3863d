import { h } from "preact";
import { Page } from "../../ui/layout.js";

export function TerminalPage() {
  return h(Page, { title: "Command line" });
}
