package io.santoku.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HexFormat;
import java.util.List;

/// A value for `RESTORE`, put together by hand so that it owes nothing to the codec under test.
///
/// @param body the type's code and the value, one byte a character
/// @param read a command that reads the value, less its key
/// @param contents what that replies with, flattened, and in any order if the type has none
public record Payload(String form, String body, int version, Command read, List<String> contents) {
  private static final long DEADLINE = 7_258_118_400_000L;
  private static final long CRC_POLYNOMIAL = 0x95AC_9329_AC4B_C9B5L;

  private static final Command STRING = Command.of("GET");
  private static final Command LIST = Command.of("LRANGE", 0, -1);
  private static final Command SET = Command.of("SMEMBERS");
  private static final Command HASH = Command.of("HGETALL");
  private static final Command SCORES = Command.of("ZRANGE", 0, -1, "WITHSCORES");
  private static final Command DEADLINES = Command.of("HPEXPIRETIME", "FIELDS", 2, "a", "b");
  private static final Command LENGTH = Command.of("XLEN");

  private static final String COUNTERS = "05 01 05 02 03";
  private static final String TIME = "e8 03 00 00 00 00 00 00";
  private static final String NO_PRODUCERS = "40 64 40 64 00 00 00";

  /// One for each form that Redis reads, down to those that only Redis 2 wrote.
  public static final List<Payload> OF_REDIS =
      List.of(
          of("plain string", 0, string("abc"), STRING, "abc"),
          of("integer", 0, hex("c1 00 80"), STRING, -32768),
          of("compressed string", 0, hex("c3 06 0e 01 61 62 e0 03 01"), STRING, "ab".repeat(7)),
          of("plain list", 1, hex("02") + string("a") + hex("c0 ff"), LIST, "a", -1),
          of("plain set", 2, hex("02") + string("a") + string(""), SET, "a", ""),
          of(
              "text scores",
              3,
              hex("02 01 61 ff 01 62") + string("1.5"),
              SCORES,
              "a",
              "-inf",
              "b",
              1.5),
          of("plain hash", 4, hex("01") + string("a") + string("b"), HASH, "a", "b"),
          of("binary scores", 5, hex("01 01 61 00 00 00 00 00 00 04 40"), SCORES, "a", 2.5),
          of(
              "zipmap",
              9,
              string(hex("02 01 61 01 02 62 00 00 01 63 00 00 ff")),
              HASH,
              "a",
              "b",
              "c",
              ""),
          of(
              "ziplist",
              10,
              ziplist(
                  "01 61",
                  "fd",
                  "fe 80",
                  "c0 00 01",
                  "f0 ff ff ff",
                  "d0 00 00 00 01",
                  "e0 00 00 00 00 01 00 00 00"),
              LIST,
              "a",
              12,
              -128,
              256,
              -1,
              1 << 24,
              1L << 32),
          of("intset", 11, string(hex("02 00 00 00 02 00 00 00 fe ff 07 00")), SET, -2, 7),
          of(
              "ziplist of scores",
              12,
              ziplist("01 61", "f2", "01 62", "03 31 2e 35"),
              SCORES,
              "a",
              1,
              "b",
              1.5),
          of("ziplist of fields", 13, ziplist("01 61", "40 01 62"), HASH, "a", "b"),
          of("ziplist nodes", 14, hex("02") + ziplist("01 61") + ziplist("f1"), LIST, "a", 0),
          of("listpack of fields", 16, listpack("81 61", "df ff"), HASH, "a", -1),
          of("listpack of scores", 17, listpack("81 61", "f1 00 20"), SCORES, "a", 8192),
          of(
              "listpack nodes",
              18,
              hex("02 02") + listpack("81 61", "7f") + hex("01") + string("b"),
              LIST,
              "a",
              127,
              "b"),
          of("listpack of members", 20, listpack("81 61", "f2 00 00 80"), SET, "a", -(1 << 23)),
          of(
              "field deadlines",
              24,
              littleEndian(DEADLINE, 8) + hex("02 03 01 61 00 00 01 62 00"),
              DEADLINES,
              DEADLINE + 2,
              -1),
          of(
              "listpack of field deadlines",
              25,
              littleEndian(DEADLINE, 8)
                  + listpack(
                      "81 61", "80", "f4" + toHex(littleEndian(DEADLINE, 8)), "81 62", "80", "00"),
              DEADLINES,
              DEADLINE,
              -1),
          stream("stream", 15, "", "", "", ""),
          stream("stream with counters", 19, COUNTERS, "01", "", ""),
          stream("stream with active times", 21, COUNTERS, "01", TIME, ""),
          stream("stream with producers", 26, COUNTERS, "01", TIME, NO_PRODUCERS),
          stream("stream with released entries", 27, COUNTERS, "01", TIME, "00" + NO_PRODUCERS));

  /// The one form that Valkey has and Redis lacks.
  public static final Payload OF_VALKEY =
      new Payload(
          "Valkey's field deadlines",
          hex("16 02 01 61 00") + littleEndian(DEADLINE, 8) + hex("01 62 00") + littleEndian(-1, 8),
          80,
          DEADLINES,
          List.of(Long.toString(DEADLINE), "-1"));

  /// Adds the version and the checksum.
  public static String seal(String body, int version) {
    String covered = body + littleEndian(version, Short.BYTES);
    long crc = 0;
    for (int i = 0; i < covered.length(); i++) {
      crc ^= covered.charAt(i);
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        crc = (crc >>> 1) ^ ((crc & 1) == 0 ? 0 : CRC_POLYNOMIAL);
      }
    }
    return covered + littleEndian(crc, Long.BYTES);
  }

  /// The bytes for pairs of digits, which may have spaces between them.
  public static String hex(String digits) {
    return new String(HexFormat.of().parseHex(digits.replace(" ", "")), ISO_8859_1);
  }

  public String sealed() {
    return seal(body, version);
  }

  /// Whether a key holds this value.
  public boolean isHeldBy(String key, RespClient client) {
    Resp reply = client.query(read.name(), key, read.arguments());
    List<String> found = reply.type() == '*' ? reply.texts() : List.of(reply.text());
    return (read.equals(SET) || read.equals(HASH))
        ? found.stream().sorted().toList().equals(contents.stream().sorted().toList())
        : found.equals(contents);
  }

  @Override
  public String toString() {
    return form;
  }

  private static Payload of(String form, int type, String value, Command read, Object... contents) {
    return new Payload(form, (char) type + value, 12, read, Command.of(contents).words());
  }

  /// Three entries, of which the second is deleted, and the first pending for a group's consumer.
  /// The arguments are in hex, and are what later forms add.
  private static Payload stream(
      String form, int type, String counters, String entriesRead, String activeTime, String end) {
    String id = "00 00 00 00 00 00 00 05 00 00 00 00 00 00 00 01";
    String node =
        listpack(
            "02,01,01,81 61,00, 02,00,00,07,04, 03,00,01,08,04, 00,01,00,01,81 62,09,06"
                .split(","));
    return of(
        form,
        type,
        hex("01 10" + id)
            + node
            + hex("02 06 01" + counters)
            + hex("01 01 67 05 01" + entriesRead + "01" + id + TIME + "01")
            + hex("01 01 63" + TIME + activeTime + "01" + id + end),
        LENGTH,
        2);
  }

  /// Of up to 63 bytes.
  private static String string(String bytes) {
    return (char) bytes.length() + bytes;
  }

  private static String ziplist(String... hexEntries) {
    var entries = new StringBuilder();
    int lastSize = 0;
    for (String entry : hexEntries) {
      entries.append((char) lastSize).append(hex(entry));
      lastSize = 1 + hex(entry).length();
    }
    int end = 10 + entries.length();
    return string(
        littleEndian(end + 1, 4)
            + littleEndian(end - lastSize, 4)
            + littleEndian(hexEntries.length, 2)
            + entries
            + hex("ff"));
  }

  private static String listpack(String... hexEntries) {
    var entries = new StringBuilder();
    for (String entry : hexEntries) {
      entries.append(hex(entry)).append((char) hex(entry).length());
    }
    return string(
        littleEndian(7 + entries.length(), 4)
            + littleEndian(hexEntries.length, 2)
            + entries
            + hex("ff"));
  }

  private static String littleEndian(long number, int length) {
    var bytes = new StringBuilder();
    for (int i = 0; i < length; i++) {
      bytes.append((char) ((number >>> (Byte.SIZE * i)) & 0xFF));
    }
    return bytes.toString();
  }

  private static String toHex(String bytes) {
    return HexFormat.of().formatHex(bytes.getBytes(ISO_8859_1));
  }
}
