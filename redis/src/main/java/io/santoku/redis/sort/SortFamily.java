package io.santoku.redis.sort;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.LIST;

import io.santoku.redis.command.Call;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Every command on sorting.
public final class SortFamily {
  private static final String COMMON_SYNTAX =
      "key [BY pattern] [LIMIT offset count] [GET pattern [GET pattern ...]] [ASC|DESC] [ALPHA]";

  public static final List<Command> ALL =
      List.of(
          LIST.command(
                  "SORT " + COMMON_SYNTAX + " [STORE destination]",
                  "Returns or stores the elements of a list, a set or a sorted set, sorted.")
              .arity(-2)
              .flags(WRITE, DENYOOM)
              .categories(Category.SET, Category.SORTEDSET, Category.DANGEROUS)
              .key(1, KeyUse.READ)
              .anyKeyIf(SortOptions::looksUpKeys, KeyUse.READ)
              .keyFoundBy(SortOptions::findDestination, KeyUse.OVERWRITE)
              .handledBy((call, arguments, reply) -> sort(call, arguments, reply, true)),
          LIST.command("SORT_RO " + COMMON_SYNTAX, "As SORT, without STORE.")
              .arity(-2)
              .flags(READONLY)
              .categories(Category.SET, Category.SORTEDSET, Category.DANGEROUS)
              .key(1, KeyUse.READ)
              .anyKeyIf(SortOptions::looksUpKeys, KeyUse.READ)
              .handledBy((call, arguments, reply) -> sort(call, arguments, reply, false)));

  private SortFamily() {}

  private static void sort(Call call, Request arguments, Reply reply, boolean mayStore) {
    var options =
        new SortOptions(
            arguments, mayStore, call.mayReadAnyKey(arguments), call.server().isInCluster());
    call.local(Sorter.class, Sorter::new).run(arguments, options, reply);
  }
}
