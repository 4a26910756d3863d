package io.santoku.console.host;

import io.santoku.network.Door;
import io.santoku.network.Endpoints;
import io.santoku.network.Network;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The server, as its console sees it. Any thread may call it.
public interface ConsoleHost {
  /// Doors that speak RESP. Outside a cluster they are one.
  ///
  /// @param data reaches every key, wherever its shard is
  /// @param node is that of the Redis port
  record Doors(Door data, Door node) {}

  String version();

  Network network();

  /// Null until the data is loaded.
  @Nullable Doors doors();

  /// Those by which a browser may ask for this server, besides its addresses and `localhost`.
  List<String> hostNames();

  /// For `ACL LOG`. Each char of the name stands for a byte.
  void noteFailedLogin(Endpoints client, String userName);

  Vitals vitals();

  Backups backups();
}
