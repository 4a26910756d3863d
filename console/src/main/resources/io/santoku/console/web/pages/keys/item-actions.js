/** @import { ComponentChildren } from "preact" */
/** @import { Bytes, HashField, KeyEdit, ListItem, Excerpt, RankedMember, StreamEntry } from "santoku-api" */
import { h } from "preact";
import { confirmFirst } from "../../ui/confirm.js";
import { Button } from "../../ui/controls.js";
import { Brief } from "./cells.js";
import { ScoreDialog, ValueDialog } from "./dialogs.js";

/**
 * @typedef {object} Editing
 * @property {(edit: KeyEdit) => Promise<void>} change
 * @property {(draw: (close: () => void) => ComponentChildren) => void} ask opens a dialog
 */

/**
 * The buttons in the row of each kind of item. What came only in part can be neither edited nor
 * named, so those are disabled.
 * @param {Editing} editing
 */
export function itemActions({ change, ask }) {
  /**
   * @param {string} title
   * @param {Bytes} value
   * @param {boolean} disabled
   * @param {(value: Bytes) => KeyEdit} toEdit
   */
  function editValue(title, value, disabled, toEdit) {
    /** @param {Bytes} entered */
    const save = (entered) => change(toEdit(entered));
    return editButton((close) => h(ValueDialog, { title, value, save, close }), disabled);
  }

  /**
   * @param {Parameters<Editing["ask"]>[0]} draw
   * @param {boolean} disabled
   */
  function editButton(draw, disabled) {
    return h(Button, { action: () => ask(draw), look: "quiet", disabled }, "Edit");
  }

  /**
   * @param {string} what
   * @param {Bytes} name
   * @param {boolean} disabled
   * @param {KeyEdit} edit
   */
  function deleteButton(what, name, disabled, edit) {
    async function action() {
      const consequence = [h(Brief, { bytes: name }), " will be gone."];
      if (await confirmFirst({ title: `Delete the ${what}?`, consequence, verb: "Delete" })) {
        await change(edit);
      }
    }
    return h(Button, { action, look: "danger", disabled }, "Delete");
  }

  return {
    /** @param {HashField} row */
    field: ({ name: { content: field, isCut }, value, digest }) => [
      editValue("Edit the field", value.content, isCut || value.isCut, (value) => ({
        type: "set-field",
        field,
        value,
        digest: digest ?? "",
      })),
      deleteButton("field", field, isCut, { type: "delete-field", field }),
    ],

    /** @param {ListItem} row */
    listItem: ({ index, value: { content, isCut }, digest }) => [
      editValue("Edit the item", content, isCut, (value) => ({
        type: "set-list-item",
        index,
        value,
        digest,
      })),
      deleteButton("item", content, false, { type: "delete-list-item", index, digest }),
    ],

    /** @param {Excerpt} row */
    setMember: ({ content: member, isCut }) =>
      deleteButton("member", member, isCut, { type: "delete-set-member", member }),

    /** @param {RankedMember} row */
    scoredMember({ member: { content: member, isCut }, score }) {
      /** @param {string} entered */
      const save = (entered) => change({ type: "set-score", member, score: entered });
      return [
        editButton((close) => h(ScoreDialog, { score, save, close }), isCut),
        deleteButton("member", member, isCut, { type: "delete-scored-member", member }),
      ];
    },

    /** @param {StreamEntry} row */
    entry: ({ id }) => deleteButton("entry", id, false, { type: "delete-entry", id }),
  };
}
