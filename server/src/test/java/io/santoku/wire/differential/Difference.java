package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.List;

/// The first point at which the servers disagree.
///
/// @param steps all that ran, ending with the step whose replies differ
/// @param command the command to blame: the last step's, or one that it executed from a queue
record Difference(List<Step> steps, Command command, String expected, String actual) {
  private static final int MAX_SHOWN_STEPS = 30;

  @Override
  public String toString() {
    var text = new StringBuilder();
    int hidden = Math.max(0, steps.size() - MAX_SHOWN_STEPS);
    if (hidden > 0) {
      text.append("  (").append(hidden).append(" earlier steps)\n");
    }
    steps.stream().skip(hidden).forEach(step -> text.append("  ").append(step).append('\n'));
    return text
        + "  Replies to %s\n    Redis:   %s\n    Santoku: %s\n"
            .formatted(command, expected, actual);
  }
}
