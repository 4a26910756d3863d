package io.santoku.engine.tuple;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/// A JSON path into a value, such as `.address.lines[1]`, `["a b"]` or `[*].id`.
public record FieldPath(List<Step> steps) {
  public static final FieldPath NONE = new FieldPath(List.of());

  public sealed interface Step {}

  /// From zero, though it is written from one.
  public record Element(int index) implements Step {}

  public record Member(String name) implements Step {}

  /// `[*]`.
  public record EveryElement() implements Step {}

  /// A path that does not parse.
  public static final class SyntaxException extends Exception {
    private static final long serialVersionUID = 1;

    /// Of the first wrong character, from one.
    public final int position;

    SyntaxException(int position) {
      super("error in path on position " + position, null, false, false);
      this.position = position;
    }
  }

  public static FieldPath parse(String text) throws SyntaxException {
    return new FieldPath(new FieldPathParser(text).steps());
  }

  public boolean isMultikey() {
    return steps.contains(new EveryElement());
  }

  /// Moves a reader from the start of a value to the start of what this path names in it, and
  /// returns whether there is such a thing. `[*]` stands for `element`.
  public boolean follow(MessageReader reader, int element) {
    for (Step step : steps) {
      if (!follow(reader, step instanceof EveryElement ? new Element(element) : step)) {
        return false;
      }
    }
    return true;
  }

  /// As in Tarantool, an element is also a map's value under that number, counted from one.
  public static boolean follow(MessageReader reader, Step step) {
    if (reader.type() == MessageType.ARRAY && step instanceof Element(int index)) {
      if (index >= reader.readArrayHeader()) {
        return false;
      }
      reader.skip(index);
      return true;
    }
    for (int left = reader.type() == MessageType.MAP ? reader.readMapHeader() : 0;
        left > 0;
        left--) {
      if (readsKey(reader, step)) {
        return true;
      }
      reader.skip();
    }
    return false;
  }

  private static boolean readsKey(MessageReader reader, Step step) {
    if (step instanceof Member(String name) && reader.type() == MessageType.STRING) {
      return Arrays.equals(reader.readPayload(), name.getBytes(UTF_8));
    }
    if (step instanceof Element(int index) && reader.type() == MessageType.UNSIGNED) {
      return reader.readInteger() == index + 1L;
    }
    reader.skip();
    return false;
  }
}
