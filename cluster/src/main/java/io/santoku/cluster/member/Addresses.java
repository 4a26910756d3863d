package io.santoku.cluster.member;

/// Where clients reach a node. A port is zero if it is not open.
public record Addresses(
    String host, int redisPort, int tarantoolPort, int memcachedPort, int sentinelPort) {}
