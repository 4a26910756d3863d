/** @import { SpaceDefinition, SpaceSummary } from "santoku-api" */
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { post } from "../../core/api.js";
import { formatCount } from "../../core/format.js";
import { useLoaded } from "../../core/loading.js";
import { linkTo } from "../../core/place.js";
import { Button } from "../../ui/controls.js";
import { Badge, Card, whenLoaded } from "../../ui/layout.js";
import { Data, table } from "../../ui/table.js";
import { Rows } from "../sql/rows.js";

/** @param {{ name: string }} props */
export function Space({ name }) {
  const definition = useLoaded(() => post("/api/spaces/definition", { name }), [name]);
  return whenLoaded(definition, (space) =>
    h(Fragment, null, h(Definition, space), h(Sample, space.summary)),
  );
}

/** @param {{ space: SpaceSummary }} props */
export function Kind({ space: { viewSql, keyPrefix, isTemporary } }) {
  const kind = viewSql
    ? "view"
    : typeof keyPrefix === "string"
      ? "over keys"
      : isTemporary && "temporary";
  return kind ? h(Badge, null, kind) : null;
}

/** @param {SpaceDefinition} space */
function Definition(space) {
  const { name, keyPrefix, viewSql } = space.summary;
  const text = `SELECT * FROM "${name.replaceAll('"', '""')}";`;
  const query =
    space.fields.length > 0 && h("a", { href: linkTo("sql", { text }) }, "Query in SQL");
  return h(
    Card,
    { title: h(Data, { bytes: name }), tools: query },
    typeof keyPrefix === "string" &&
      h("p", null, "Its rows are the hashes under ", h(Data, { bytes: keyPrefix })),
    viewSql && h("bdi", { class: "data" }, viewSql),
    h("div", { class: "space-definition" }, fieldsOf(space), viewSql ? null : indexesOf(space)),
  );
}

/** @param {SpaceDefinition} space */
function fieldsOf({ fields }) {
  return table({
    label: "Fields",
    rows: fields,
    columns: [
      { title: "Field", cell: ({ name }) => h(Data, { bytes: name }) },
      { title: "Type", cell: ({ type }) => type },
      { title: "Nullable", cell: ({ isNullable }) => (isNullable ? "yes" : "no") },
    ],
    whenEmpty: "It has no format, so SQL cannot read it",
  });
}

/** @param {SpaceDefinition} space */
function indexesOf({ indexes }) {
  return table({
    label: "Indexes",
    rows: indexes,
    columns: [
      { title: "Index", cell: ({ name }) => h(Data, { bytes: name }) },
      { title: "Type", cell: ({ type }) => type },
      { title: "Parts", cell: ({ parts }) => h(Data, { bytes: parts.join(", ") }) },
      {
        title: "Unique",
        cell: (index) => (index === indexes[0] ? "primary" : index.isUnique ? "yes" : "no"),
      },
    ],
    whenEmpty: "It has no index, so it cannot hold rows",
  });
}

/**
 * Even the first rows of a view may take long, so they wait to be asked for.
 * @param {SpaceSummary} space
 */
function Sample({ name, viewSql }) {
  const [isWanted, setWanted] = useState(!viewSql);
  return isWanted
    ? h(FirstRows, { name })
    : h(Card, { title: "Rows", tools: h(Button, { action: () => setWanted(true) }, "Show rows") });
}

/** @param {{ name: string }} props */
function FirstRows({ name }) {
  const sample = useLoaded(() => post("/api/spaces/sample", { name }), [name]);
  const { rowCount, rows } = sample.value ?? {};
  const extent = [
    rows?.isCut && `The first ${rows.values.length}`,
    typeof rowCount === "number" && formatCount(rowCount),
  ];
  const tools = [
    h("span", { class: "muted" }, extent.filter(Boolean).join(" of ")),
    h(Button, { action: sample.reload }, "Refresh"),
  ];
  return h(
    Card,
    { title: "Rows", tools },
    whenLoaded(sample, (loaded) => h(Rows, { label: "Rows", rows: loaded.rows })),
  );
}
