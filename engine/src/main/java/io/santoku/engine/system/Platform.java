package io.santoku.engine.system;

/// The operating system, whose constants differ.
public final class Platform {
  private static final String NAME = System.getProperty("os.name");

  public static final boolean LINUX = NAME.equals("Linux");

  private Platform() {}

  public static void requireSupported() {
    if (!LINUX && !NAME.startsWith("Mac")) {
      throw new UnsupportedOperationException("Santoku needs Linux or macOS, not " + NAME);
    }
  }
}
