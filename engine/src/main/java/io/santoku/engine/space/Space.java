package io.santoku.engine.space;

import io.santoku.engine.KeyPrefix;
import io.santoku.engine.Store;
import io.santoku.engine.lock.LockSet;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldPath;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The definition of a space and its indexes. Immutable: a change of the schema makes another.
public final class Space {
  /// A sequence that fills in a field which is left nil.
  public record AutoIncrement(int sequenceId, int field, FieldPath path) {}

  private final int id;
  private final String name;
  private final Map<?, ?> options;
  private final List<FieldDefinition> fields;
  private final TupleFormat format;
  private final SortedMap<Integer, Index> indexesById = new TreeMap<>();
  private final List<Index> indexes;
  private final @Nullable AutoIncrement autoIncrement;
  private final SqlRules rules;
  private final boolean hasFunctionalIndex;
  private final boolean isView;
  private final @Nullable ShardKey shardKey;

  // Both are null unless it is over keys.
  private final @Nullable HashLayout hashLayout;
  private final @Nullable RowTrees rowTrees;

  /// By index id. The primary's is there even if that index is not, since its lock is the space's.
  private final @Nullable TreeName[] trees;

  final TreeName building;
  final TupleChecks tupleChecks;

  Space(
      Store store,
      Row row,
      List<FieldDefinition> fields,
      List<Index> indexes,
      @Nullable AutoIncrement autoIncrement,
      SqlRules rules) {
    this.id = row.id(0);
    this.name = row.text(2);
    this.options = row.map(5);
    this.fields = fields;
    this.format = new TupleFormat(row.id(4), fields, indexes);
    this.autoIncrement = autoIncrement;
    this.rules = rules;
    this.tupleChecks = new TupleChecks(rules.checks());
    indexes.forEach(index -> indexesById.put(index.id(), index));
    this.indexes = List.copyOf(indexesById.values());
    this.hasFunctionalIndex = indexes.stream().anyMatch(index -> index.functionId() != 0);
    this.hashLayout = HashLayout.of(store, row, fields);
    List<Integer> declared = ShardKey.declaredIn(row, fields);
    Index primary = indexesById.get(0);
    this.shardKey =
        primary == null || SystemSpaces.includes(id)
            ? null
            : ShardKey.of(declared, primary, hashLayout == null ? null : hashLayout.prefix);
    int holder = SystemSpaces.sourceOf(id);
    this.isView = holder != id;
    this.trees = new TreeName[indexes.isEmpty() ? 1 : indexesById.lastKey() + 1];
    Arrays.setAll(
        trees,
        slot ->
            slot == 0 || indexesById.containsKey(slot)
                ? TreeName.of(store, hasTemporaryTrees(), holder, slot)
                : null);
    this.building = TreeName.of(store, hasTemporaryTrees(), holder, TreeName.BUILDING);
    this.rowTrees = hashLayout == null ? null : new RowTrees(store, this, id, hashLayout.isDurable);
  }

  public int id() {
    return id;
  }

  public String name() {
    return name;
  }

  /// As they are in `_space`.
  public Map<?, ?> options() {
    return options;
  }

  public boolean isTemporary() {
    return Boolean.TRUE.equals(options.get("temporary"));
  }

  /// Whether its rows are the hashes under a prefix: its options have `keys = {prefix = "user:",
  /// database = 0}`. Its first field is the primary key, and holds what follows the prefix.
  public boolean isOverKeys() {
    return hashLayout != null;
  }

  /// Null unless it is over keys.
  public @Nullable KeyPrefix keys() {
    return hashLayout == null ? null : hashLayout.prefix;
  }

  /// Null for a system space, and for one that has no primary index. Outside a cluster, also if
  /// that index lacks the key that is declared.
  public @Nullable ShardKey shardKey() {
    return shardKey;
  }

  public boolean isSystem() {
    return SystemSpaces.includes(id);
  }

  /// Whether it only shows the rows of a system space.
  public boolean isView() {
    return isView;
  }

  /// The whole `CREATE VIEW` statement, if SQL made it as a view.
  public @Nullable String viewSql() {
    return Boolean.TRUE.equals(options.get("view")) && options.get("sql") instanceof String sql
        ? sql
        : null;
  }

  /// By name.
  public List<SqlTrigger> triggers() {
    return rules.triggers();
  }

  /// Those in which it is the child.
  public List<ForeignKey> foreignKeys() {
    return rules.foreignKeys();
  }

  public List<CheckConstraint> checks() {
    return rules.checks();
  }

  public List<FieldDefinition> fields() {
    return fields;
  }

  public TupleFormat format() {
    return format;
  }

  /// By rising id.
  public List<Index> indexes() {
    return indexes;
  }

  public Index index(long indexId) {
    Index index =
        indexId == 0 && !indexes.isEmpty()
            ? indexes.getFirst()
            : indexId < trees.length ? findIndex((int) indexId) : null;
    if (index == null) {
      throw ErrorCode.NO_SUCH_INDEX_ID.with(indexId, name);
    }
    return index;
  }

  public @Nullable Index findIndex(int indexId) {
    return indexesById.get(indexId);
  }

  public @Nullable AutoIncrement autoIncrement() {
    return autoIncrement;
  }

  /// For a table over keys, as is the next.
  HashLayout hashLayout() {
    return Objects.requireNonNull(hashLayout);
  }

  RowTrees rowTrees() {
    return Objects.requireNonNull(rowTrees);
  }

  boolean hasTemporaryTrees() {
    return isTemporary() || (hashLayout != null && !hashLayout.isDurable);
  }

  boolean hasFunctionalIndex() {
    return hasFunctionalIndex;
  }

  TreeName tree(int indexId) {
    return Objects.requireNonNull(trees[indexId]);
  }

  void addLocks(LockSet locks) {
    locks.add(tree(0).lock());
  }
}
