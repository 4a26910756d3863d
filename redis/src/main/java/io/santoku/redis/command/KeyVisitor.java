package io.santoku.redis.command;

/// Is told of each key of a request.
@FunctionalInterface
public interface KeyVisitor {
  void visit(int index, KeyUse use);
}
