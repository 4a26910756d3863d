package io.santoku.wire.differential;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.santoku.wire.Command;
import io.santoku.wire.RealRedis;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Every [CommandFamily] of this package, and the mix of them that one sequence draws on.
///
/// A sequence dwells on a few families, so that their values have time to grow, against a
/// background of those that concern every type.
final class Families {
  static final List<CommandFamily> ALL =
      new ClassFileImporter()
          .importPackagesOf(Families.class).stream()
              .filter(type -> type.isAssignableTo(CommandFamily.class))
              .filter(type -> !type.getModifiers().contains(JavaModifier.ABSTRACT))
              .sorted(Comparator.comparing(JavaClass::getName))
              .map(Families::instantiate)
              .toList();

  private static final List<CommandFamily> CHOSEN =
      chosen(System.getProperty("differential.families", ""));

  private final String reference;
  private final List<CommandFamily> focus;
  private final List<CommandFamily> background;

  Families(Dice dice) {
    CommandFamily first = dice.from(byWeight(CHOSEN, _ -> true));
    reference = first.reference();
    List<CommandFamily> peers = byWeight(CHOSEN, family -> family.reference().equals(reference));
    focus =
        dice.oneIn(4)
            ? peers
            : Stream.concat(Stream.of(first), dice.several(0, 3, () -> dice.from(peers)).stream())
                .toList();
    background =
        reference.equals(RealRedis.REFERENCE) ? byWeight(ALL, CommandFamily::isGeneral) : focus;
  }

  /// The peer that the sequence is compared with.
  String reference() {
    return reference;
  }

  /// The next few commands of the sequence.
  List<Command> generate(Dice dice) {
    CommandFamily family = dice.from(dice.oneIn(4) ? background : focus);
    dice.preferKeysOf(family.keyKind());
    return family.generate(dice);
  }

  private static List<CommandFamily> byWeight(
      List<CommandFamily> families, Predicate<CommandFamily> wanted) {
    return families.stream()
        .filter(wanted)
        .flatMap(family -> Collections.nCopies(family.weight(), family).stream())
        .toList();
  }

  private static List<CommandFamily> chosen(String names) {
    return names.isEmpty() ? ALL : Stream.of(names.split(",")).map(Families::named).toList();
  }

  private static CommandFamily named(String name) {
    List<String> names = ALL.stream().map(Families::nameOf).toList();
    int index = names.indexOf(name.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new IllegalArgumentException("No family is called " + name + "; there are " + names);
    }
    return ALL.get(index);
  }

  static String nameOf(CommandFamily family) {
    return family.getClass().getSimpleName().replace("Family", "").toLowerCase(Locale.ROOT);
  }

  private static CommandFamily instantiate(JavaClass type) {
    try {
      return type.reflect().asSubclass(CommandFamily.class).getDeclaredConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(type.getName() + " needs a constructor without parameters", e);
    }
  }
}
