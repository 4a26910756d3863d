package io.santoku.wire.differential;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Random requests in Memcached's text protocol, meta commands included.
final class TextRequests {
  /// Stands for a token until it is known which server the request is for. No value holds it.
  private static final String TOKEN = "\u2022";

  /// Memcached answers with the spelling that stored a key, and forgets it after `N` or an append.
  /// So this one is never spelt another way, nor used with those.
  private static final String BASE64_KEY = "YSBiCg==";

  private final Dice dice;
  private final MemcachedArguments arguments;

  TextRequests(Dice dice, MemcachedArguments arguments) {
    this.dice = dice;
    this.arguments = arguments;
  }

  MemcachedStep next(boolean isPipelined) {
    String key = arguments.key();
    int age = arguments.tokenAge();
    String wire = dice.oneIn(2) ? classic(key) : meta(key);
    return new MemcachedStep(
        false, tokens -> wire.replace(TOKEN, Long.toString(tokens.of(key, age))), isPipelined);
  }

  /// Reads all that the items hold.
  MemcachedStep readAll() {
    String wire =
        arguments.keys().stream().map(key -> "mg " + key + " h f t c v\r\n").collect(joining());
    return new MemcachedStep(false, _ -> wire, false);
  }

  private String classic(String key) {
    return switch (dice.between(0, 15)) {
      case 0, 1, 2 -> storage("set", key);
      case 3, 4 -> storage(dice.oneOf("add", "replace", "append", "prepend"), key);
      case 5, 6 -> storage("cas", key);
      case 7, 8 -> line("gets", key);
      case 9 -> line(dice.oneOf("get", "gets"), keys(dice.oneIn(10) ? 70 : 4));
      // Memcached may hang up on any other long line that arrives in parts.
      case 10 -> line(dice.oneOf("gat", "gats"), expiry(), keys(3));
      case 11 -> line("touch", key(key), expiry(), noReply());
      case 12 -> line("delete", key(key), dice.oneOf("", "", "", "0", "1"), noReply());
      case 13, 14 ->
          counting(key, () -> line(dice.oneOf("incr", "decr"), key(key), number(), noReply()));
      default -> oddity();
    };
  }

  private String storage(String verb, String key) {
    String token = verb.equals("cas") ? token() : "";
    if (dice.oneIn(20)) {
      // If the line is refused, its value is read as a command.
      return line(
              verb,
              key(key),
              spoilt("0"),
              spoilt("0"),
              spoilt("2"),
              token,
              dice.oneOf("", "noreply", "surplus", "two more"))
          + dice.oneOf("mn\r\n", "mn\r\n", "long\r\n", "a\r\n\r\n");
    }
    String value = dice.oneIn(200) ? MemcachedArguments.OVERSIZED_VALUE : arguments.value();
    String flags = Integer.toUnsignedString(arguments.flags());
    String expiry = dice.oneIn(20) ? "-1" : "" + arguments.expiry();
    return line(verb, key, flags, expiry, "" + value.length(), token, noReply()) + value + "\r\n";
  }

  private String meta(String key) {
    return switch (dice.between(0, 11)) {
      case 0, 1, 2, 3, 4 -> metaLine("mg", key, "", "cfhklOqstuvvNRT");
      case 5, 6, 7 -> {
        String value = arguments.value();
        yield metaLine("ms", key, "" + value.length(), "cCFIkOqTM") + value + "\r\n";
      }
      case 8, 9 -> metaLine("md", key, "", "CIIkOqT");
      // Without `T`, which Memcached forgets unless it can count in place.
      case 10 -> counting(key, () -> metaLine("ma", key, "", "CNJDMqtcvkO"));
      default -> line("me", key(key));
    };
  }

  private String metaLine(String verb, String key, String length, String letters) {
    var words = new ArrayList<>(List.of(verb, length.isEmpty() ? key(key) : key, length));
    String chosen = dice.text(letters, dice.between(0, 6));
    if (chosen.contains("N")) {
      // Memcached would answer these two from an item that it has not finished making.
      chosen = chosen.replaceAll("[tR]", "") + chosen.replaceAll("[^tR]", "");
    }
    chosen.chars().distinct().forEach(letter -> words.add((char) letter + metaToken(verb, letter)));
    if (dice.oneIn(20)) {
      words.add(
          dice.oneOf(
              "!", "z", "q q", "Tx", "C", "F-1", "Dx", "Jx", "MZ", "MSS", "Lpath", "Pproxy"));
    } else if (dice.oneIn(6) && !verb.equals("ma") && !chosen.matches(".*[CMN].*")) {
      words.set(1, dice.oneIn(8) ? "YSB" : BASE64_KEY);
      words.add("b");
    }
    return line(words.toArray(String[]::new));
  }

  private String metaToken(String verb, int letter) {
    return switch (letter) {
      case 'C' -> dice.oneIn(12) ? "0" : TOKEN;
      case 'D', 'J' -> Long.toUnsignedString(arguments.number());
      case 'F' -> Integer.toUnsignedString(arguments.flags());
      case 'M' -> dice.text(verb.equals("ms") ? "SERAP" : "ID+-", 1);
      case 'N', 'T' -> "" + arguments.lifetime();
      case 'O' -> dice.text("xyz", dice.from(List.of(0, 3, 31)));
      case 'R' -> dice.oneOf("500", "3000", "9000");
      default -> "";
    };
  }

  /// Memcached pads a number that has become shorter, so the counter is replaced afterwards.
  private String counting(String key, Supplier<String> request) {
    String number = Long.toUnsignedString(arguments.number());
    return String.join("", dice.several(1, 3, request))
        + line("ma", key, "D0 t c v")
        + line("set", key, "3", "1000", "" + number.length())
        + number
        + "\r\n";
  }

  private String oddity() {
    return switch (dice.between(0, 4)) {
      case 0 -> line("flush_all", dice.oneOf("", "0", "x"), noReply());
      case 1 -> line("verbosity", dice.oneOf("", "0", "x"), noReply());
      case 2 ->
          line(dice.oneOf("", "mn", "mn x", "GET a", "bogus", "stats bogus", "g", "mz a", "gat 0"));
      case 3 ->
          line(
              dice.oneOf(
                  "get", "gets", "gat", "set", "cas", "incr", "touch", "delete", "mg", "ms", "md",
                  "ma", "me"));
      default ->
          line(
              dice.oneOf("set", "cas", "incr", "touch", "delete", "ms"),
              "a",
              dice.oneOf("", "noreply", "x y z w", "x y"));
    };
  }

  private String line(String... words) {
    String space = dice.oneIn(20) ? "  " : " ";
    return Stream.of(words).filter(word -> !word.isEmpty()).collect(joining(space))
        + (dice.oneIn(20) ? dice.oneOf("\n", " \r\n") : "\r\n");
  }

  private String keys(int max) {
    return String.join(" ", dice.several(1, max, arguments::key));
  }

  private String key(String key) {
    return dice.oneIn(30) ? "k".repeat(251) : key;
  }

  private String expiry() {
    return dice.oneIn(8) ? spoilt("0") : "" + arguments.expiry();
  }

  private String number() {
    String number = Long.toUnsignedString(arguments.number());
    return dice.oneIn(8) ? spoilt(number) : number;
  }

  private String token() {
    return dice.oneIn(12) ? "0" : TOKEN;
  }

  private String spoilt(String number) {
    return dice.oneIn(2)
        ? number
        : dice.oneOf(
            "-1", "x", "-", "1.0", "0x1", "+" + number, "00" + number, "18446744073709551616");
  }

  private String noReply() {
    return dice.oneIn(6) ? "noreply" : "";
  }
}
