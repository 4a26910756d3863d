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
  READ_AND_UPDATE("RW access update"),
  READ_AND_DELETE("RW access delete"),
  DELETE("RM delete");

  private final String flags;

  KeyUse(String flags) {
    this.flags = flags;
  }

  public List<String> flags() {
    return List.of(flags.split(" "));
  }
}
