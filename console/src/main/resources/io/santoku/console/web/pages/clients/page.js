import { h } from "preact";
import { Page } from "../../ui/layout.js";

export function ClientsPage() {
  return h(Page, { title: "Clients" });
}
