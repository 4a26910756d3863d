package io.santoku.cluster.steer;

import static java.lang.System.Logger.Level.INFO;

import io.santoku.cluster.placement.Assignment;
import io.santoku.cluster.placement.Copy;
import io.santoku.cluster.placement.Move;
import io.santoku.cluster.placement.PlacedNode;
import io.santoku.cluster.placement.Placement;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Logs what a committed change of placement has decided.
final class Narration {
  private static final System.Logger LOG = System.getLogger(Narration.class.getName());

  private Narration() {}

  static void tell(Placement before, Placement after) {
    if (!before.isFounded()) {
      LOG.log(
          INFO,
          "Founded the cluster %s, with %d shards"
              .formatted(after.clusterId(), after.shards().size()));
      return;
    }
    for (PlacedNode node : after.nodes()) {
      String event = eventOf(before.node(node.name()), node);
      if (!event.isEmpty()) {
        LOG.log(INFO, "The node " + node.name() + " " + event);
      }
    }
    before.nodes().stream()
        .filter(node -> after.node(node.name()) == null)
        .forEach(node -> LOG.log(INFO, "The node " + node.name() + " has been removed"));
    for (int shard = 0; shard < after.shards().size(); shard++) {
      Assignment now = after.shards().get(shard);
      if (now.version() == after.epoch()) {
        LOG.log(INFO, "Shard " + shard + ": " + describe(now));
      }
      Copy pinned = after.pins().get(shard);
      if (!Objects.equals(pinned, before.pins().get(shard))) {
        String pin = pinned == null ? "no longer pinned" : "pinned to " + pinned.node();
        LOG.log(INFO, "Shard " + shard + ": its lead is " + pin);
      }
    }
  }

  private static String eventOf(@Nullable PlacedNode was, PlacedNode node) {
    if (was == null) {
      return "has joined";
    } else if (!was.id().equals(node.id())) {
      return "has come back without its data";
    } else if (was.isDead() != node.isDead()) {
      return node.isDead() ? "is taken for dead, and its copies are replaced" : "has come back";
    } else if (was.isDraining() != node.isDraining()) {
      return node.isDraining() ? "is draining" : "takes copies again";
    }
    return "";
  }

  private static String describe(Assignment shard) {
    Move move = shard.move();
    if (move == null) {
      return "its copies are on " + shard.voters().stream().map(Copy::node).toList();
    }
    return move.step().name().toLowerCase(Locale.ROOT).replace('_', ' ')
        + (move.from() == null ? "" : ", from " + move.from().node())
        + (move.to() == null ? "" : ", to " + move.to().node());
  }
}
