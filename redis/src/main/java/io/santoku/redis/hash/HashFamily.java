package io.santoku.redis.hash;

import io.santoku.redis.command.Command;
import java.util.List;

/// Every command on hashes.
public final class HashFamily {
  public static final List<Command> ALL = List.of();

  private HashFamily() {}
}
