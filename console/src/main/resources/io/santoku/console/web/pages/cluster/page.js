import { h } from "preact";
import { Page } from "../../ui/layout.js";

export function ClusterPage() {
  return h(Page, { title: "Cluster" });
}
