package io.santoku.redis.sort;

import io.santoku.redis.command.Command;
import java.util.List;

/// Every command on sorting.
public final class SortFamily {
  public static final List<Command> ALL = List.of();

  private SortFamily() {}
}
