package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/// A row of `_fk_constraint`. Fields count from zero, and the two lists pair up.
public record ForeignKey(
    String name,
    int childId,
    int parentId,
    boolean isDeferred,
    Action onDelete,
    Action onUpdate,
    List<Integer> childFields,
    List<Integer> parentFields) {
  public enum Action {
    NO_ACTION,
    RESTRICT,
    CASCADE,
    SET_NULL,
    SET_DEFAULT;

    /// As `_fk_constraint` has it.
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static ForeignKey of(Row row) {
    String name = Identifiers.checked(row.text(0));
    if (row.list(7).isEmpty()) {
      throw ErrorCode.CREATE_FK_CONSTRAINT.with(name, "at least one link must be specified");
    } else if (row.list(7).size() != row.list(8).size()) {
      throw ErrorCode.CREATE_FK_CONSTRAINT.with(
          name, "number of referenced and referencing fields must be the same");
    } else if (!List.of("simple", "partial", "full").contains(row.text(4))) {
      throw ErrorCode.CREATE_FK_CONSTRAINT.with(name, "unknown MATCH clause");
    }
    return new ForeignKey(
        name,
        row.id(1),
        row.id(2),
        row.flag(3),
        action(name, row.text(5), "DELETE"),
        action(name, row.text(6), "UPDATE"),
        fields(name, row.list(7)),
        fields(name, row.list(8)));
  }

  private static Action action(String name, String label, String event) {
    return Arrays.stream(Action.values())
        .filter(action -> action.label().equals(label))
        .findAny()
        .orElseThrow(
            () -> ErrorCode.CREATE_FK_CONSTRAINT.with(name, "unknown ON " + event + " action"));
  }

  private static List<Integer> fields(String name, List<?> numbers) {
    for (int link = 0; link < numbers.size(); link++) {
      if (!(numbers.get(link) instanceof Long number) || number < 0) {
        throw ErrorCode.CREATE_FK_CONSTRAINT.with(
            name, "value of " + link + " link is not unsigned");
      }
    }
    return numbers.stream()
        .map(number -> (int) Math.min((Long) number, Integer.MAX_VALUE))
        .toList();
  }
}
