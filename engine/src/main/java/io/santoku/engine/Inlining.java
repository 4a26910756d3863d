package io.santoku.engine;

/// The JIT does not inline a method whose signature names a class that is not loaded, such as a
/// getter for something that is usually null.
public final class Inlining {
  private Inlining() {}

  /// Naming the classes in the call is what loads them.
  @SuppressWarnings("UnusedVariable")
  public static void allowFor(Class<?>... seldomUsed) {}
}
