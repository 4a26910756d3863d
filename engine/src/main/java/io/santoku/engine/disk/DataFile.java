package io.santoku.engine.disk;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The name of a log or a snapshot. Snapshot *n* is the data as it was just before log *n*.
public record DataFile(Kind kind, long number) implements Comparable<DataFile> {
  /// What a file holds.
  public enum Kind {
    SNAPSHOT("snapshot", 'S'),
    LOG("wal", 'L');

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
      Pattern.compile("santoku-(\\d{10,18})\\.(snapshot|wal)(\\.tmp|\\.damaged)?");

  public static DataFile log(long number) {
    return new DataFile(Kind.LOG, number);
  }

  public static DataFile snapshot(long number) {
    return new DataFile(Kind.SNAPSHOT, number);
  }

  /// The file that has this as any of its three names, or null.
  static @Nullable DataFile parse(String name) {
    Matcher match = NAME.matcher(name);
    if (!match.matches()) {
      return null;
    }
    long number = Long.parseLong(match.group(1));
    return match.group(2).equals(Kind.LOG.extension) ? log(number) : snapshot(number);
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
