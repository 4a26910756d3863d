package io.santoku.console.keys;

import io.santoku.console.api.Nothing;
import io.santoku.console.api.Route;
import io.santoku.console.keys.KeyChanges.KeyToCreate;
import io.santoku.console.keys.KeyChanges.KeyToDelete;
import io.santoku.console.keys.KeyChanges.KeyToEdit;
import io.santoku.console.keys.KeyChanges.KeyToExpire;
import io.santoku.console.keys.KeyChanges.KeyToRename;
import io.santoku.console.keys.KeyReading.KeyContent;
import io.santoku.console.keys.KeyReading.KeyToRead;
import io.santoku.console.keys.KeySearch.KeyQuery;
import io.santoku.console.keys.KeySearch.KeysFound;
import java.util.List;

/// Browsing and editing keys.
public final class KeyRoutes {
  public static final List<Route<?, ?>> ALL =
      List.of(
          Route.post(
              "/api/keys/find",
              "Lists the keys that match and that the user may read. It stops at about 100"
                  + " found or 200,000 examined, so send `next` as `cursor` until it is null, even"
                  + " after an empty page. It takes `TYPE`, and `SCAN` if the pattern has a"
                  + " wildcard; figures are null without `PTTL`, `MEMORY USAGE` and `DBSIZE`.",
              KeyQuery.class,
              KeysFound.class,
              KeySearch::find),
          Route.post(
              "/api/keys/read",
              "Gives the first 256 KB of a string, or about 100 items of a collection, each"
                  + " cut at 16 KB; `value` is null if one item passes 8 MB. `cursor` is a page's"
                  + " `next`, a position in a list or sorted set, or a stream's ID to go back from,"
                  + " and `pattern` filters a hash or a set. It takes `TYPE` and the type's commands"
                  + " for reading.",
              KeyToRead.class,
              KeyContent.class,
              KeyReading::read),
          Route.post(
              "/api/keys/create",
              "Makes a key with its first item, unless the name is taken. It takes `EXISTS`,"
                  + " `WATCH`, `MULTI`, `EXEC`, the type's command for adding, and `PEXPIRE` for a"
                  + " TTL.",
              KeyToCreate.class,
              Nothing.class,
              KeyChanges::create),
          Route.post(
              "/api/keys/edit",
              "Changes a string, or adds, changes or deletes one item, and keeps every TTL."
                  + " It answers 409 if what it would add is there already, or if `digest`, which"
                  + " comes from `/api/keys/read`, is no longer that of the value. It takes the"
                  + " type's commands for reading and writing, and for most edits `WATCH`, `MULTI`"
                  + " and `EXEC`.",
              KeyToEdit.class,
              Nothing.class,
              KeyChanges::edit),
          Route.post(
              "/api/keys/rename",
              "Renames a key, unless the new name is taken. In a cluster both names must be"
                  + " in one slot. It takes `RENAMENX`.",
              KeyToRename.class,
              Nothing.class,
              KeyChanges::rename),
          Route.post(
              "/api/keys/expire",
              "Gives a key a TTL of up to 100 years, or with null removes it. It takes"
                  + " `PEXPIRE`, or `PERSIST` and `EXISTS`.",
              KeyToExpire.class,
              Nothing.class,
              KeyChanges::expire),
          Route.post(
              "/api/keys/delete",
              "Deletes a key. It takes `UNLINK`.",
              KeyToDelete.class,
              Nothing.class,
              KeyChanges::delete));

  private KeyRoutes() {}
}
