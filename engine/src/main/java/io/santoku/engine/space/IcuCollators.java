package io.santoku.engine.space;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.text.Collator;
import com.ibm.icu.text.RawCollationKey;
import com.ibm.icu.text.RuleBasedCollator;
import com.ibm.icu.util.ULocale;
import com.ibm.icu.util.VersionInfo;
import io.santoku.engine.tuple.ErrorCode;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/// The only class that names ICU, which is therefore not loaded until a collation needs it.
final class IcuCollators {
  private IcuCollators() {}

  /// Sort keys made under one version mean nothing under another. The release is part of it because
  /// a locale's own rules may change while the root's stay.
  static String version() {
    return Collator.getInstance(ULocale.ROOT).getVersion() + "/" + VersionInfo.ICU_VERSION;
  }

  /// Thread-safe. Bytes that are not UTF-8 count as U+FFFD.
  static UnaryOperator<byte[]> sortKeys(String locale, CollationOptions options) {
    RuleBasedCollator collator = open(locale);
    options.choices().forEach((option, choice) -> choose(collator, option, choice));
    collator.freeze();
    return text -> {
      RawCollationKey key = collator.getRawCollationKey(new String(text, UTF_8), null);
      return Arrays.copyOf(key.bytes, key.size - 1); // Without the zero that ends it.
    };
  }

  private static RuleBasedCollator open(String locale) {
    try {
      return (RuleBasedCollator)
          Collator.getInstance(
              locale.contains("_u_")
                  ? ULocale.forLanguageTag(locale.replace('_', '-'))
                  : new ULocale(locale));
    } catch (IllegalArgumentException | UnsupportedOperationException wrong) {
      throw ErrorCode.CANT_CREATE_COLLATION.with("ICU refuses the locale: " + wrong.getMessage());
    }
  }

  private static void choose(
      RuleBasedCollator collator, CollationOptions.Option option, String choice) {
    boolean isOn = choice.equals("ON");
    switch (option) {
      case FRENCH_COLLATION -> collator.setFrenchCollation(isOn);
      case ALTERNATE_HANDLING -> collator.setAlternateHandlingShifted(choice.equals("SHIFTED"));
      case CASE_FIRST -> {
        collator.setLowerCaseFirst(choice.equals("LOWER_FIRST"));
        collator.setUpperCaseFirst(choice.equals("UPPER_FIRST"));
      }
      case CASE_LEVEL -> collator.setCaseLevel(isOn);
      case NORMALIZATION_MODE ->
          collator.setDecomposition(
              isOn ? Collator.CANONICAL_DECOMPOSITION : Collator.NO_DECOMPOSITION);
      case NUMERIC_COLLATION -> collator.setNumericCollation(isOn);
      case STRENGTH ->
          collator.setStrength(
              switch (choice) {
                case "PRIMARY" -> Collator.PRIMARY;
                case "SECONDARY" -> Collator.SECONDARY;
                case "TERTIARY" -> Collator.TERTIARY;
                case "QUATERNARY" -> Collator.QUATERNARY;
                default -> Collator.IDENTICAL;
              });
    }
  }
}
