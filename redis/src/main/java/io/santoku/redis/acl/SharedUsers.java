package io.santoku.redis.acl;

import static java.lang.System.Logger.Level.ERROR;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.Entry;
import io.santoku.engine.Mirror;
import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Records;
import io.santoku.network.Connection;
import io.santoku.network.Network;
import io.santoku.network.user.PasswordDigest;
import io.santoku.network.user.Profile;
import io.santoku.network.user.Users;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The ACL's users in a replica set. From the first change on, all of them are one string in the
/// system database, which takes the place of each node's configuration:
///
///     changed UNIX-MILLISECONDS
///     password SHA-256 DOUBLE-SHA-1
///     user NAME RULE...
///
/// Only dynamic transactions use it.
final class SharedUsers implements Mirror {
  private static final System.Logger LOG = System.getLogger(SharedUsers.class.getName());
  private static final String KEY = "users";
  private static final int MAX_BYTES = 16 << 20;

  private final Acl acl;
  private final Store store;
  private final Network network;
  private final Users users;
  private final Map<String, Profile> configured;
  private final long startedAtMillis;

  /// By the record that is being applied.
  private boolean isChanged;

  /// The users must be those of the configuration.
  SharedUsers(Acl acl, Store store, Network network) {
    this.acl = acl;
    this.store = store;
    this.network = network;
    this.users = network.users();
    this.configured = users.definitions();
    this.startedAtMillis = store.clock().millis();
  }

  /// It blocks.
  void start() {
    try (Transaction transaction = store.newTransaction()) {
      transaction.beginDynamic();
      try {
        store.addMirror(this);
        if (store.role() != Role.REBUILDING) {
          follow(transaction);
        }
      } finally {
        transaction.commit();
      }
    }
  }

  /// Makes a change here and stores what it comes to, or throws an [ErrorReply] and does neither.
  void change(Transaction transaction, Runnable edit) {
    String failure = store.diskFailure();
    if (store.isReadOnly(Store.SYSTEM_DATABASE)) {
      throw ErrorReply.readOnlyReplica();
    } else if (failure != null) {
      throw ErrorReply.diskFailure(failure);
    }
    Map<String, Profile> before = users.definitions();
    edit.run();
    try {
      write(transaction, describe(users.definitions(), transaction.nowMillis()));
    } catch (RuntimeException refusal) {
      users.restore(before);
      throw refusal;
    }
  }

  @Override
  public void applying(EffectReader effect, Transaction transaction) {
    isChanged |= effect.key().length() == KEY.length() && effect.key().toString().equals(KEY);
  }

  @Override
  public void applied(Transaction transaction) {
    if (isChanged) {
      isChanged = false;
      follow(transaction);
    }
  }

  @Override
  public void reloaded(Transaction transaction) {
    follow(transaction);
  }

  private void follow(Transaction transaction) {
    String text = read(transaction);
    Map<String, Profile> before = users.definitions();
    try {
      acl.restore(text == null ? configured : parse(text));
    } catch (RuleException fault) {
      LOG.log(ERROR, "This node cannot take the users of its replica set: " + fault.reason());
    }
    // A node that is catching up has let clients in by rules that had been replaced already.
    if (text != null
        && changedAtMillis(text) < startedAtMillis
        && !before.equals(users.definitions())) {
      network.connections().forEach(Connection::kill);
    }
  }

  private static String describe(Map<String, Profile> profiles, long nowMillis) {
    var text = new StringBuilder("changed " + nowMillis + "\n");
    profiles.forEach((name, profile) -> {
      for (PasswordDigest password : profile.passwords()) {
        byte[] doubleSha1 = password.doubleSha1();
        if (doubleSha1 != null) {
          text.append(
              "password %s %s\n"
                  .formatted(password.sha256Hex(), HexFormat.of().formatHex(doubleSha1)));
        }
      }
      text.append(RuleText.line(name, profile)).append('\n');
    });
    return text.toString();
  }

  private Map<String, Profile> parse(String text) {
    Roster roster = acl.newRoster();
    var profiles = new HashMap<String, Profile>();
    var passwords = new ArrayList<PasswordDigest>();
    for (String line : text.lines().skip(1).toList()) {
      List<String> words = Words.unquoted(line);
      if (words.getFirst().equals("password")) {
        passwords.add(PasswordDigest.ofHashes(HexFormat.of().parseHex(words.get(2)), words.get(1)));
      } else {
        roster.define(words.subList(1, words.size()));
        profiles.put(words.get(1), roster.profileOf(words.get(1)).preferring(passwords));
        passwords.clear();
      }
    }
    return profiles;
  }

  private static long changedAtMillis(String text) {
    return Long.parseLong(text, text.indexOf(' ') + 1, text.indexOf('\n'), 10);
  }

  private @Nullable String read(Transaction transaction) {
    try (var buffer = new GrowableBuffer(store.allocator())) {
      buffer.append(KEY.getBytes(ISO_8859_1));
      Entry entry = find(transaction, buffer);
      return entry.exists() ? new String(entry.value().toByteArray(), ISO_8859_1) : null;
    }
  }

  private void write(Transaction transaction, String text) {
    if (text.length() > MAX_BYTES) {
      throw new ErrorReply("ERR The users of a replica set may take at most 16 MB as rules");
    }
    try (var buffer = new GrowableBuffer(store.allocator())) {
      buffer.append((KEY + text).getBytes(ISO_8859_1));
      Slice value = new Slice().wrap(buffer.address() + KEY.length(), text.length());
      find(transaction, buffer).setString(value, Records.NO_DEADLINE, Cause.NONE);
    }
  }

  private Entry find(Transaction transaction, GrowableBuffer startsWithKey) {
    long key = startsWithKey.address();
    return new Entry(transaction)
        .find(Store.SYSTEM_DATABASE, key, KEY.length(), store.hash(key, KEY.length()));
  }
}
