package io.santoku.tarantool.app;

import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.BoxException;
import java.util.function.Function;

/// Runs clients' requests, each in a fiber of its own. Any thread may call it, and none is blocked.
/// Arguments and results are MessagePack arrays.
public interface Procedures {
  /// Hears once how a request ended, on the application's thread. Nothing of that may be revealed
  /// before the journal's `position` is safe.
  interface Completion {
    void succeeded(byte[] results, long position);

    void failed(BoxException error, long position);
  }

  /// The name may be a path, such as `box.space.kv:select`.
  void call(Caller caller, String function, byte[] arguments, Completion completion);

  void eval(Caller caller, byte[] source, byte[] arguments, Completion completion);

  /// For a `redis.call` that a cluster's home application has passed on, with its arguments.
  void command(Caller caller, byte[] arguments, Completion completion);

  /// For a data request that may run triggers or an index's function.
  void run(Caller caller, Function<Spaces, byte[]> request, Completion completion);

  /// As [#run], for one that writes nothing, and so does not wait for a pause.
  void read(Caller caller, Function<Spaces, byte[]> request, Completion completion);

  /// Whether a new session has triggers to pass. If not, [#sessionOpened] need not be called.
  boolean hasConnectTriggers();

  /// It fails if a trigger has, and the session must then be served nothing.
  void sessionOpened(Caller caller, Completion completion);

  /// For long work on the application's thread: throws once the running fiber has to stop.
  void checkTime();

  void sessionClosed(Caller caller);
}
