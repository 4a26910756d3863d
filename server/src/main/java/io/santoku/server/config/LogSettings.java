package io.santoku.server.config;

import static io.santoku.server.config.Setting.declare;
import static io.santoku.server.config.WordTypes.oneOf;

import java.util.List;

/// How the executable's log looks.
public final class LogSettings {
  public static final Setting<String> LOG_FORMAT =
      declare("log-format", oneOf("legacy", "text", "logfmt", "json"), "legacy")
          .applied("text (or legacy, as Valkey calls it), logfmt or json");

  public static final List<Setting<?>> ALL = List.of(LOG_FORMAT);

  private LogSettings() {}
}
