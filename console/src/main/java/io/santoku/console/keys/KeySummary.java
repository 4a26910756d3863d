package io.santoku.console.keys;

import io.santoku.console.api.Bytes;
import io.santoku.console.api.Commands;
import io.santoku.console.api.Replies;
import io.santoku.redis.client.Answer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What is known of a key without reading its value.
///
/// @param ttlMillis null if it does not expire, or if the user may not ask
/// @param memoryBytes null if the user may not ask
record KeySummary(Bytes key, KeyType type, @Nullable Long ttlMillis, @Nullable Long memoryBytes) {
  /// Keys that do not exist are left out.
  static List<KeySummary> ofAll(Commands commands, List<Bytes> keys) {
    var questions = new ArrayList<List<?>>();
    for (Bytes key : keys) {
      questions.add(List.of("TYPE", key));
      questions.add(List.of("PTTL", key));
      questions.add(List.of("MEMORY", "USAGE", key));
    }
    Iterator<Answer> answers = commands.tryAll(questions).iterator();
    var summaries = new ArrayList<KeySummary>();
    for (Bytes key : keys) {
      KeyType type = KeyType.from(Replies.accepted(answers.next()));
      Long ttlMillis = Replies.amount(answers.next());
      Long memoryBytes = Replies.amount(answers.next());
      if (type != null) {
        summaries.add(new KeySummary(key, type, ttlMillis, memoryBytes));
      }
    }
    return summaries;
  }
}
