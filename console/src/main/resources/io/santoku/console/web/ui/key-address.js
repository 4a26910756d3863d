import { linkTo, place } from "../core/place.js";
import { database, parseDatabase } from "./database.js";

/**
 * The address names the database too, or a reload or Back would open a namesake in another.
 * @param {number} inDatabase
 * @param {string} name escaped
 */
export function linkToKey(inDatabase, name) {
  return linkTo("keys", { key: name, ...(inDatabase !== 0 && { database: String(inDatabase) }) });
}

/** @param {ReturnType<typeof place.get>} where */
export function keyAt({ page, parameters }) {
  const name = page === "keys" ? parameters.get("key") : null;
  const inDatabase = parseDatabase(parameters.get("database") ?? "0");
  return name === null || inDatabase === null ? null : { name, database: inDatabase };
}

function selectDatabaseOfKey() {
  database.set(keyAt(place.get())?.database ?? database.get());
}

/** @param {number} selected */
function closeKeyOfAnotherDatabase(selected) {
  if ((keyAt(place.get())?.database ?? selected) !== selected) {
    location.hash = linkTo("keys");
  }
}

selectDatabaseOfKey();
place.listen(selectDatabaseOfKey);
database.listen(closeKeyOfAnotherDatabase);
