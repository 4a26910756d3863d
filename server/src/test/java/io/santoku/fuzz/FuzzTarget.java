package io.santoku.fuzz;

import java.util.List;

/// Feeds arbitrary bytes to one parser, and to what acts on its result.
///
/// A target is a class of this package whose name ends in `Target`, with a constructor that takes
/// nothing. Whatever the bytes, it must reach no socket and no file but its own.
interface FuzzTarget extends AutoCloseable {
  /// Valid inputs, from which the fuzzer starts.
  List<byte[]> seeds();

  /// Words that the fuzzer would take long to find by itself.
  default List<String> words() {
    return List.of();
  }

  /// Whether the port is one of its own server's, on loopback. Jazzer stops any other connection.
  default boolean owns(int port) {
    return false;
  }

  /// Throws if the input is met with anything but a result or a clear refusal. It leaves nothing
  /// behind that changes what the next input does.
  void run(byte[] input) throws Exception;

  @Override
  default void close() {}

  /// Opens the target with a name such as `Resp`.
  static FuzzTarget open(String name) throws ReflectiveOperationException {
    return Class.forName(FuzzTarget.class.getPackageName() + "." + name + "Target")
        .asSubclass(FuzzTarget.class)
        .getDeclaredConstructor()
        .newInstance();
  }
}
