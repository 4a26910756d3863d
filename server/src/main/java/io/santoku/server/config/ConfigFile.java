package io.santoku.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;

/// Turns the bytes of a configuration file into directives.
final class ConfigFile {
  /// Far above any real file; it stops a data file or a device given by mistake.
  private static final int MAX_BYTES = 16 << 20;

  private static final String UTF_8_MARK = "\357\273\277";
  private static final String UTF_16_BIG_ENDIAN_MARK = "\376\377";
  private static final String UTF_16_LITTLE_ENDIAN_MARK = "\377\376";

  private ConfigFile() {}

  /// @param source the name by which messages refer to the input
  static List<Directive> read(InputStream input, String source) throws IOException {
    byte[] bytes = input.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new SettingException(source, "too large to be a configuration file");
    }
    List<Directive> directives = new ArrayList<>();
    int lineNumber = 0;
    for (String rawLine : toByteText(bytes, source).lines().toList()) {
      lineNumber++;
      // Files joined end to end have marks further down too.
      String line = rawLine.startsWith(UTF_8_MARK) ? rawLine.substring(3) : rawLine;
      if (!line.isBlank() && !line.stripLeading().startsWith("#")) {
        directives.add(Directive.parse(source + ":" + lineNumber, line));
      }
    }
    return directives;
  }

  /// UTF-16 becomes UTF-8, which is what clients send. Any other bytes stay as they are.
  private static String toByteText(byte[] bytes, String source) {
    String text = new String(bytes, ISO_8859_1);
    if (text.startsWith(UTF_16_BIG_ENDIAN_MARK) || text.startsWith(UTF_16_LITTLE_ENDIAN_MARK)) {
      try {
        text = ByteText.encode(UTF_16.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
      } catch (CharacterCodingException _) {
        throw new SettingException(source, "damaged UTF-16 text; save it as UTF-8");
      }
    }
    if (text.indexOf('\0') >= 0) {
      throw new SettingException(source, "holds zero bytes; it must be text, saved as UTF-8");
    }
    return text;
  }
}
