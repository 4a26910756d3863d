package io.santoku.engine.disk;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The name of a log, a snapshot or a cache file. Snapshot *n* is the data as it was just before
/// log *n*.
public record DataFile(Kind kind, long number) implements Comparable<DataFile> {
  /// What a file holds.
  public enum Kind {
    SNAPSHOT("snapshot", 'S'),
    LOG("wal", 'L'),

    /// The databases that are not durable, from a clean shutdown to the next start.
    CACHE("cache", 'C');

    final String extension;
    final byte code;

    Kind(String extension, char code) {
      this.extension = extension;
      this.code = (byte) code;
    }
  }

  private static final String UNFINISHED = ".tmp";
  private static final String SET_ASIDE = ".damaged";
  private static final Pattern NAME =
      Pattern.compile("santoku-(\\d{10,18})\\.(snapshot|wal|cache)(\\.tmp|\\.damaged)?");

  public static DataFile log(long number) {
    return new DataFile(Kind.LOG, number);
  }

  public static DataFile snapshot(long number) {
    return new DataFile(Kind.SNAPSHOT, number);
  }

  public static DataFile cache(long number) {
    return new DataFile(Kind.CACHE, number);
  }

  /// The file that has this as any of its three names, or null.
  static @Nullable DataFile parse(String name) {
    Matcher match = NAME.matcher(name);
    if (!match.matches()) {
      return null;
    }
    long number = Long.parseLong(match.group(1));
    return switch (match.group(2)) {
      case "wal" -> log(number);
      case "cache" -> cache(number);
      default -> snapshot(number);
    };
  }

  public String name() {
    String digits = Long.toString(number);
    return "santoku-"
        + "0".repeat(Math.max(10 - digits.length(), 0))
        + digits
        + "."
        + kind.extension;
  }

  /// Its name until it is fit to be read.
  public String unfinishedName() {
    return name() + UNFINISHED;
  }

  /// Its name once recovery has gone on without it. The server never deletes such a file.
  public String setAsideName() {
    return name() + SET_ASIDE;
  }

  /// Oldest first.
  @Override
  public int compareTo(DataFile other) {
    return number == other.number ? kind.compareTo(other.kind) : Long.compare(number, other.number);
  }
}
