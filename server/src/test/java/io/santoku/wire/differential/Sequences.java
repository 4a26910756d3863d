package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.ArrayList;
import java.util.List;

/// Turns random choices into a sequence of commands from several connections.
final class Sequences {
  static final int MAX_CONNECTIONS = 3;

  private static final int MIN_STEPS = 400;

  private Sequences() {}

  static List<Step> generate(Dice dice, boolean takesSnapshot) {
    int connections = dice.between(2, MAX_CONNECTIONS);
    var steps = new ArrayList<Step>();
    if (dice.oneIn(3)) {
      steps.add(new Step(Connections.INSPECTOR, PackingLimits.low(dice), false));
    }
    if (dice.oneIn(2)) {
      steps.add(new Step(Connections.INSPECTOR, Replay.PUBLISH_EVENTS, false));
    }
    for (int connection = 0; connection < connections; connection++) {
      if (dice.oneIn(2)) {
        steps.add(new Step(connection, Command.of("HELLO", 3), false));
      }
    }
    while (steps.size() < MIN_STEPS) {
      int connection = dice.between(0, connections - 1);
      boolean pipelined = dice.oneIn(8);
      for (int turn = pipelined ? dice.between(2, 40) : 1; turn > 0; turn--) {
        nextCommands(dice).forEach(command -> steps.add(new Step(connection, command, pipelined)));
      }
    }
    if (takesSnapshot) {
      int index = dice.between(steps.size() / 2, steps.size());
      steps.add(index, new Step(Connections.INSPECTOR, Command.of("SAVE"), false));
    }
    return steps;
  }

  private static List<Command> nextCommands(Dice dice) {
    var commands = new ArrayList<>(dice.commands());
    var words = new ArrayList<>(commands.getFirst().words());
    words.set(0, dice.keyword(words.getFirst()));
    // Words are lost or gained only at the end: a value shifted into the place of a lifetime would
    // make a key expire during the test.
    if (dice.oneIn(40)) {
      words.subList(dice.between(1, words.size()), words.size()).clear();
    }
    if (dice.oneIn(40)) {
      words.add(dice.oneOf("surplus", ""));
    }
    commands.set(0, new Command(words));
    return commands;
  }
}
