package io.santoku.engine.space;

import io.santoku.engine.tuple.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// The first rows of `_collation`, with Tarantool's ids and names.
final class BuiltInCollations {
  /// In the order of their ids. Each is a locale, after `name=` if it goes by another name.
  private static final String LOCALES =
      """
      af am ar as az be bn bs bs_Cyrl ca cs cy da de__phonebook=de_DE_u_co_phonebk \
      de_AT_phonebook=de_AT_u_co_phonebk dsb ee eo es es__traditional=es_u_co_trad et fa fi \
      fi__phonebook=fi_u_co_phonebk fil fo fr_CA gu ha haw he hi hr hu hy ig is ja kk kl kn ko kok \
      ky lkt ln lt lv mk ml mr mt nb nn nso om or pa pl ro sa se si si__dictionary=si_u_co_dict sk \
      sl sq sr sr_Latn sv sv__reformed=sv_u_co_reformed ta te th tn to tr ug_Cyrl=ug uk ur vi vo \
      wae wo yo zh zh__big5han=zh_u_co_big5han zh__gb2312han=zh_u_co_gb2312 \
      zh__pinyin=zh_u_co_pinyin zh__stroke=zh_u_co_stroke zh__zhuyin=zh_u_co_zhuyin\
      """;

  private static final List<String> STRENGTHS = List.of("primary", "secondary", "tertiary");

  private BuiltInCollations() {}

  static List<byte[]> rows() {
    var rows = new ArrayList<byte[]>();
    add(rows, "none", "BINARY", "", Map.of());
    add(rows, "unicode", "ICU", "", Map.of("strength", "tertiary"));
    add(rows, "unicode_ci", "ICU", "", Map.of("strength", "primary"));
    add(rows, "binary", "BINARY", "", Map.of());
    for (String entry : LOCALES.split(" ", -1)) {
      List<String> nameAndLocale = List.of(entry.split("=", -1));
      for (int level = 1; level <= STRENGTHS.size(); level++) {
        add(
            rows,
            "unicode_" + nameAndLocale.getFirst() + "_s" + level,
            "ICU",
            nameAndLocale.getLast(),
            Map.of("strength", STRENGTHS.get(level - 1)));
      }
    }
    return rows;
  }

  private static void add(
      List<byte[]> rows, String name, String type, String locale, Map<String, String> options) {
    rows.add(Messages.tuple(rows.size(), name, SystemSpaces.ADMIN, type, locale, options));
  }
}
