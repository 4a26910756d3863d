package io.santoku.redis.command;

import java.util.List;

/// What a command does with a key, as permissions and `COMMAND INFO` see it.
public enum KeyUse {
  INSPECT("RO"),
  READ("RO access"),
  CREATE("OW insert"),
  OVERWRITE("OW update"),
  EXTEND("RW insert"),
  UPDATE("RW update"),
  REMOVE_PART("RW delete"),
  UPDATE_AND_REMOVE("RW update delete"),
  /// It reads, and may rewrite the value without changing what it means.
  READ_AND_REFRESH("RW access"),
  READ_AND_EXTEND("RW access insert"),
  READ_AND_UPDATE("RW access update"),
  READ_AND_DELETE("RW access delete"),
  DELETE("RM delete"),
  /// A shard channel, which clients route like a key.
  NOT_KEY("not_key");

  private final String flags;
  private final boolean revealsValue;
  private final boolean changesValue;

  KeyUse(String flags) {
    this.flags = flags;
    this.revealsValue = flags.contains("access");
    this.changesValue =
        flags.contains("insert") || flags.contains("update") || flags.contains("delete");
  }

  /// Whether it needs the permission to read.
  public boolean revealsValue() {
    return revealsValue;
  }

  /// Whether it needs the permission to write.
  public boolean changesValue() {
    return changesValue;
  }

  public List<String> flags() {
    return List.of(flags.split(" "));
  }
}
