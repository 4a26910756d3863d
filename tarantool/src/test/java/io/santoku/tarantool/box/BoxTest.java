package io.santoku.tarantool.box;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.Messages;
import io.santoku.tarantool.app.ApplicationFixture;
import io.santoku.tarantool.app.Caller;
import io.santoku.tarantool.app.Procedures;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoxTest {
  private final ApplicationFixture server = new ApplicationFixture();

  @BeforeEach
  void start() {
    server.application.install(new Box());
    server.start(null);
    server.eval("s = box.schema.space.create('s') s:create_index('primary')");
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"tuples", "indexes", "transactions"})
  void casesInLua(String script) throws IOException {
    assertThat(server.eval(source("expect") + source(script) + "return 'passed'"))
        .containsExactly("passed");
  }

  @Test
  void aTransactionLeftOpenIsRolledBack() {
    assertThatThrownBy(() -> server.eval("box.begin() s:insert{1}"))
        .hasMessage("Transaction is active at return from function");
    assertThat(server.eval("return s:len()")).containsExactly(0L);
  }

  @Test
  void aFiberThatIsStoppedLeavesNothingOfItsTransaction() {
    server.timeLimitMillis = 200;
    assertThatThrownBy(() -> server.eval("box.begin() s:insert{1} s:rename('t') while true do end"))
        .hasMessageContaining("without yielding");
    server.timeLimitMillis = 30_000;
    assertThat(server.eval("return s:len(), s.name, box.space.t")).containsExactly(0L, "s", null);
  }

  @Test
  void aConnectorsWriteRunsTriggersInOneTransaction() {
    server.eval(
        """
        ends = {}
        s:on_replace(function(_, new)
          box.on_commit(function() table.insert(ends, 'commit') end)
          box.on_rollback(function() table.insert(ends, 'rollback') end)
          assert(new[1] == 1)
        end)
        """);
    assertThat(insertsAsConnector(1)).isTrue();
    assertThat(insertsAsConnector(2)).isFalse();
    assertThat(server.eval("return ends, s:len()"))
        .containsExactly(List.of("commit", "rollback"), 1L);
  }

  @Test
  void anErrorWhoseTextMakesErrorsEnds() {
    assertThatThrownBy(() ->
            server.eval(
                """
                local function text(self) return tostring(box.error.new(box.error.PROC_LUA, self)) end
                return text(setmetatable({}, {__tostring = text}))
                """))
        .hasMessageContaining("C stack overflow");
  }

  @Test
  void aStoredFunctionIsCalledByName() {
    server.eval("box.schema.func.create('put', {body = 'function(id) return s:insert{id} end'})");
    assertThat(server.call("put", 4)).containsExactly(List.of(4L));
    assertThat(server.call("box.space.s:select")).containsExactly(List.of(List.of(4L)));
  }

  @Test
  void aSandboxedFunctionSeesNoSpace() {
    server.eval(
        "box.schema.func.create('f', {body = 'function() return s, box end', is_sandboxed = true})");
    assertThat(server.call("f")).containsExactly(null, null);
  }

  private boolean insertsAsConnector(int id) {
    long spaceId = (Long) server.eval("return s.id").getFirst();
    var outcome = new CompletableFuture<Boolean>();
    server.application.run(
        new Caller(1, SystemSpaces.ADMIN, ""),
        spaces -> {
          spaces.writer().insert(spaces.schema().space(spaceId), Messages.tuple(id));
          return Messages.tuple();
        },
        new Procedures.Completion() {
          @Override
          public void succeeded(byte[] results, long position) {
            outcome.complete(true);
          }

          @Override
          public void failed(BoxException error, long position) {
            outcome.complete(false);
          }
        });
    return outcome.join();
  }

  private static String source(String name) throws IOException {
    try (InputStream source = BoxTest.class.getResourceAsStream("cases/" + name + ".lua")) {
      return new String(Objects.requireNonNull(source).readAllBytes(), UTF_8);
    }
  }
}
