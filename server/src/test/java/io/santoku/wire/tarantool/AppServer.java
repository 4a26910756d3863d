package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.Santoku;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// An embedded Santoku with an application and a free Tarantool port.
final class AppServer implements AutoCloseable {
  static final String OPEN_TO_GUEST =
      "box.schema.user.grant('guest', 'super', nil, nil, {if_not_exists = true})\n";

  private final Santoku santoku;
  private final List<Runnable> closers = new ArrayList<>();

  /// Each setting is a name, a space and a value.
  AppServer(Path directory, String app, String... settings) throws IOException {
    this(Santoku.builder(), directory, app, settings);
  }

  AppServer(Santoku.Builder builder, Path directory, String app, String... settings)
      throws IOException {
    Path file = Files.writeString(directory.resolve("init.lua"), app);
    builder.tarantoolPort(0).set("event-loops", "2").set("app", file.toString());
    for (String setting : settings) {
      String[] nameAndValue = setting.split(" ", 2);
      builder.set(nameAndValue[0], nameAndValue[1]);
    }
    santoku = builder.start();
  }

  int port() {
    return santoku.tarantoolPort();
  }

  int memcachedPort() {
    return santoku.memcachedPort();
  }

  /// The client is closed after the server.
  IprotoSocket connect() {
    var client = new IprotoSocket(port());
    closers.add(client::close);
    return client;
  }

  IprotoSocket connect(String user, String password) {
    IprotoSocket client = connect();
    assertThat(client.logIn(user, password).error()).isNull();
    return client;
  }

  RespClient connectRedis() {
    RespClient client = RespClient.connect(santoku.port());
    closers.add(client::close);
    return client;
  }

  @Override
  public void close() {
    try {
      santoku.close();
    } finally {
      closers.forEach(Runnable::run);
    }
  }
}
