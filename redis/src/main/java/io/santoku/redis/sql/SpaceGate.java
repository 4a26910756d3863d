package io.santoku.redis.sql;

import io.santoku.engine.space.Spaces;
import io.santoku.redis.command.Call;
import io.santoku.sql.run.Clearance;
import io.santoku.sql.run.SqlService;
import org.jspecify.annotations.Nullable;

/// A dynamic command's way to the spaces. Each thread has one, as a [local][Call#local].
public final class SpaceGate implements AutoCloseable {
  private final Call call;
  private @Nullable Spaces spaces;

  public SpaceGate(Call call) {
    this.call = call;
  }

  /// With the rights of the client's user, in the running dynamic transaction. The server's first
  /// call loads the catalog, so it must come before anything that may be rolled back. It throws an
  /// [ErrorReply] while the application is starting, and on a stale replica.
  public Spaces enter() {
    call.dynamic().checkFresh();
    SqlService service = call.server().host().sql();
    service.open(call.transaction());
    if (spaces == null) {
      spaces = new Spaces(service.catalog(), call.transaction());
      spaces.deferLongConversions();
    }
    Clearance user = call.server().access().clearanceOf(call.client().user());
    spaces.setAccess(call.server().host().authority().access(user, spaces));
    return spaces;
  }

  @Override
  public void close() {
    if (spaces != null) {
      spaces.close();
    }
  }
}
