package io.santoku.wire;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// A command as a value, for tests that generate, record and print them.
public record Command(List<String> words) {
  public Command {
    words = List.copyOf(words);
  }

  /// A part that is a list stands for its elements, and any other for its `toString`.
  public static Command of(Object... parts) {
    var words = new ArrayList<String>();
    for (Object part : parts) {
      addFlattened(part, words);
    }
    return new Command(words);
  }

  /// The first word, in upper case.
  public String name() {
    return word(0).toUpperCase(Locale.ROOT);
  }

  public String word(int index) {
    return words.get(index);
  }

  public List<String> arguments() {
    return words.subList(1, words.size());
  }

  @Override
  public String toString() {
    return words.stream()
        .map(word -> word.matches("[\\w.+-]{1,80}") ? word : Printable.of(word))
        .collect(joining(" "));
  }

  private static void addFlattened(Object part, List<String> words) {
    if (part instanceof List<?> list) {
      list.forEach(element -> addFlattened(element, words));
    } else {
      words.add(part.toString());
    }
  }
}
