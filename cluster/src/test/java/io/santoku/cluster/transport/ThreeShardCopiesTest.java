package io.santoku.cluster.transport;

import com.alipay.sofa.jraft.option.NodeOptions;
import io.santoku.cluster.log.SharedLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/// The same, on shared threads and with shared syncs.
class ThreeShardCopiesTest extends ThreeNodesTest {
  private final Map<NodeTransport, SharedLog> logs = new HashMap<>();

  @Override
  NodeOptions optionsFor(NodeTransport transport, Path files) throws IOException {
    SharedLog log = SharedLog.open(files);
    logs.put(transport, log);
    NodeOptions options = transport.newShardOptions(Duration.ofMillis(400));
    options.setServiceFactory(log.storage());
    return options;
  }

  @Override
  void stopped(NodeTransport transport) {
    logs.remove(transport).close();
  }
}
