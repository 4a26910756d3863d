package io.santoku.memcached.request;

/// Who a client says it is. Each char stands for one byte.
public record Login(String user, String password) {
  @Override
  public String toString() {
    return user;
  }
}
