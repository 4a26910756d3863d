package io.santoku.console.clients;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Call;
import io.santoku.console.api.Nothing;
import io.santoku.console.api.Route;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The connections to this node.
public final class ClientRoutes {
  enum ClientOrder {
    ID(comparingLong(ConnectedClient::id)),
    ADDRESS(comparing(ConnectedClient::address)),
    PROTOCOL(comparing(ConnectedClient::protocol)),
    USER(comparing(ConnectedClient::user)),
    COMMAND(comparing(ConnectedClient::lastCommand)),
    AGE(comparingLong(ConnectedClient::ageSeconds)),
    IDLE(comparingLong(ConnectedClient::idleSeconds)),
    COMMANDS(comparingLong(ConnectedClient::commands)),
    BUFFERS(comparingLong(ConnectedClient::bufferBytes));

    @SuppressWarnings("ImmutableEnumChecker") // They have no state.
    private final Comparator<ConnectedClient> ascending;

    ClientOrder(Comparator<ConnectedClient> ascending) {
      this.ascending = ascending;
    }
  }

  record ClientQuery(
      @Nullable String filter, @Nullable ClientOrder order, @Nullable Boolean isDescending) {}

  record ProtocolClients(String protocol, long clients) {}

  record ClientListing(
      List<ProtocolClients> protocols, int matching, List<ConnectedClient> clients) {}

  record ClientChoice(long id) {}

  private static final int MAX_LISTED = 200;

  public static final List<Route<?, ?>> ALL =
      List.of(
          Route.post(
              "/api/clients",
              "The first 200, in the given order, of this node's clients of any protocol whose"
                  + " address, name, library, protocol, user, state or last command contains the"
                  + " filter. It takes `CLIENT LIST`, and fails beyond about 20,000 clients.",
              ClientQuery.class,
              ClientListing.class,
              ClientRoutes::list),
          Route.post(
              "/api/clients/disconnect",
              "Closes a client's connection. It takes `CLIENT KILL`.",
              ClientChoice.class,
              Nothing.class,
              ClientRoutes::disconnect));

  private ClientRoutes() {}

  private static ClientListing list(Call call, ClientQuery query) {
    List<ConnectedClient> all =
        call.node().run("CLIENT", "LIST").text().lines().map(ConnectedClient::parse).toList();
    String filter = query.filter() == null ? "" : query.filter().toLowerCase(Locale.ROOT);
    List<ConnectedClient> matching =
        filter.isEmpty() ? all : all.stream().filter(client -> client.mentions(filter)).toList();
    Comparator<ConnectedClient> order =
        (query.order() == null ? ClientOrder.ID : query.order()).ascending;
    return new ClientListing(
        countByProtocol(all),
        matching.size(),
        matching.stream()
            .sorted(Boolean.TRUE.equals(query.isDescending()) ? order.reversed() : order)
            .limit(MAX_LISTED)
            .toList());
  }

  private static List<ProtocolClients> countByProtocol(List<ConnectedClient> clients) {
    return clients.stream()
        .collect(groupingBy(ConnectedClient::protocol, TreeMap::new, counting()))
        .entrySet()
        .stream()
        .map(entry -> new ProtocolClients(entry.getKey(), entry.getValue()))
        .toList();
  }

  private static Nothing disconnect(Call call, ClientChoice client) {
    if (call.node().run("CLIENT", "KILL", "ID", client.id()).number() == 0) {
      throw ApiError.notFound("That client is no longer connected");
    }
    return new Nothing();
  }
}
