package io.santoku.redis.stream;

import io.santoku.redis.command.Command;
import java.util.List;

/// Every command on streams.
public final class StreamFamily {
  public static final List<Command> ALL = List.of();

  private StreamFamily() {}
}
