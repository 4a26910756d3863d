package io.santoku.tarantool.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.KeyAccess;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.Messages;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// An application on an empty store, with no server around it.
public final class ApplicationFixture implements Application.Host, AutoCloseable {
  volatile Caller caller = new Caller(7, SystemSpaces.ADMIN, "127.0.0.1:5000");

  final Map<String, String> settings = new ConcurrentHashMap<>();
  final AtomicInteger snapshots = new AtomicInteger();
  final Store store;
  public final Application application;
  public volatile long timeLimitMillis = 30_000;
  volatile long memoryLimitBytes;
  volatile boolean trustsClients;
  volatile long lastPosition;

  private final Engine engine = new Engine(InstantSource.system());

  public ApplicationFixture() {
    this(null);
  }

  ApplicationFixture(@Nullable Journal journal) {
    this.store = engine.openStore(1, journal);
    var catalog = new Catalog(store, engine.allocator());
    catalog.load();
    this.application = new Application(catalog, this);
  }

  public ApplicationFixture start(@Nullable Path appFile) {
    application.start(appFile);
    return this;
  }

  public List<Object> eval(String source, Object... arguments) {
    return await(send(source, arguments));
  }

  CompletableFuture<List<Object>> send(String source, Object... arguments) {
    var reply = new Reply();
    application.eval(caller, source.getBytes(UTF_8), Messages.tuple(arguments), reply);
    return reply;
  }

  public List<Object> call(String function, Object... arguments) {
    var reply = new Reply();
    application.call(caller, function, Messages.tuple(arguments), reply);
    return await(reply);
  }

  void openSession() {
    var reply = new Reply();
    application.sessionOpened(caller, reply);
    await(reply);
  }

  static List<Object> await(CompletableFuture<List<Object>> reply) {
    try {
      return reply.join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof BoxException refusal ? refusal : failure;
    }
  }

  @Override
  public KeyAccess keysOf(Caller client) {
    return SpaceAccess.UNRESTRICTED;
  }

  @Override
  public SpaceAccess accessFor(Spaces spaces, int userId) {
    return SpaceAccess.UNRESTRICTED;
  }

  @Override
  public void checkEval(Spaces spaces, int userId) {}

  @Override
  public int checkCall(Spaces spaces, int userId, String function) {
    return userId;
  }

  @Override
  public String setting(String name) {
    return settings.getOrDefault(name, "0");
  }

  @Override
  public void configure(String name, String value) {
    settings.put(name, value);
  }

  @Override
  public void listen(@Nullable String address, int port) {
    settings.put("listen", address + " " + port);
  }

  @Override
  public CompletableFuture<?> snapshot() {
    return CompletableFuture.supplyAsync(snapshots::incrementAndGet);
  }

  @Override
  public long timeLimitMillis() {
    return timeLimitMillis;
  }

  @Override
  public long memoryLimitBytes() {
    return memoryLimitBytes;
  }

  @Override
  public boolean isPaused() {
    return false;
  }

  @Override
  public boolean trustsClients() {
    return trustsClients;
  }

  @Override
  public void close() {
    application.close();
    engine.close();
  }

  private final class Reply extends CompletableFuture<List<Object>>
      implements Procedures.Completion {
    @Override
    @SuppressWarnings("unchecked")
    public void succeeded(byte[] results, long position) {
      lastPosition = position;
      complete(results.length == 0 ? List.of() : (List<Object>) Messages.decode(results));
    }

    @Override
    public void failed(BoxException error, long position) {
      completeExceptionally(error);
    }
  }
}
