package io.santoku.fault.history;

/// What a client asks of one register, counter or list.
///
/// @param value what it writes, which no other request does
/// @param expected what a compare-and-set must find
public record Request(Kind kind, String value, String expected) {
  /// What is read where nothing has been written.
  public static final String NOTHING = "";

  public static final Request READ = new Request(Kind.READ, NOTHING, NOTHING);

  public enum Kind {
    READ,
    WRITE,
    COMPARE_AND_SET
  }

  public static Request write(String value) {
    return new Request(Kind.WRITE, value, NOTHING);
  }

  public static Request compareAndSet(String expected, String value) {
    return new Request(Kind.COMPARE_AND_SET, value, expected);
  }

  @Override
  public String toString() {
    return switch (kind) {
      case READ -> "read";
      case WRITE -> "write " + value;
      case COMPARE_AND_SET -> "replace '" + expected + "' by " + value;
    };
  }
}
