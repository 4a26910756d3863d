package io.santoku.server.config;

import java.util.List;
import java.util.Locale;

/// The value of `client-output-buffer-limit`: how much unsent output each class of client may have.
public record OutputBufferLimits(Limit normal, Limit replica, Limit pubsub) {
  static final ValueType<OutputBufferLimits> TYPE = new Type();

  /// A client is dropped at `hardBytes`, or after `softSeconds` above `softBytes`. A size of zero
  /// means no limit.
  public record Limit(long hardBytes, long softBytes, long softSeconds) {
    @Override
    public String toString() {
      return hardBytes + " " + softBytes + " " + softSeconds;
    }
  }

  private record Type() implements ValueType<OutputBufferLimits> {
    private static final int WORDS_PER_CLASS = 4;

    @Override
    public String describe() {
      return "groups of a class, a hard size, a soft size and seconds";
    }

    @Override
    public OutputBufferLimits parse(String text) throws BadValueException {
      Limit none = new Limit(0, 0, 0);
      return amend(new OutputBufferLimits(none, none, none), text);
    }

    /// Classes that `text` does not name keep their limits.
    @Override
    public OutputBufferLimits amend(OutputBufferLimits current, String text)
        throws BadValueException {
      List<String> words = WordTypes.split(text);
      if (words.size() % WORDS_PER_CLASS != 0) {
        throw new BadValueException("Wrong number of arguments in buffer limit configuration.");
      }
      Limit normal = current.normal();
      Limit replica = current.replica();
      Limit pubsub = current.pubsub();
      for (int i = 0; i < words.size(); i += WORDS_PER_CLASS) {
        List<String> numbers = words.subList(i + 1, i + WORDS_PER_CLASS);
        switch (words.get(i).toLowerCase(Locale.ROOT)) {
          case "normal" -> normal = parseLimit(numbers);
          case "replica", "slave" -> replica = parseLimit(numbers);
          case "pubsub" -> pubsub = parseLimit(numbers);
          default ->
              throw new BadValueException(
                  "Invalid client class specified in buffer limit configuration.");
        }
      }
      return new OutputBufferLimits(normal, replica, pubsub);
    }

    private static Limit parseLimit(List<String> numbers) throws BadValueException {
      try {
        return new Limit(
            NumberTypes.parseMemory(numbers.get(0), 0),
            NumberTypes.parseMemory(numbers.get(1), 0),
            NumberTypes.parseInteger(numbers.get(2), 0, Integer.MAX_VALUE));
      } catch (BadValueException _) {
        throw new BadValueException(
            "Error in hard, soft or soft_seconds setting in buffer limit configuration.");
      }
    }

    @Override
    public String print(OutputBufferLimits value) {
      return "normal " + value.normal() + " slave " + value.replica() + " pubsub " + value.pubsub();
    }

    @Override
    public boolean takesSeveralWords() {
      return true;
    }
  }
}
