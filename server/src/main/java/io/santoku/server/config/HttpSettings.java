package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.integer;
import static io.santoku.server.config.Setting.declare;
import static io.santoku.server.config.WordTypes.words;

import java.util.List;

/// The settings of the web console and monitoring.
public final class HttpSettings {
  public static final Setting<Integer> HTTP_PORT =
      declare("http-port", integer(0, 65_535), "0")
          .startupOnly()
          .applied("TCP port for the web console and metrics; 0 turns it off");
  public static final Setting<Integer> HTTP_TLS_PORT =
      declare("http-tls-port", integer(0, 65_535), "0")
          .startupOnly()
          .applied("TCP port for the same over HTTPS; 0 turns it off");
  public static final Setting<String> HTTP_HOSTS =
      declare("http-hosts", words(), "")
          .applied("Host names that HTTP clients may use, besides addresses and localhost");

  public static final List<Setting<?>> ALL = List.of(HTTP_PORT, HTTP_TLS_PORT, HTTP_HOSTS);

  private HttpSettings() {}
}
