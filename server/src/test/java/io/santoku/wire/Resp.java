package io.santoku.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One RESP2 or RESP3 value. Strings hold one byte a character (ISO 8859-1), so they are
/// binary-safe and still read well in tests. Two values are equal exactly when their bytes are.
///
/// @param type the first byte on the wire, such as `+`, `$` or `*`
/// @param header the rest of the first line: the value itself, a length or a count
/// @param payload the bytes that follow a length
/// @param elements the values that follow a count; for a map, keys and values in turn
public record Resp(char type, String header, @Nullable String payload, List<Resp> elements) {
  public static final Resp OK = simple("OK");

  public static Resp simple(String text) {
    return new Resp('+', text, null, List.of());
  }

  public static Resp error(String text) {
    return new Resp('-', text, null, List.of());
  }

  public static Resp integer(long value) {
    return new Resp(':', Long.toString(value), null, List.of());
  }

  /// A bulk string, or RESP2's null for null.
  public static Resp bulk(@Nullable String text) {
    return new Resp('$', Integer.toString(text == null ? -1 : text.length()), text, List.of());
  }

  public static Resp array(List<Resp> elements) {
    return new Resp('*', Integer.toString(elements.size()), null, List.copyOf(elements));
  }

  /// Reads one value, insisting on correct framing.
  public static Resp read(InputStream input) throws IOException {
    String line = readLine(input);
    char type = line.isEmpty() ? '\r' : line.charAt(0);
    String header = line.substring(Math.min(1, line.length()));
    return switch (type) {
      case '+', '-', ':', '_', ',', '#', '(' -> new Resp(type, header, null, List.of());
      case '$', '=', '!' ->
          new Resp(type, header, readPayload(input, Integer.parseInt(header)), List.of());
      case '*', '~', '>' ->
          new Resp(type, header, null, readElements(input, Integer.parseInt(header)));
      case '%', '|' ->
          new Resp(type, header, null, readElements(input, 2 * Integer.parseInt(header)));
      default -> throw new IOException("Not RESP: " + Printable.of(line));
    };
  }

  public boolean isError() {
    return type == '-' || type == '!';
  }

  public boolean isNull() {
    return type == '_' || ((type == '$' || type == '*') && header.equals("-1"));
  }

  /// The content of a string, an error or a number.
  public String text() {
    if (isNull() || "*~>%|".indexOf(type) >= 0) {
      throw new IllegalStateException("Expected a string or a number but got " + this);
    }
    return payload == null ? header : payload;
  }

  public long asLong() {
    return Long.parseLong(text());
  }

  public Resp get(int index) {
    return elements.get(index);
  }

  /// The value after a name, where the elements are names and values in turn.
  public Resp field(String name) {
    for (int i = 0; i < elements.size(); i += 2) {
      if (get(i).text().equals(name)) {
        return get(i + 1);
      }
    }
    throw new AssertionError(this + " has no " + name);
  }

  /// The [#text] of each element.
  public List<String> texts() {
    return elements.stream().map(Resp::text).toList();
  }

  /// The same kind of aggregate, with as many other elements.
  public Resp withElements(List<Resp> replacements) {
    return new Resp(type, header, payload, List.copyOf(replacements));
  }

  /// The bytes on the wire.
  public String wire() {
    var wire = new StringBuilder().append(type).append(header).append("\r\n");
    if (payload != null) {
      wire.append(payload).append("\r\n");
    }
    elements.forEach(element -> wire.append(element.wire()));
    return wire.toString();
  }

  @Override
  public String toString() {
    if (payload != null) {
      return type + Printable.of(payload);
    }
    return type + Printable.escape(header) + (elements.isEmpty() ? "" : elements);
  }

  private static List<Resp> readElements(InputStream input, int count) throws IOException {
    var elements = new ArrayList<Resp>();
    for (int i = 0; i < count; i++) {
      elements.add(read(input));
    }
    return List.copyOf(elements);
  }

  private static @Nullable String readPayload(InputStream input, int length) throws IOException {
    if (length == -1) {
      return null;
    }
    String payload = new String(input.readNBytes(length), ISO_8859_1);
    if (!readLine(input).isEmpty()) {
      throw new IOException("Longer than the " + length + " announced: " + Printable.of(payload));
    }
    return payload;
  }

  private static String readLine(InputStream input) throws IOException {
    var line = new StringBuilder();
    for (int next = input.read(); next != '\n'; next = input.read()) {
      if (next < 0) {
        throw new EOFException("Closed by the server after " + Printable.of(line.toString()));
      }
      line.append((char) next);
    }
    if (line.isEmpty() || line.indexOf("\r") != line.length() - 1) {
      throw new IOException("A stray CR or LF in " + Printable.of(line + "\n"));
    }
    return line.substring(0, line.length() - 1);
  }
}
