package io.santoku.tarantool.app;

import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.KeyAccess;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.Messages;
import io.santoku.tarantool.app.Request.Kind;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The application server: one Lua state on a thread of its own, shared by an application and its
/// clients. [Scheduler] says how it runs, and `boot.lua` what it holds.
public final class Application implements Procedures, AutoCloseable {
  /// What it needs of the server. It calls on its own thread, except for [#timeLimitMillis].
  public interface Host {
    SpaceAccess accessFor(Spaces spaces, int userId);

    /// The keys that a client's code reaches through tables over keys. As for Redis commands, that
    /// goes by who has logged in, and `su` and `setuid` do not count.
    KeyAccess keysOf(Caller client);

    /// Throws a [BoxException] unless the user may EVAL.
    void checkEval(Spaces spaces, int userId);

    /// Likewise for CALL. Returns the user to run as: the owner, for a `setuid` function.
    int checkCall(Spaces spaces, int userId, String function);

    /// As `CONFIG GET` would give it.
    String setting(String name);

    /// As `CONFIG SET`, never inside a transaction. It refuses with any [RuntimeException].
    void configure(String name, String value);

    /// Has the Tarantool port open there, at the latest once the application has started. A null
    /// address means those of `bind`. It refuses with any [RuntimeException].
    void listen(@Nullable String address, int port);

    /// Starts a snapshot, without blocking.
    CompletableFuture<?> snapshot();

    /// `app-time-limit`, or zero for none.
    long timeLimitMillis();

    /// `lua-memory-limit`, or zero for none.
    long memoryLimitBytes();

    /// Whether nothing may be written for now. A pause begins under every lock.
    boolean isPaused();

    /// `app-trust-clients`.
    boolean trustsClients();
  }

  /// Another package's part of the Lua API.
  public interface Extension {
    /// Called on the application's thread, before any of the application's code.
    void install(Environment environment);

    /// Called on the same thread, when no more Lua will run.
    default void close() {}
  }

  private static final byte[] NO_ARGUMENTS = Messages.tuple();

  private final List<Extension> extensions = new ArrayList<>();
  private final Catalog catalog;
  private final Scheduler scheduler;

  public Application(Catalog catalog, Host host) {
    this.catalog = catalog;
    this.scheduler = new Scheduler(catalog, host);
  }

  /// Only before [#start].
  public void install(Extension extension) {
    extensions.add(extension);
  }

  /// For a shard that will run a file, before its store is served: has writes and calls wait until
  /// that has ended. `homeVersion` gives the version of the schema once it has in the home store.
  public void holdRequests(CompletableFuture<Long> homeVersion) {
    scheduler.gate = new StartGate(homeVersion);
    catalog.setAwaitsTriggers(true);
  }

  /// Runs the server's own work as a data request, even while [requests are held][#holdRequests].
  public CompletableFuture<Long> runOwn(Consumer<Spaces> work) {
    var ended = new CompletableFuture<Long>();
    Function<Spaces, byte[]> request =
        spaces -> {
          work.accept(spaces);
          return NO_ARGUMENTS;
        };
    scheduler.submit(
        new Request(Kind.DATA, ownCaller(), utf8(""), NO_ARGUMENTS, request, completing(ended)),
        false);
    return ended;
  }

  /// Blocks until the file has run to its end, as admin. The catalog must have been loaded. If it
  /// throws, the message is for the operator, and it must still be closed.
  public void start(@Nullable Path appFile) {
    try {
      launch(appFile).join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
    }
  }

  /// As [#start] with no file, but Lua is set up only once a request needs it. That takes as long
  /// as all the rest of a server's start.
  public void startOnDemand() {
    scheduler.startOnDemand(List.copyOf(extensions));
  }

  /// As [#start], but it does not wait for the file, which may itself wait for other nodes.
  public CompletableFuture<Long> launch(@Nullable Path appFile) {
    scheduler.start(List.copyOf(extensions));
    if (appFile == null) {
      return CompletableFuture.completedFuture(0L);
    }
    var ended = new CompletableFuture<Long>();
    byte[] path = utf8(appFile.toAbsolutePath().toString());
    CompletableFuture<Long> outcome =
        ended.handle((position, failure) -> {
          if (failure != null) {
            throw new IllegalStateException(
                "The application " + appFile + " has failed: " + failure.getMessage(), failure);
          }
          scheduler.removeGate();
          return position;
        });
    scheduler.submit(
        new Request(Kind.APP, ownCaller(), path, NO_ARGUMENTS, null, completing(ended)));
    return outcome;
  }

  @Override
  public void call(Caller caller, String function, byte[] arguments, Completion completion) {
    scheduler.submit(new Request(Kind.CALL, caller, utf8(function), arguments, null, completion));
  }

  @Override
  public void eval(Caller caller, byte[] source, byte[] arguments, Completion completion) {
    scheduler.submit(new Request(Kind.EVAL, caller, source, arguments, null, completion));
  }

  @Override
  public void command(Caller caller, byte[] arguments, Completion completion) {
    scheduler.submit(new Request(Kind.COMMAND, caller, utf8(""), arguments, null, completion));
  }

  @Override
  public void run(Caller caller, Function<Spaces, byte[]> request, Completion completion) {
    scheduler.submit(new Request(Kind.DATA, caller, utf8(""), NO_ARGUMENTS, request, completion));
  }

  @Override
  public void read(Caller caller, Function<Spaces, byte[]> request, Completion completion) {
    scheduler.submit(new Request(Kind.READ, caller, utf8(""), NO_ARGUMENTS, request, completion));
  }

  @Override
  public boolean hasConnectTriggers() {
    return scheduler.hasConnectTriggers;
  }

  @Override
  public void sessionOpened(Caller caller, Completion completion) {
    scheduler.submit(new Request(Kind.CONNECT, caller, utf8(""), NO_ARGUMENTS, null, completion));
  }

  @Override
  public void checkTime() {
    scheduler.checkTime();
  }

  @Override
  public void sessionClosed(Caller caller) {
    scheduler.submit(new Request(Kind.DISCONNECT, caller, utf8(""), NO_ARGUMENTS, null, null));
  }

  /// Stops the running fiber, and fails every request that is not yet answered.
  @Override
  public void close() {
    scheduler.close();
  }

  private static Caller ownCaller() {
    return new Caller(0, SystemSpaces.ADMIN, "");
  }

  private static Completion completing(CompletableFuture<Long> ended) {
    return new Completion() {
      @Override
      public void succeeded(byte[] results, long position) {
        ended.complete(position);
      }

      @Override
      public void failed(BoxException error, long position) {
        ended.completeExceptionally(error);
      }
    };
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
