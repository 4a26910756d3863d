package io.santoku.redis.set;

import io.santoku.redis.command.Command;
import java.util.List;

/// Every command on sets.
public final class SetFamily {
  public static final List<Command> ALL = List.of();

  private SetFamily() {}
}
