package io.santoku.fault;

/// The way from one node to another, in one direction. Thread-safe.
///
/// While it is cut, bytes wait and no connection is reset, as when packets are lost. So what was
/// sent meanwhile may arrive long afterwards.
final class Link {
  private static final int UNLIMITED = 0;

  private long replyBytesLeft = Long.MAX_VALUE;
  private boolean holdsRequests;
  private boolean holdsReplies;
  private volatile int bytesPerMilli = UNLIMITED;
  private volatile int delayMillis;

  synchronized void cut() {
    holdsRequests = true;
    holdsReplies = true;
  }

  /// As a firewall does: the sender can only answer.
  synchronized void cutRequests() {
    holdsRequests = true;
  }

  /// For each connection.
  void slowTo(int bytesPerMilli) {
    this.bytesPerMilli = bytesPerMilli;
  }

  void delay(int millis) {
    delayMillis = millis;
  }

  synchronized void heal() {
    holdsRequests = false;
    holdsReplies = false;
    bytesPerMilli = UNLIMITED;
    replyBytesLeft = Long.MAX_VALUE;
    delayMillis = 0;
    notifyAll();
  }

  /// Only a snapshot makes large replies, since its receiver asks for it.
  synchronized void cutAfterReplies(long bytes) {
    replyBytesLeft = bytes;
  }

  synchronized boolean isCut() {
    return holdsRequests && holdsReplies;
  }

  /// Returns when these may pass. Replies are whatever goes to the node that made the connection.
  void carry(int bytes, boolean isReply) throws InterruptedException {
    int speed = bytesPerMilli;
    int millis = delayMillis + (speed == UNLIMITED ? 0 : bytes / speed);
    if (millis > 0) {
      Thread.sleep(millis);
    }
    synchronized (this) {
      while (isReply ? holdsReplies : holdsRequests) {
        wait();
      }
      replyBytesLeft -= isReply ? bytes : 0;
      if (replyBytesLeft < 0) {
        cut();
      }
    }
  }
}
