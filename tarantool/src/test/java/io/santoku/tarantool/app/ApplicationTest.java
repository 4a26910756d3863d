package io.santoku.tarantool.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApplicationTest {
  private static final Caller GUEST = new Caller(8, SystemSpaces.GUEST, "127.0.0.1:5001");

  @AutoClose private final ApplicationFixture app = new ApplicationFixture();
  @TempDir private Path directory;

  @Test
  void anApplicationRequiresItsNeighboursAndSharesItsGlobals() throws IOException {
    Files.createDirectory(directory.resolve("lib"));
    Files.writeString(
        directory.resolve("lib/sums.lua"),
        "return {add = function(a, b) return a + b + bonus end}");
    start(
        "api = {sums = require('lib.sums'), name = 'api'} function api:who() return self.name end");
    app.eval("bonus = ...", 10);
    assertThat(app.call("api.sums.add", 1, 2)).containsExactly(13L);
    assertThat(app.call("api:who")).containsExactly("api");
    assertThatThrownBy(() -> app.call("api.name.missing"))
        .hasMessage("Procedure 'api.name.missing' is not defined");
  }

  @Test
  void aFailingApplicationStopsTheStart() {
    assertThatThrownBy(() -> start("\nerror('no luck')"))
        .hasMessageContaining("init.lua:2: no luck");
  }

  @Test
  void errorsKeepTheirCodes() throws IOException {
    start("");
    assertThatThrownBy(() -> app.eval("error('plain')"))
        .hasMessage("eval:1: plain")
        .isInstanceOfSatisfying(
            BoxException.class,
            error -> assertThat(error.code()).isEqualTo(ErrorCode.PROC_LUA.number()));
    assertThatThrownBy(() -> app.eval("box.session.su('nobody')"))
        .isInstanceOfSatisfying(
            BoxException.class,
            error -> assertThat(error.code()).isEqualTo(ErrorCode.NO_SUCH_USER.number()));
  }

  @Test
  void onlyTheApplicationsOwnCodeReachesOutside() throws IOException {
    start(
        "ffi = require('ffi') function own_size() return #io.open(arg[0]):read(3) + ffi.sizeof('int') end");
    assertThat(app.call("own_size")).containsExactly(7L);
    for (String name :
        List.of(
            "io",
            "ffi",
            "debug",
            "jit",
            "os.execute",
            "os.exit",
            "os.getenv",
            "dofile",
            "loadfile",
            "getfenv",
            "setfenv",
            "newproxy",
            "string.dump",
            "('').dump",
            "package.loadlib",
            "package.loaded.ffi",
            "package.loaded.os.exit",
            "_G.io",
            "loadstring('return io')()",
            "loadstring('\\27LJ')",
            "coroutine.running()")) {
      assertThat(app.eval("return " + name + " == nil")).as(name).containsExactly(true);
    }
    for (String module : List.of("ffi", "io", "debug", "net.box", "http.client")) {
      assertThatThrownBy(() -> app.call("require", module))
          .hasMessageContaining("app-trust-clients");
    }
    assertThatThrownBy(() -> app.call("require", "init")).hasMessageContaining("not found");
    assertThatThrownBy(() -> app.call("io.open", "x")).hasMessageContaining("is not defined");
  }

  @Test
  void aClientCannotReplaceWhatTrustedCodeCalls() throws IOException {
    start(
        "function int_size() return select(2, pcall(require, 'ffi')).sizeof('int') .. ('ab'):sub(2) end");
    app.eval("pcall, require, string.sub, getmetatable('').__index = error, error, error, nil");
    assertThat(app.call("int_size")).containsExactly("4b");
  }

  @Test
  void trustedClientsHaveWhatTheApplicationHas() throws IOException {
    start("");
    app.trustsClients = true;
    assertThat(app.eval("return require('ffi').sizeof('int'), type(io.open)"))
        .containsExactly(4L, "function");
  }

  @Test
  void cfgChangesTheServersSettings() throws IOException {
    start(
        "box.cfg{listen='127.0.0.1:3301', wal_mode='fsync', memtx_memory=2*1024*1024*1024, log_level=6, readahead=1}");
    assertThat(app.settings)
        .containsEntry("listen", "127.0.0.1 3301")
        .containsEntry("appendonly", "yes")
        .containsEntry("appendfsync", "always")
        .containsEntry("maxmemory", "2147483648")
        .containsEntry("loglevel", "verbose");
    app.settings.put("appendonly", "no");
    assertThat(app.eval("return box.cfg.wal_mode, box.cfg.readahead")).containsExactly("none", 1L);
  }

  @Test
  void cfgRefusesWhatItCannotDoAndThenChangesNothing() throws IOException {
    start("");
    assertThatThrownBy(() -> app.eval("box.cfg{memtx_memory=1, replication={'host:1'}}"))
        .hasMessage("Incorrect value for option 'replication': it is not supported");
    assertThatThrownBy(() -> app.eval("box.cfg{foo=1}")).hasMessageContaining("unexpected option");
    assertThatThrownBy(() -> app.eval("box.cfg{log_level='x'}"))
        .hasMessageContaining("type number");
    app.caller = GUEST;
    assertThatThrownBy(() -> app.eval("box.cfg{memtx_memory=1}"))
        .hasMessageContaining("Only the application");
    assertThat(app.settings).isEmpty();
  }

  @Test
  void snapshotAndInfoAskTheServer() throws IOException {
    start("");
    assertThat(app.eval("return box.snapshot(), box.info.status, box.info().pid"))
        .containsExactly("ok", "running", ProcessHandle.current().pid());
    assertThat(app.snapshots).hasValue(1);
  }

  @Test
  void aSessionHasStorageAndTriggers() throws IOException {
    start(
        """
        box.session.on_connect(function() box.session.storage.peer = box.session.peer() end)
        box.session.on_disconnect(function() left = box.session.id() .. box.session.user() end)
        """);
    app.caller = GUEST;
    app.openSession();
    assertThat(app.eval("return box.session.storage.peer")).containsExactly(GUEST.peer());
    app.application.sessionClosed(GUEST);
    assertThat(app.eval("return left, next(box.session.storage) == nil"))
        .containsExactly("8guest", true);
  }

  @Test
  void sessionTriggersAreListedOldestFirstAndRunNewestFirst() throws IOException {
    start(
        """
        ran = ''
        function first() ran = ran .. 1 end
        function second() ran = ran .. 2 end
        box.session.on_connect(first)
        box.session.on_connect(second)
        """);
    app.openSession();
    assertThat(app.eval("return ran, box.session.on_connect()[1] == first"))
        .containsExactly("21", true);
    assertThat(app.eval("return box.session.on_connect(nil, first)")).isEmpty();
    assertThat(app.eval("return box.session.on_connect()[1] == second")).containsExactly(true);
  }

  @Test
  void anOrdinaryUserChangesUserOnlyThroughTheApplication() throws IOException {
    start(
        "function elevated() return box.session.su('admin', box.session.effective_user), box.session.euid() end");
    app.caller = GUEST;
    assertThat(app.call("elevated")).containsExactly("admin", 0L);
    assertThatThrownBy(() -> app.eval("box.session.su('admin')")).hasMessageContaining("denied");
    assertThatThrownBy(() -> app.call("box.session.su", "admin")).hasMessageContaining("denied");
    assertThatThrownBy(() -> app.eval("box.session.on_connect(print)"))
        .hasMessageContaining("denied");
  }

  private void start(String source) throws IOException {
    app.start(Files.writeString(directory.resolve("init.lua"), source));
  }
}
