package io.santoku.engine.effect;

import io.santoku.engine.memory.Slice;

/// Gives every effect to two others.
public record EffectTee(Effects first, Effects second) implements Effects {
  @Override
  public void putString(
      Cause cause, int database, Slice key, Slice value, long flags, long deadline) {
    first.putString(cause, database, key, value, flags, deadline);
    second.putString(cause, database, key, value, flags, deadline);
  }

  @Override
  public void writeRange(Cause cause, int database, Slice key, int offset, Slice bytes) {
    first.writeRange(cause, database, key, offset, bytes);
    second.writeRange(cause, database, key, offset, bytes);
  }

  @Override
  public void putCollection(
      Cause cause, int database, Slice key, ValueType type, Slice items, long deadline) {
    first.putCollection(cause, database, key, type, items, deadline);
    second.putCollection(cause, database, key, type, items, deadline);
  }

  @Override
  public void changeItems(
      Cause cause, int database, Slice key, ValueType type, ItemChange change, Slice bytes) {
    first.changeItems(cause, database, key, type, change, bytes);
    second.changeItems(cause, database, key, type, change, bytes);
  }

  @Override
  public void note(Cause cause, int database, Slice key) {
    first.note(cause, database, key);
    second.note(cause, database, key);
  }

  @Override
  public void setDeadline(Cause cause, int database, Slice key, long deadline) {
    first.setDeadline(cause, database, key, deadline);
    second.setDeadline(cause, database, key, deadline);
  }

  @Override
  public void delete(Cause cause, int database, Slice key) {
    first.delete(cause, database, key);
    second.delete(cause, database, key);
  }

  @Override
  public void move(int database, Slice key, int targetDatabase, Slice targetKey) {
    first.move(database, key, targetDatabase, targetKey);
    second.move(database, key, targetDatabase, targetKey);
  }

  @Override
  public void copy(int database, Slice key, int targetDatabase, Slice targetKey) {
    first.copy(database, key, targetDatabase, targetKey);
    second.copy(database, key, targetDatabase, targetKey);
  }

  @Override
  public void swap(int database, int otherDatabase) {
    first.swap(database, otherDatabase);
    second.swap(database, otherDatabase);
  }

  @Override
  public void flush(int database) {
    first.flush(database);
    second.flush(database);
  }
}
