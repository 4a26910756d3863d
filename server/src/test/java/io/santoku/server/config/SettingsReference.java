package io.santoku.server.config;

import static io.santoku.manual.Markdown.code;
import static io.santoku.manual.Markdown.codeList;
import static io.santoku.manual.Markdown.contents;
import static io.santoku.manual.Markdown.heading;
import static io.santoku.manual.Markdown.paragraph;
import static io.santoku.manual.Markdown.row;
import static io.santoku.manual.Markdown.tableHead;
import static io.santoku.manual.Markdown.text;
import static java.util.stream.Collectors.joining;

import io.santoku.server.config.Setting.Access;
import io.santoku.server.config.Setting.Support;
import java.util.Comparator;
import java.util.stream.Stream;

/// The generated part of `docs/settings.md`.
public final class SettingsReference {
  private SettingsReference() {}

  public static String markdown() {
    var page = new StringBuilder();
    page.append(
        contents(
            Stream.concat(
                SettingTopic.all().stream().map(SettingTopic::title),
                Stream.of("Refused", "Warned about", "Ignored"))));
    for (SettingTopic topic : SettingTopic.all()) {
      page.append(heading(2, topic.title()))
          .append(paragraph(topic.introduction()))
          .append(tableHead("Name", "Default", "Takes", "Live", "Meaning"));
      topic.settings().forEach(setting -> page.append(describeApplied(setting)));
    }
    return page + refused() + warnedAbout() + ignored();
  }

  private static String describeApplied(Setting<?> setting) {
    String meaning = text(setting.summary()) + ".";
    if (setting.access() == Access.HIDDEN) {
      meaning += " `CONFIG` does not know it.";
    }
    if (setting.names().size() > 1) {
      meaning += " Also " + codeList(setting.names().stream().skip(1)) + ".";
    }
    return row(
        code(setting.name()),
        defaultOf(setting),
        text(setting.describeValues()),
        setting.isChangeable() ? "yes" : "no",
        meaning);
  }

  private static String refused() {
    return heading(2, "Refused")
        + paragraph(
            """
            These ask for safety, durability or behaviour that Santoku lacks. Redis's default, which
            mostly means off, is accepted. Any other value stops the start, and `CONFIG SET` refuses
            it. An option can overrule a file, as in `./santoku redis.conf --min-replicas-to-write 0`.
            """)
        + describeMissing(Support.REFUSED);
  }

  private static String warnedAbout() {
    return heading(2, "Warned about")
        + paragraph(
            """
            Common files turn these on, so the server starts, logs a warning and leaves them off.
            `CONFIG SET` cannot turn them on.
            """)
        + describeMissing(Support.WARNED);
  }

  private static String ignored() {
    return heading(2, "Ignored")
        + paragraph(
            """
            These tune Redis's internals, its own files or a feature that is absent. Their values are
            checked and `CONFIG` treats them as Redis does, but they have no effect. One log line
            lists those given at start-up.
            """)
        + paragraph(
            having(Support.IGNORED).map(SettingsReference::namesOf).collect(joining(",\n")));
  }

  private static String describeMissing(Support support) {
    return tableHead("Name", "Default", "Why")
        + having(support)
            .map(setting -> row(namesOf(setting), defaultOf(setting), text(setting.summary())))
            .collect(joining());
  }

  private static Stream<Setting<?>> having(Support support) {
    return SettingCatalog.ALL.stream()
        .filter(setting -> setting.support() == support)
        .sorted(Comparator.comparing(Setting::name));
  }

  private static String namesOf(Setting<?> setting) {
    return setting.names().stream().map(name -> code(name)).collect(joining(" or "));
  }

  private static String defaultOf(Setting<?> setting) {
    return code(setting.defaultText().isEmpty() ? "\"\"" : setting.defaultText());
  }
}
