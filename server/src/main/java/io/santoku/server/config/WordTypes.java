package io.santoku.server.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// The kinds of value that are made of words.
final class WordTypes {
  private WordTypes() {}

  /// Checks the words of a value that is kept as written.
  interface Check {
    void verify(List<String> words) throws BadValueException;
  }

  static ValueType<Boolean> yesOrNo() {
    return new YesOrNoType();
  }

  /// One of some lower-case names, written in any case.
  static ValueType<String> oneOf(String... names) {
    return new ChoiceType(List.of(names), false);
  }

  /// One or more of some lower-case names, written in any case.
  static ValueType<String> someOf(String... names) {
    return new ChoiceType(List.of(names), true);
  }

  /// What to do on a signal, in the words of `SHUTDOWN`.
  static ValueType<String> shutdownOptions() {
    return someOf("default", "save", "nosave", "now", "force");
  }

  static ValueType<String> evictionPolicy() {
    return oneOf(
        "volatile-lru",
        "volatile-lfu",
        "volatile-random",
        "volatile-ttl",
        "allkeys-lru",
        "allkeys-lfu",
        "allkeys-random",
        "allkeys-s3fifo",
        "noeviction");
  }

  /// Any one word.
  static ValueType<String> text() {
    return new TextType(false);
  }

  /// Any words.
  static ValueType<String> words() {
    return new TextType(true);
  }

  /// @param form what the check wants, as for [ValueType#describe]
  static ValueType<String> words(String form, Check check) {
    return new CheckedWordsType(form, check);
  }

  /// Splits at each space, as `CONFIG SET` does. Empty text has no words.
  static List<String> split(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split(" ", -1));
  }

  /// Leaves one space between words, and none around them.
  static String tidySpaces(String text) {
    return text.strip().replaceAll("\\s+", " ");
  }

  private record YesOrNoType() implements ValueType<Boolean> {
    @Override
    public String describe() {
      return "yes or no";
    }

    @Override
    public Boolean parse(String text) throws BadValueException {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "yes" -> true;
        case "no" -> false;
        default -> throw new BadValueException("argument must be 'yes' or 'no'");
      };
    }

    @Override
    public String print(Boolean value) {
      return value ? "yes" : "no";
    }
  }

  private record ChoiceType(List<String> names, boolean takesSeveralWords)
      implements ValueType<String> {
    @Override
    public String describe() {
      return (takesSeveralWords ? "any of " : "one of ") + String.join(", ", names);
    }

    @Override
    public String parse(String text) throws BadValueException {
      List<String> given = split(text.toLowerCase(Locale.ROOT));
      if (given.isEmpty()
          || (given.size() > 1 && !takesSeveralWords)
          || !names.containsAll(given)) {
        throw new BadValueException(
            "argument(s) must be one of the following: " + String.join(", ", names));
      }
      List<String> inDeclaredOrder = new ArrayList<>(names);
      inDeclaredOrder.retainAll(given);
      return String.join(" ", inDeclaredOrder);
    }

    @Override
    public String print(String value) {
      return value;
    }
  }

  private record TextType(boolean takesSeveralWords) implements ValueType<String> {
    @Override
    public String describe() {
      return takesSeveralWords ? "words" : "text";
    }

    @Override
    public String parse(String text) {
      return takesSeveralWords ? tidySpaces(text) : text;
    }

    @Override
    public String print(String value) {
      return value;
    }
  }

  private record CheckedWordsType(String form, Check check) implements ValueType<String> {
    @Override
    public String describe() {
      return form;
    }

    @Override
    public String parse(String text) throws BadValueException {
      check.verify(split(text));
      return text;
    }

    @Override
    public String print(String value) {
      return value;
    }

    @Override
    public boolean takesSeveralWords() {
      return true;
    }
  }
}
