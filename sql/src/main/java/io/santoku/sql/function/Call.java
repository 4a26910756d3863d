package io.santoku.sql.function;

import static java.util.Objects.requireNonNull;

import io.santoku.engine.space.Collation;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.value.Numerals;
import io.santoku.sql.value.Opaque;
import io.santoku.sql.value.Strings;
import io.santoku.sql.value.Text;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// One call of a scalar function. It converts the arguments, and counts the work on long ones.
final class Call {
  private final @Nullable Object[] arguments;
  private final CallSite site;
  private final Execution execution;

  Call(@Nullable Object[] arguments, CallSite site, Execution execution) {
    this.arguments = arguments;
    this.site = site;
    this.execution = execution;
  }

  int count() {
    return arguments.length;
  }

  Object value(int argument) {
    return requireNonNull(arguments[argument]);
  }

  /// Null also if there are fewer arguments.
  @Nullable Object valueOrNull(int argument) {
    return argument < arguments.length ? arguments[argument] : null;
  }

  byte[] bytes(int argument) {
    byte[] bytes = Strings.bytesOf(value(argument));
    countBytes(bytes.length);
    return bytes;
  }

  long integer(int argument) {
    return Numerals.lenientInteger(valueOrNull(argument));
  }

  boolean isBlob(int argument) {
    return arguments[argument] instanceof byte[] || arguments[argument] instanceof Opaque;
  }

  Collation collation() {
    return site.collation();
  }

  void step() {
    execution.step(site.position());
  }

  void countBytes(int bytes) {
    execution.workOnBytes(bytes, site.position());
  }

  /// Before making a result of this many bytes, which it returns if that is allowed.
  int reserve(long bytes) {
    int length = Strings.checkLength(bytes);
    execution.holdLatest(site, length, site.position());
    return length;
  }

  Text text(byte[] bytes, int from, int to) {
    reserve(to - from);
    return new Text(Arrays.copyOfRange(bytes, from, to));
  }
}
