package io.santoku.tarantool.app;

import io.santoku.engine.space.Row;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.lua.HostFunction;
import io.santoku.lua.LuaStack;
import io.santoku.lua.LuaType;
import java.util.Map;

/// The host functions of `sessions.lua`.
final class SessionFunctions {
  private static final int NAME_FIELD = 2;
  private static final int TYPE_FIELD = 3;

  private final Scheduler scheduler;
  private final Turn turn;

  SessionFunctions(Scheduler scheduler, Turn turn) {
    this.scheduler = scheduler;
    this.turn = turn;
  }

  Map<String, HostFunction> functions() {
    return Map.of(
        "session", this::session,
        "user_ids", this::userIds,
        "set_user_ids", this::setUserIds,
        "find_user", this::findUser,
        "is_superuser", this::isSuperuser,
        "set_has_connect_triggers", this::setHasConnectTriggers);
  }

  /// Gives its id, its peer, and the user who logged in.
  private int session(LuaStack stack) {
    Caller caller = scheduler.running().caller;
    stack.push((double) caller.sessionId());
    stack.pushUnicode(caller.peer());
    stack.push(caller.userId());
    return 3;
  }

  /// Gives the session's and the effective one.
  private int userIds(LuaStack stack) {
    stack.push(scheduler.running().sessionUserId);
    stack.push(scheduler.running().effectiveUserId);
    return 2;
  }

  private int setUserIds(LuaStack stack) {
    scheduler.running().sessionUserId = (int) stack.number(1);
    scheduler.running().effectiveUserId = (int) stack.number(2);
    return 0;
  }

  /// Takes an id or a name, and gives both.
  private int findUser(LuaStack stack) {
    Row user =
        stack.type(1) == LuaType.NUMBER
            ? spaces().row(SystemSpaces.USER, 0, Math.max((long) stack.number(1), 0))
            : spaces().row(SystemSpaces.USER, SystemSpaces.BY_NAME, stack.unicode(1));
    if (user == null || !user.text(TYPE_FIELD).equals("user")) {
      throw ErrorCode.NO_SUCH_USER.with(stack.unicode(1));
    }
    stack.push(user.id(0));
    stack.pushUnicode(user.text(NAME_FIELD));
    return 2;
  }

  private int setHasConnectTriggers(LuaStack stack) {
    scheduler.hasConnectTriggers = stack.isTrue(1);
    return 0;
  }

  private int isSuperuser(LuaStack stack) {
    Fiber fiber = scheduler.running();
    stack.push(isSuperuser(fiber.caller.userId()) || isSuperuser(fiber.effectiveUserId));
    return 1;
  }

  private boolean isSuperuser(int userId) {
    return userId == SystemSpaces.ADMIN
        || spaces().row(SystemSpaces.PRIV, 0, userId, "role", SystemSpaces.SUPER_ROLE) != null;
  }

  private Spaces spaces() {
    return turn.enter(scheduler.running().effectiveUserId);
  }
}
