package io.santoku.manual;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.stream.Stream;

/// The pieces that the generated pages are made of.
public final class Markdown {
  private Markdown() {}

  public static String heading(int level, String title) {
    return "\n" + "#".repeat(level) + " " + title + "\n";
  }

  public static String paragraph(String text) {
    return "\n" + text.strip() + "\n";
  }

  public static String tableHead(String... titles) {
    return "\n" + row(titles) + "|---".repeat(titles.length) + "|\n";
  }

  /// Each cell is Markdown.
  public static String row(String... cells) {
    return Stream.of(cells)
        .map(cell -> cell.replace("|", "\\|"))
        .collect(joining(" | ", "| ", " |\n"));
  }

  /// Shows plain text as it is.
  public static String text(String plain) {
    return plain.replaceAll("[\\\\`*<\\[$]", "\\\\$0");
  }

  public static String code(String plain) {
    return "`" + plain + "`";
  }

  public static String codeList(Stream<String> words) {
    return words.map(Markdown::code).collect(joining(", "));
  }

  /// A line of links to headings of the same page.
  public static String contents(Stream<String> titles) {
    return paragraph(
        titles.map(title -> "[" + title + "](#" + anchor(title) + ")").collect(joining(" ·\n")));
  }

  /// The one that GitHub gives a heading.
  static String anchor(String title) {
    return title.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N} _-]", "").replace(' ', '-');
  }
}
