package io.santoku.redis.acl;

import io.santoku.network.user.Profile;
import io.santoku.network.user.User;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Denial;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.pubsub.Subscriber;
import io.santoku.redis.pubsub.TopicKind;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// What a user may do through this door, at one moment. Immutable.
final class Permissions {
  private final String userName;
  private final Profile profile;
  private final List<Grant> grants;

  Permissions(CommandTable table, User user) {
    this.userName = user.name();
    this.profile = user.profile();
    this.grants = profile.selectors().stream().map(each -> new Grant(table, each)).toList();
  }

  @SuppressWarnings("ReferenceEquality") // A profile is replaced, never changed.
  boolean areCurrentFor(User user) {
    return user.profile() == profile;
  }

  /// If no selector allows the request, the one that came nearest says why.
  @Nullable Denial check(KnownCommand known, Request request) {
    Grant.Obstacle furthest = null;
    for (Grant grant : grants) {
      Grant.Obstacle obstacle = grant.findObstacle(known, request);
      if (obstacle == null) {
        return null;
      }
      if (furthest == null || obstacle.comesAfter(furthest)) {
        furthest = obstacle;
      }
    }
    int index = Objects.requireNonNull(furthest).index();
    String object =
        index == 0 ? known.command().name() : request.excerpt(index, Denial.MAX_NAME_BYTES);
    return new Denial(furthest.reason(), userName, object);
  }

  boolean allowReadingAnyKey(KnownCommand known, Request request) {
    return grants.stream()
        .anyMatch(grant -> grant.readsAnyKey() && grant.findObstacle(known, request) == null);
  }

  List<Grant> grants() {
    return grants;
  }

  boolean allowAllOf(Subscriber subscriber) {
    for (TopicKind kind : TopicKind.values()) {
      boolean isPattern = kind == TopicKind.PATTERN;
      for (String name : subscriber.names(kind)) {
        if (grants.stream().noneMatch(grant -> grant.allowsChannel(name, isPattern))) {
          return false;
        }
      }
    }
    return true;
  }
}
