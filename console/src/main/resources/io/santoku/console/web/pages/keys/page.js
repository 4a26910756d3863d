/** @import { Bytes } from "santoku-api" */
/** @import { Filter } from "./key-list.js" */
import { h } from "preact";
import { useMemo, useState } from "preact/hooks";
import { post } from "../../core/api.js";
import { fromEscaped, toEscaped } from "../../core/bytes.js";
import { linkTo, place } from "../../core/place.js";
import { Button } from "../../ui/controls.js";
import { database } from "../../ui/database.js";
import { useDialog } from "../../ui/dialog.js";
import { keyAt, linkToKey } from "../../ui/key-address.js";
import { Page } from "../../ui/layout.js";
import { NewKeyDialog } from "./dialogs.js";
import { FilterForm, KeyList } from "./key-list.js";
import { KeyPanel } from "./key-panel.js";
import { useSearch } from "./search.js";

export function KeysPage() {
  const selected = database.use();
  const opened = keyAt(place.use());
  const [filter, setFilter] = useState(/** @type {Filter} */ ({ pattern: "", type: "" }));
  const query = useMemo(
    () => ({
      database: selected,
      pattern: filter.pattern === "" ? null : fromEscaped(filter.pattern),
      type: filter.type || null,
    }),
    [selected, filter],
  );
  /** @param {Bytes} key */
  const open = (key) => location.assign(linkToKey(selected, toEscaped(key)));
  const search = useSearch(query, ({ key }) => open(key));
  const { dialog, ask } = useDialog();
  const [made, setMade] = useState({ name: "", count: 0 });

  /**
   * A key that the user has just made joins the list once it has been read.
   * @param {Bytes} key
   */
  function openMade(key) {
    setMade({ name: toEscaped(key), count: made.count + 1 });
    open(key);
  }

  const askForKey = () =>
    ask((close) =>
      h(NewKeyDialog, {
        close,
        async save(wanted) {
          await post("/api/keys/create", { database: selected, ...wanted });
          openMade(wanted.key);
        },
      }),
    );

  /** @param {string} name */
  const panel = (name) =>
    h(KeyPanel, {
      key: `${selected} ${made.count} ${name}`,
      target: { database: selected, key: fromEscaped(name) },
      onRead: (summary) => search.revise(name, summary, name === made.name),
      onGone(newKey) {
        search.revise(name, null);
        if (newKey === undefined) {
          location.hash = linkTo("keys");
        } else {
          openMade(newKey);
        }
      },
    });

  return h(
    Page,
    { title: "Keys", tools: h(Button, { action: askForKey, look: "primary" }, "New key") },
    h("div", { class: "key-filter" }, h(FilterForm, { filter, apply: setFilter })),
    h(
      "div",
      { class: "key-browser" },
      h(KeyList, { search, inDatabase: selected, opened: opened?.name }),
      opened?.database !== selected
        ? h("p", { class: "card empty" }, "Pick a key to see and edit it")
        : panel(opened.name),
    ),
    dialog,
  );
}
