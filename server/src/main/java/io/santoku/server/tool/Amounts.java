package io.santoku.server.tool;

/// Puts counts into words.
final class Amounts {
  private Amounts() {}

  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  static String keysAndSpaces(long keys, long spaces) {
    return count(keys, "key") + (spaces == 0 ? "" : " and the tuples of " + count(spaces, "space"));
  }
}
