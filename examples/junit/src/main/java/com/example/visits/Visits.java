package com.example.visits;

import java.time.Duration;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.stereotype.Service;

/// Counts each user's visits, and forgets a user who stays away for an hour.
@Service
public class Visits {
  private final StringRedisTemplate redis;

  Visits(StringRedisTemplate redis) {
    this.redis = redis;
  }

  public long count(String user) {
    String key = "visits:" + user;
    long visits = redis.opsForValue().increment(key);
    redis.expire(key, Duration.ofHours(1));
    return visits;
  }
}
