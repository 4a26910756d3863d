package io.santoku.redis.list;

import io.santoku.redis.command.Command;
import java.util.List;

/// Every command on lists.
public final class ListFamily {
  public static final List<Command> ALL = List.of();

  private ListFamily() {}
}
