package io.santoku.redis.sentinel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.network.text.Glob;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The events that one client wants. They have nothing to do with the Redis port's channels.
final class Subscriptions {
  private static final int MAX_COUNT = 128;
  private static final int MAX_NAME_BYTES = 128;

  private final Reply reply;
  private final Set<String> channels = new LinkedHashSet<>();
  private final Set<String> patterns = new LinkedHashSet<>();

  Subscriptions(Reply reply) {
    this.reply = reply;
  }

  boolean isEmpty() {
    return count() == 0;
  }

  void add(Request request, boolean isPattern) {
    List<String> names = namesIn(request);
    Set<String> kept = isPattern ? patterns : channels;
    if (count() + names.stream().filter(name -> !kept.contains(name)).count() > MAX_COUNT
        || names.stream().anyMatch(name -> name.length() > MAX_NAME_BYTES)) {
      throw new ErrorReply(
          "ERR At most %d subscriptions of %d bytes each".formatted(MAX_COUNT, MAX_NAME_BYTES));
    }
    for (String name : names) {
      kept.add(name);
      confirm(isPattern ? "psubscribe" : "subscribe", name);
    }
  }

  void remove(Request request, boolean isPattern) {
    Set<String> kept = isPattern ? patterns : channels;
    String verb = isPattern ? "punsubscribe" : "unsubscribe";
    List<String> names = request.count() == 1 ? List.copyOf(kept) : namesIn(request);
    if (names.isEmpty()) {
      confirm(verb, null);
    }
    for (String name : names) {
      kept.remove(name);
      confirm(verb, name);
    }
  }

  void deliver(String channel, String message) {
    if (channels.contains(channel)) {
      push("message", channel, message);
    }
    byte[] name = channel.getBytes(ISO_8859_1);
    for (String pattern : patterns) {
      if (Glob.of(pattern.getBytes(ISO_8859_1)).matches(name, name.length)) {
        push("pmessage", pattern, channel, message);
      }
    }
  }

  private int count() {
    return channels.size() + patterns.size();
  }

  private void push(String... parts) {
    reply.push(parts.length);
    for (String part : parts) {
      reply.bulk(part);
    }
  }

  private void confirm(String verb, @Nullable String name) {
    reply.push(3);
    reply.bulk(verb);
    if (name == null) {
      reply.nil();
    } else {
      reply.bulk(name);
    }
    reply.integer(count());
  }

  private static List<String> namesIn(Request request) {
    return IntStream.range(1, request.count()).mapToObj(request::text).toList();
  }
}
