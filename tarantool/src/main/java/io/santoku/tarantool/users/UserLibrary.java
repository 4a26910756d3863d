package io.santoku.tarantool.users;

import io.santoku.engine.space.IteratorType;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import io.santoku.lua.LuaStack;
import io.santoku.tarantool.access.Accounts;
import io.santoku.tarantool.access.Privileges;
import io.santoku.tarantool.app.Application;
import io.santoku.tarantool.app.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Installs `users.lua`, with what it cannot do through `box.space`.
public final class UserLibrary implements Application.Extension {
  private final Privileges privileges;

  public UserLibrary(Privileges privileges) {
    this.privileges = privileges;
  }

  @Override
  public void install(Environment environment) {
    environment.install(
        UserLibrary.class,
        "users",
        Map.of(
            "user_id", stack -> give(stack, environment.effectiveUserId()),
            "auth_of", stack -> give(stack, Accounts.authOf(stack.byteArray(1))),
            "visible_rows", stack -> give(stack, visibleRows(environment.spaces(), stack)),
            "enrol", stack -> enrol(environment, stack.unicode(1)),
            "set_own_password", stack -> setOwnPassword(environment, stack.byteArray(1))));
  }

  private int enrol(Environment environment, String name) {
    Spaces spaces = environment.spaces();
    spaces.access().checkWrite(spaces.schema().space(SystemSpaces.PRIV));
    privileges.accounts().enrol(spaces, name);
    return 0;
  }

  private int setOwnPassword(Environment environment, byte[] password) {
    environment.admitWrite(false);
    privileges.setOwnPassword(environment.spaces(), environment.effectiveUserId(), password);
    return 0;
  }

  /// Takes a view's name, an index and an encoded key.
  private static List<Object> visibleRows(Spaces spaces, LuaStack stack) {
    String name = stack.unicode(1);
    Space view =
        spaces.schema().spaces().stream()
            .filter(space -> space.name().equals(name))
            .findAny()
            .orElseThrow(() -> ErrorCode.NO_SUCH_SPACE.with(name));
    var rows = new ArrayList<Object>();
    spaces.select(
        view,
        view.index((long) stack.number(2)),
        IteratorType.EQ,
        stack.byteArray(3),
        0,
        Long.MAX_VALUE,
        row -> rows.add(Row.of(row).fields()));
    return rows;
  }

  private static int give(LuaStack stack, Object value) {
    stack.push(Messages.encode(value));
    return 1;
  }
}
