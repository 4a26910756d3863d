/** @import { ClientListing, ClientOrder, ConnectedClient } from "santoku-api" */
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { post } from "../../core/api.js";
import { formatCount } from "../../core/format.js";
import { useLoaded } from "../../core/loading.js";
import { confirmFirst } from "../../ui/confirm.js";
import { Button, Field, Form } from "../../ui/controls.js";
import { Card, Figures, Page, whenLoaded } from "../../ui/layout.js";
import { table } from "../../ui/table.js";
import { announce } from "../../ui/toasts.js";
import { COLUMNS } from "./columns.js";

/** @typedef {{ order: ClientOrder, isDescending: boolean }} Sorting */

const PERIOD_MILLIS = 5000;

/** Listing more clients than this holds up the server noticeably, so it is done less often. */
const MANY_CLIENTS = 1000;
const PERIOD_FOR_MANY_MILLIS = 60_000;

export function ClientsPage() {
  const [draft, setDraft] = useState("");
  const [filter, setFilter] = useState("");
  const [sorting, sort] = useState(/** @type {Sorting} */ ({ order: "age", isDescending: true }));
  const [hasMany, setMany] = useState(false);
  async function load() {
    const listing = await post("/api/clients", { filter, ...sorting });
    setMany(countAll(listing) > MANY_CLIENTS);
    return listing;
  }
  const loaded = useLoaded(load, [], hasMany ? PERIOD_FOR_MANY_MILLIS : PERIOD_MILLIS);
  function applyFilter() {
    setFilter(draft.trim());
    loaded.reload();
  }
  /** @param {Sorting} next */
  function sortBy(next) {
    sort(next);
    loaded.reload();
  }
  const search = h(
    Form,
    { action: applyFilter, submit: "Filter", isInline: true },
    h(Field, { label: "Address, name, user, state or command", value: draft, set: setDraft }),
  );
  return h(
    Page,
    { title: "Clients", tools: h(Button, { action: loaded.reload }, "Refresh") },
    whenLoaded(loaded, (listing) =>
      h(
        Fragment,
        null,
        h(Totals, listing),
        h(
          Card,
          { title: describeRows(listing), tools: search },
          h(Rows, { clients: listing.clients, sorting, sortBy, reload: loaded.reload }),
        ),
      ),
    ),
  );
}

/** @param {ClientListing} listing */
function countAll({ protocols }) {
  return protocols.reduce((sum, { clients }) => sum + clients, 0);
}

/** @param {ClientListing} listing */
function Totals(listing) {
  /** @type {[string, string][]} */
  const figures = [["On this node", formatCount(countAll(listing))]];
  for (const name of ["Redis", "Memcached", "Tarantool"]) {
    const found = listing.protocols.find(({ protocol }) => protocol === name.toLowerCase());
    figures.push([name, formatCount(found?.clients ?? 0)]);
  }
  return h(Figures, { figures });
}

/** @param {ClientListing} listing */
function describeRows({ clients, matching }) {
  return clients.length < matching
    ? `The first ${clients.length} of ${formatCount(matching)}: filter or sort to see others`
    : "Connections";
}

/** @param {{ clients: ConnectedClient[], sorting: Sorting, sortBy: (next: Sorting) => void, reload: () => void }} props */
function Rows({ clients, sorting, sortBy, reload }) {
  const columns = COLUMNS.map(({ title, order, ...rest }) => {
    const isCurrent = order === sorting.order;
    const isDescending = isCurrent ? !sorting.isDescending : rest.isNumeric === true;
    const direction = sorting.isDescending ? "descending" : "ascending";
    const heading = h(
      "button",
      {
        type: "button",
        class: isCurrent ? `sorts ${direction}` : "sorts",
        "aria-label": `Sort by ${title}`,
        onClick: () => sortBy({ order, isDescending }),
      },
      title,
    );
    return { ...rest, title: heading };
  });
  /** @param {ConnectedClient} client */
  const cell = (client) =>
    h(
      Button,
      { key: client.id, look: "danger", action: () => disconnect(client).finally(reload) },
      "Disconnect",
    );
  return table({
    label: "Clients",
    columns: [...columns, { title: "", cell, isNumeric: true }],
    rows: clients,
    whenEmpty: "There is no such client.",
  });
}

/** @param {ConnectedClient} client */
async function disconnect({ id, address, name }) {
  const question = {
    title: `Disconnect ${address}?`,
    consequence: `${name || "The client"} loses any reply that it is waiting for. It may connect again.`,
    verb: "Disconnect",
  };
  if (await confirmFirst(question)) {
    await post("/api/clients/disconnect", { id });
    announce(`Disconnected ${address}`);
  }
}
