package io.santoku.cluster.transport;

import com.alipay.sofa.jraft.rpc.RaftRpcFactory;
import com.alipay.sofa.jraft.rpc.RpcClient;
import com.alipay.sofa.jraft.rpc.RpcServer;
import com.alipay.sofa.jraft.util.Endpoint;
import com.alipay.sofa.jraft.util.SPI;

/// What JRaft finds on the class path in place of Bolt. There is one in a JVM, and it has no state.
@SPI(priority = 1)
public final class RpcFactory implements RaftRpcFactory {
  @Override
  public void registerProtobufSerializer(String className, Object... arguments) {
    // Kind lists the messages.
  }

  @Override
  public RpcClient createRpcClient(ConfigHelper<RpcClient> helper) {
    return new RaftClient();
  }

  @Override
  public RpcServer createRpcServer(Endpoint endpoint, ConfigHelper<RpcServer> helper) {
    throw new UnsupportedOperationException("a NodeTransport does the listening");
  }
}
