package io.santoku.network;

import static io.santoku.network.TinyServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.network.TinyServer.Client;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HeldRepliesTest {
  private final ManualJournal journal = new ManualJournal();
  @AutoClose private final TinyServer server;

  HeldRepliesTest() throws IOException {
    server = new TinyServer(journal);
  }

  @Test
  void aReplyWaitsForWhatItWrote() throws Exception {
    Client writer = write("w0");
    assertThat(writer.hearsNothing()).isTrue();

    journal.makeSafe(1);
    assertThat(writer.read(1)).isEqualTo("w");
  }

  @Test
  void aReplyWaitsForWhatItRead() throws Exception {
    write("w0");
    Client reader = server.send("r0");
    assertThat(reader.hearsNothing()).isTrue();

    journal.makeSafe(1);
    assertThat(reader.read(1)).isEqualTo("r");
  }

  @Test
  void clientsThatSawNothingUnsafeGoOn() throws Exception {
    write("w0");

    assertThat(server.send("r1p0").read(2)).isEqualTo("rp");
  }

  @Test
  void laterRepliesStayBehindAHeldOne() throws Exception {
    Client client = write("w0").send("p0r1");
    assertThat(client.hearsNothing()).isTrue();

    journal.makeSafe(1);
    assertThat(client.read(3)).isEqualTo("wpr");
  }

  @Test
  void repliesLeaveAsTheirPositionsBecomeSafe() throws Exception {
    Client client = write("w0");
    assertThat(client.hearsNothing()).isTrue();
    client.send("w1");
    await(() -> journal.appended() == 2);

    journal.makeSafe(1);
    assertThat(client.read(1)).isEqualTo("w");
    assertThat(client.hearsNothing()).isTrue();

    journal.makeSafe(2);
    assertThat(client.read(1)).isEqualTo("w");
  }

  @Test
  void aReadOfAnOlderWriteDoesNotWaitForANewerOne() throws Exception {
    // Only the later position is awaited, as this client's two replies leave together.
    Client writer = write("w0w1");
    assertThat(writer.hearsNothing()).isTrue();
    Client reader = server.send("r0");
    assertThat(reader.hearsNothing()).isTrue();

    journal.makeSafe(1);
    assertThat(reader.read(1)).isEqualTo("r");

    journal.makeSafe(2);
    assertThat(writer.read(2)).isEqualTo("ww");
  }

  @Test
  void aHalfClosedClientStillGetsItsHeldReply() throws Exception {
    Client client = write("w0");
    client.socket().shutdownOutput();
    assertThat(client.hearsNothing()).isTrue();

    journal.makeSafe(1);
    assertThat(client.read(2)).isEqualTo("w");
  }

  @Test
  void aReplyThatNeverBecomesSafeIsNeverSent() throws Exception {
    Client client = write("w0");

    server.network.connections().forEach(Connection::kill);
    assertThat(client.read(1)).isEmpty();
  }

  private Client write(String request) throws IOException, InterruptedException {
    long before = journal.appended();
    Client client = server.send(request);
    await(() -> journal.appended() > before);
    return client;
  }
}
