package io.santoku.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The text of a configuration file, as directives among comments. What has not been edited is
/// written back byte for byte, and what has takes on the file's encoding and line ends.
final class ConfigFile {
  /// Far above any real file; it stops a data file or a device given by mistake.
  private static final int MAX_BYTES = 16 << 20;

  private static final String UTF_8_MARK = "\357\273\277";
  private static final String UTF_16_BIG_ENDIAN_MARK = "\376\377";
  private static final String UTF_16_LITTLE_ENDIAN_MARK = "\377\376";

  /// In byte text. The last line may have no end.
  private record Line(String text, String end, @Nullable Directive directive) {}

  private final String source;
  private final @Nullable Charset utf16;
  private final boolean hasMark;
  private final List<Line> lines = new ArrayList<>();

  /// @param source the name by which messages refer to the input
  ConfigFile(byte[] bytes, String source) {
    if (bytes.length > MAX_BYTES) {
      throw new SettingException(source, "too large to be a configuration file");
    }
    this.source = source;
    String text = new String(bytes, ISO_8859_1);
    if (text.startsWith(UTF_16_BIG_ENDIAN_MARK) || text.startsWith(UTF_16_LITTLE_ENDIAN_MARK)) {
      utf16 = text.startsWith(UTF_16_BIG_ENDIAN_MARK) ? UTF_16BE : UTF_16LE;
      text = toUtf8(bytes, utf16, source);
    } else {
      utf16 = null;
    }
    if (text.indexOf('\0') >= 0) {
      throw new SettingException(source, "holds zero bytes; it must be text, saved as UTF-8");
    }
    hasMark = text.startsWith(UTF_8_MARK);
    String[] parts = withoutMark(text).splitWithDelimiters("\r\n|\r|\n", -1);
    for (int i = 0; i < parts.length; i += 2) {
      String end = i + 1 < parts.length ? parts[i + 1] : "";
      if (!parts[i].isEmpty() || !end.isEmpty()) {
        lines.add(parse(parts[i], end, lines.size()));
      }
    }
  }

  static ConfigFile read(InputStream input, String source) throws IOException {
    return new ConfigFile(input.readNBytes(MAX_BYTES + 1), source);
  }

  List<Directive> directives() {
    var directives = new ArrayList<Directive>();
    for (Line line : lines) {
      if (line.directive() != null) {
        directives.add(line.directive());
      }
    }
    return directives;
  }

  boolean hasLine(String text) {
    return lines.stream().anyMatch(line -> line.text().equals(text));
  }

  void replace(Directive old, String text) {
    int index = indexOf(old);
    lines.set(index, parse(text, lines.get(index).end(), index));
  }

  void remove(Directive old) {
    lines.remove(indexOf(old));
  }

  void append(String text) {
    String end =
        lines.isEmpty() || lines.getFirst().end().isEmpty() ? "\n" : lines.getFirst().end();
    if (!lines.isEmpty() && lines.getLast().end().isEmpty()) {
      Line last = lines.removeLast();
      lines.add(new Line(last.text(), end, last.directive()));
    }
    lines.add(parse(text, end, lines.size()));
  }

  byte[] toBytes() {
    var text = new StringBuilder(hasMark ? UTF_8_MARK : "");
    lines.forEach(line -> text.append(line.text()).append(line.end()));
    return utf16 == null
        ? text.toString().getBytes(ISO_8859_1)
        : ByteText.decode(text.toString()).getBytes(utf16);
  }

  private int indexOf(Directive directive) {
    return lines.stream().map(Line::directive).toList().lastIndexOf(directive);
  }

  private Line parse(String text, String end, int index) {
    // Files joined end to end have marks further down too.
    String content = withoutMark(text);
    boolean isDirective = !content.isBlank() && !content.stripLeading().startsWith("#");
    return new Line(
        text, end, isDirective ? Directive.parse(source + ":" + (index + 1), content) : null);
  }

  private static String withoutMark(String text) {
    return text.startsWith(UTF_8_MARK) ? text.substring(UTF_8_MARK.length()) : text;
  }

  /// UTF-8 is what clients send. The bytes of any other encoding stay as they are.
  private static String toUtf8(byte[] bytes, Charset utf16, String source) {
    try {
      return ByteText.encode(utf16.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException _) {
      throw new SettingException(source, "damaged UTF-16 text; save it as UTF-8");
    }
  }
}
