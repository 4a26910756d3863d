/** @import { SpaceSummary } from "santoku-api" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { get } from "../../core/api.js";
import { formatCount } from "../../core/format.js";
import { useLoaded } from "../../core/loading.js";
import { linkTo, place } from "../../core/place.js";
import { Field } from "../../ui/controls.js";
import { Page, whenLoaded } from "../../ui/layout.js";
import { Data } from "../../ui/table.js";
import { Kind, Space } from "./space.js";

const MAX_LISTED = 300;

export function SpacesPage() {
  const listed = useLoaded(() => get("/api/spaces"), []);
  const wanted = place.use().parameters.get("name");
  return h(
    Page,
    { title: "Spaces" },
    whenLoaded(listed, ({ spaces }) => {
      if (spaces.length === 0) {
        return h(NoSpaces, null);
      }
      const name = wanted ?? spaces[0].name;
      return h(
        "div",
        { class: "spaces" },
        h(SpaceList, { spaces, current: name }),
        h("div", { class: "stack" }, h(Space, { key: name, name })),
      );
    }),
  );
}

/** @param {{ spaces: SpaceSummary[], current: string }} props */
function SpaceList({ spaces, current }) {
  const [filter, setFilter] = useState("");
  const matching = spaces.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
  const links = matching.slice(0, MAX_LISTED).map((space) =>
    h(
      "a",
      {
        key: space.id,
        href: linkTo("spaces", { name: space.name }),
        "aria-current": space.name === current ? "true" : undefined,
      },
      h(Data, { bytes: space.name }),
      h(Kind, { space }),
    ),
  );
  const unlisted = matching.length - links.length;
  return h(
    "section",
    { class: "card space-list" },
    h(Field, { label: "Filter", value: filter, set: setFilter, type: "search" }),
    h("div", null, links),
    links.length === 0 && h("p", { class: "empty" }, "No name has that in it"),
    unlisted > 0 && h("p", { class: "muted" }, `And ${formatCount(unlisted)} more`),
  );
}

function NoSpaces() {
  const text = "CREATE TABLE users (id INTEGER PRIMARY KEY, name STRING);";
  return h(
    "p",
    { class: "card empty" },
    "There is no space that you may see.",
    h("a", { href: linkTo("sql", { text }) }, "Create a table"),
  );
}
