package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The application's own `net.box`, connected to the server that it runs in.
class OutgoingConnectionTest {
  @AutoClose private AppServer server;
  private IprotoSocket client;

  @BeforeEach
  void start(@TempDir Path directory) throws IOException {
    String app =
        """
        fiber, net = require('fiber'), require('net.box')
        box.schema.user.create('ann', {password = 'secret'})
        box.schema.user.grant('ann', 'super')
        box.schema.space.create('s'):create_index('id')
        box.space.s:create_index('name', {parts = {{2, 'string'}}, unique = false})
        """;
    server = new AppServer(directory, AppServer.OPEN_TO_GUEST + app, "app-trust-clients yes");
    client = server.connect();
    client
        .eval("uri = '127.0.0.1:' .. ... remote = net.connect('ann:secret@' .. uri)", server.port())
        .data();
  }

  @Test
  void itLogsInAndCalls() {
    assertThat(
            run(
                "return remote.state, remote:ping(), remote:call('box.session.user'), remote:eval('return ...', {1, 'a'})"))
        .isEqualTo("[active, true, ann, 1, a]");
    assertThat(
            run(
                "local c = net.connect(uri, {user = 'ann', password = 'no'}) return c.state, c.error"))
        .isEqualTo("[error, Incorrect password supplied for user 'ann']");
  }

  @Test
  void itUsesSpacesAndIndexes() {
    assertThat(
            run(
                """
                local s = remote.space.s
                s:insert{1, 'a'} s:replace{2, 'a'} s:upsert({3, 'b'}, {}) s:update(3, {{'=', 2, 'c'}})
                return s:get(3), s.index.name:select('a', {iterator = 'REQ', limit = 1}),
                  s.index.name:count('a'), s:delete(1)[2], s:get(1) == nil
                """))
        .isEqualTo("[[3, c], [[2, a]], 2, a, true]");
    assertThat(run("remote.space.s:insert{2, 'a'}")).startsWith("3: Duplicate key");
    assertThat(
            run("remote:eval([[box.schema.space.create('later')]]) return remote.space.later.name"))
        .isEqualTo("[later]");
  }

  @Test
  void fibersShareAConnectionAndATimeoutLeavesItUsable() {
    assertThat(
            run(
                """
                gate = fiber.channel()
                fiber.create(function() remote:eval('gate:put(7)') end)
                return remote:eval('return gate:get()')
                """))
        .isEqualTo("[7]");
    assertThat(run("remote:eval('fiber.sleep(60)', {}, {timeout = 0.05})"))
        .isEqualTo("78: Timeout exceeded");
    assertThat(run("return remote:ping()")).isEqualTo("[true]");
  }

  @Test
  void closingFailsTheRequestsThatWait() {
    assertThat(
            run(
                "fiber.new(function() fiber.sleep(0.01) remote:close() end) remote:eval('fiber.sleep(60)')"))
        .isEqualTo("77: Connection closed");
  }

  private String run(String source) {
    return client.eval(source).shown();
  }
}
