package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.integer;
import static io.santoku.server.config.NumberTypes.longInteger;
import static io.santoku.server.config.NumberTypes.memory;
import static io.santoku.server.config.PathTypes.optionalFile;
import static io.santoku.server.config.Setting.declare;
import static io.santoku.server.config.WordTypes.yesOrNo;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// The settings of the Tarantool door and of the application server.
public final class TarantoolSettings {
  public static final Setting<Integer> TARANTOOL_PORT =
      declare("tarantool-port", integer(0, 65_535), "0")
          .startupOnly()
          .applied(
              "TCP port for Tarantool clients; 0 turns it off, unless the application asks"
                  + " for one");
  public static final Setting<Long> TARANTOOL_MAX_PACKET_SIZE =
      declare("tarantool-max-packet-size", memory(16 << 10), "64mb")
          .applied(
              "Longest request from a Tarantool client, and longest reply to its SELECT;"
                  + " more than 1gb acts as 1gb");
  public static final Setting<Optional<Path>> APP =
      declare("app", optionalFile(), "")
          .startupOnly()
          .applied(
              "A Lua application, run at start-up before its port opens. A relative path is"
                  + " tried from dir, then from the working directory");
  public static final Setting<Long> APP_TIME_LIMIT =
      declare("app-time-limit", longInteger(0, Long.MAX_VALUE), "5000")
          .applied(
              "Milliseconds that a fiber may run without yielding before it is stopped; 0"
                  + " is for ever");
  public static final Setting<Boolean> APP_TRUST_CLIENTS =
      declare("app-trust-clients", yesOrNo(), "no")
          .startupOnly()
          .applied(
              "Whether Lua sent by Tarantool clients may use files, the FFI and outgoing"
                  + " connections, as the application may");

  public static final List<Setting<?>> ALL =
      List.of(TARANTOOL_PORT, TARANTOOL_MAX_PACKET_SIZE, APP, APP_TIME_LIMIT, APP_TRUST_CLIENTS);

  private TarantoolSettings() {}
}
