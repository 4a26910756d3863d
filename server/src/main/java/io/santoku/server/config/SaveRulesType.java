package io.santoku.server.config;

import static java.util.stream.Collectors.joining;

import io.santoku.engine.durability.DurabilityPolicy.SaveRule;
import java.util.ArrayList;
import java.util.List;

/// The value of `save`: pairs of seconds and changes.
record SaveRulesType() implements ValueType<List<SaveRule>> {
  private static final String PROBLEM = "Invalid save parameters";

  @Override
  public String describe() {
    return "pairs of seconds and changes";
  }

  @Override
  public List<SaveRule> parse(String text) throws BadValueException {
    List<String> words = WordTypes.split(text);
    if (words.size() % 2 != 0) {
      throw new BadValueException(PROBLEM);
    }
    List<SaveRule> rules = new ArrayList<>();
    try {
      for (int i = 0; i < words.size(); i += 2) {
        rules.add(
            new SaveRule(
                NumberTypes.parseInteger(words.get(i), 1, Long.MAX_VALUE),
                NumberTypes.parseInteger(words.get(i + 1), 0, Long.MAX_VALUE)));
      }
    } catch (BadValueException _) {
      throw new BadValueException(PROBLEM);
    }
    return List.copyOf(rules);
  }

  @Override
  public String print(List<SaveRule> rules) {
    return rules.stream().map(rule -> rule.seconds() + " " + rule.changes()).collect(joining(" "));
  }

  @Override
  public boolean takesSeveralWords() {
    return true;
  }
}
