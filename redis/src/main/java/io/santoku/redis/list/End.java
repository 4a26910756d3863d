package io.santoku.redis.list;

import io.santoku.engine.ListValue;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;

/// A list as seen from one of its ends. An element's *depth* is how many lie between it and the
/// end.
enum End {
  LEFT(Cause.LPUSH, Cause.LPOP),
  RIGHT(Cause.RPUSH, Cause.RPOP);

  private final Cause pushed;
  private final Cause popped;

  End(Cause pushed, Cause popped) {
    this.pushed = pushed;
    this.popped = popped;
  }

  /// The end that an argument names.
  static End at(Request arguments, int index) {
    if (arguments.is(index, "left")) {
      return LEFT;
    }
    if (arguments.is(index, "right")) {
      return RIGHT;
    }
    throw ErrorReply.syntax();
  }

  long rankOf(ListValue list, long depth) {
    return this == LEFT ? depth : list.size() - 1 - depth;
  }

  /// Returns whether the list is that deep.
  boolean seek(ListValue list, long depth) {
    return depth < list.size() && list.seek(rankOf(list, depth));
  }

  /// Goes one element deeper, if there is one.
  boolean step(ListValue list) {
    return this == LEFT ? list.next() : list.previous();
  }

  /// The outermost element of a list that is not empty.
  Slice peek(ListValue list) {
    seek(list, 0);
    return list.name();
  }

  /// Replies with an array of elements that the list has, from this depth inwards.
  void replyWith(ListValue list, long depth, long count, Reply reply) {
    reply.array(count);
    seek(list, depth);
    for (long left = count; left > 0; left--) {
      reply.bulk(list.name());
      step(list);
    }
  }

  void push(ListValue list, Slice element) {
    list.insert(this == LEFT ? 0 : list.size(), element, pushed);
  }

  void pop(ListValue list, long count) {
    remove(list, 0, count, popped);
  }

  /// Removes elements from this depth inwards.
  void remove(ListValue list, long depth, long count, Cause cause) {
    list.remove(this == LEFT ? depth : list.size() - depth - count, count, cause);
  }
}
