package io.santoku.fuzz;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.FileHeader;
import io.santoku.engine.disk.FrameKind;
import io.santoku.engine.disk.FrameWriter;
import io.santoku.engine.disk.Frames;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.memory.Memory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/// Makes a log or a snapshot of an input, whose first byte says how much of it is made right.
///
/// @param isForced whether recovery is to go on past damage
/// @param body one byte a character
record DataFileInput(Layer layer, boolean isForced, String body) {
  enum Layer {
    /// The body is the file.
    FILE,
    /// Each part of the body is a frame's kind and its payload.
    FRAMES,
    /// Each part is the effects of a record.
    EFFECTS
  }

  /// With lengths in its place, the fuzzer could hardly make a part longer or shorter.
  static final String SEPARATOR = "~~~";

  private static final int FORCED = 0x80;
  private static final int KIND_OFFSET = 3;
  private static final int LENGTH_OFFSET = 4;

  static DataFileInput of(byte[] input) {
    int first = input[0] & 0xFF;
    return new DataFileInput(
        Layer.values()[Math.min(first & 7, Layer.EFFECTS.ordinal())],
        (first & FORCED) != 0,
        new String(input, 1, input.length - 1, ISO_8859_1));
  }

  /// A sound file, at each layer.
  static List<byte[]> seedsFrom(byte[] file) {
    var frames = new ArrayList<String>();
    var records = new ArrayList<String>();
    ByteBuffer bytes = ByteBuffer.wrap(file).order(LITTLE_ENDIAN);
    for (int at = FileHeader.BYTES, length; at < file.length; at += Frames.HEADER_BYTES + length) {
      length = bytes.getInt(at + LENGTH_OFFSET);
      String payload = new String(file, at + Frames.HEADER_BYTES, length, ISO_8859_1);
      int kind = file[at + KIND_OFFSET] - 1;
      frames.add((char) kind + payload);
      if (kind == FrameKind.RECORDS.ordinal()) {
        records.addAll(effectsIn(payload));
      }
    }
    var seeds = new ArrayList<byte[]>();
    seeds.add(seed(Layer.FILE, List.of(new String(file, ISO_8859_1))));
    seeds.add(seed(Layer.FRAMES, frames));
    for (int first = 0; first < records.size(); first += 4) {
      seeds.add(seed(Layer.EFFECTS, records.subList(first, Math.min(first + 8, records.size()))));
    }
    return seeds;
  }

  void writeTo(Disk disk, DataFile name) throws IOException {
    try (Disk.File file = disk.create(name.name())) {
      if (layer == Layer.FILE) {
        file.write(0, ByteBuffer.wrap(body.getBytes(ISO_8859_1)));
        return;
      }
      var writer = new FrameWriter(file, new FileHeader(name, 0, 1, 0, false));
      long position = 0;
      for (String frame : frames(name.kind() == DataFile.Kind.SNAPSHOT)) {
        FrameKind kind = FrameKind.values()[frame.charAt(0) % FrameKind.values().length];
        int length = frame.length() - 1;
        try (var arena = Arena.ofConfined()) {
          long payload = place(frame.substring(1), Frames.HEADER_BYTES, arena);
          writer.write(kind, payload, length, position, position);
        }
        position += kind == FrameKind.KEY_COUNTS ? 0 : length;
      }
    }
  }

  private List<String> frames(boolean isSnapshot) {
    List<String> parts =
        List.of(body.split(SEPARATOR, -1)).stream().filter(part -> !part.isEmpty()).toList();
    if (layer == Layer.FRAMES) {
      return parts;
    }
    var frames = new ArrayList<String>();
    for (String effects : parts) {
      // A padded length, the time and an empty user.
      int length = effects.length() + 2;
      String start =
          "%c%c%c\1\0".formatted(0x80 + length % 128, 0x80 + length / 128 % 128, length >> 14);
      frames.add((char) FrameKind.RECORDS.ordinal() + start + effects);
    }
    if (isSnapshot) {
      frames.addFirst(String.valueOf((char) FrameKind.KEY_COUNTS.ordinal()));
      frames.addLast(String.valueOf((char) FrameKind.END.ordinal()));
    }
    return List.copyOf(frames);
  }

  private static List<String> effectsIn(String payload) {
    var all = new ArrayList<String>();
    try (var arena = Arena.ofConfined()) {
      long start = place(payload, 0, arena);
      var records = new VarintReader();
      var record = new VarintReader();
      for (records.wrap(start, payload.length()); records.remaining() > 0; ) {
        int length = records.nextInt();
        record.wrap(records.skip(length), length);
        record.next();
        int offset = (int) (record.skip(record.nextInt()) - start);
        all.add(payload.substring(offset, offset + record.remaining()));
      }
    }
    return all;
  }

  private static long place(String bytes, int roomBefore, Arena arena) {
    long address = arena.allocate(roomBefore + bytes.length() + 1L).address() + roomBefore;
    Memory.copy(bytes.getBytes(ISO_8859_1), 0, address, bytes.length());
    return address;
  }

  private static byte[] seed(Layer layer, List<String> parts) {
    return ((char) layer.ordinal() + String.join(SEPARATOR, parts)).getBytes(ISO_8859_1);
  }
}
