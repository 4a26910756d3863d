package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import io.santoku.engine.tuple.Messages;

/// `RTREE` indexes: their options, fields and keys. [RectangleTree] is the structure.
final class RtreeMethod implements IndexMethod {
  private static final int MAX_DIMENSIONS = 20;

  @Override
  public void checkDefinition(Index index) {
    Object dimension = index.options().get("dimension");
    if (dimension != null && !(dimension instanceof Long)) {
      throw index.refuseOption("'dimension' must be integer");
    }
    Object distance = index.options().get("distance");
    if (distance != null
        && !isManhattan(index)
        && !"euclid".equalsIgnoreCase(distance.toString())) {
      throw index.refuseOption("distance must be either 'euclid' or 'manhattan'");
    }
    index.requireOnePlainPart("RTREE index can not be unique");
    if (index.parts().getFirst().type() != FieldType.ARRAY) {
      throw index.refuseDefinition("RTREE index field type must be ARRAY");
    }
    if (dimension instanceof Long count && (count < 1 || count > MAX_DIMENSIONS)) {
      throw index.refuseFeature(
          "dimension (" + count + "): must belong to range [1, " + MAX_DIMENSIONS + "]");
    }
  }

  @Override
  public void add(ByteTree tree, Index index, Indexed tuple) {
    new RectangleTree(tree, dimensionsOf(index)).add(rectangleOf(index, tuple), tuple.primaryKey());
  }

  @Override
  public void remove(ByteTree tree, Index index, Indexed tuple) {
    new RectangleTree(tree, dimensionsOf(index))
        .remove(rectangleOf(index, tuple), tuple.primaryKey());
  }

  @Override
  public Search search(Index index, IteratorType iterator, byte[] key) {
    int dimensions = dimensionsOf(index);
    Rectangle rectangle =
        iterator == IteratorType.ALL && new MessageReader(key).readArrayHeader() == 0
            ? Rectangle.of(new double[dimensions], dimensions)
            : readKey(key, dimensions);
    return switch (iterator) {
      case REQ, BITS_ALL_SET, BITS_ANY_SET, BITS_ALL_NOT_SET ->
          throw index.refuseFeature("requested iterator type");
      default -> new RectangleSearch(iterator, rectangle, dimensions, isManhattan(index));
    };
  }

  @Override
  public long size(ByteTree tree) {
    return RectangleTree.tupleCount(tree);
  }

  private static Rectangle rectangleOf(Index index, Indexed tuple) {
    MessageReader field = index.firstPartOf(tuple);
    return read(field, field.readArrayHeader(), dimensionsOf(index), "Field");
  }

  /// The coordinates are the key's parts, or else in an array that is its only part.
  private static Rectangle readKey(byte[] key, int dimensions) {
    var reader = new MessageReader(key);
    int count = reader.readArrayHeader();
    if (count == 1 && reader.type() == MessageType.ARRAY) {
      count = reader.readArrayHeader();
    } else if (count == 1 && dimensions > 1) {
      throw ErrorCode.KEY_PART_TYPE.with(0, "array");
    } else if (count != dimensions && count != 2 * dimensions) {
      throw ErrorCode.KEY_PART_COUNT.with(2 * dimensions, count);
    }
    int start = reader.position();
    for (int part = 0; part < count; part++, reader.skip()) {
      if (!reader.type().isNumber()) {
        throw ErrorCode.KEY_PART_TYPE.with(part, "number");
      }
    }
    return read(reader.moveTo(start), count, dimensions, "Key");
  }

  private static Rectangle read(MessageReader reader, int count, int dimensions, String what) {
    if (count != dimensions && count != 2 * dimensions) {
      throw ErrorCode.RTREE_RECT.with(what, dimensions, 2 * dimensions);
    }
    var coordinates = new double[count];
    for (int i = 0; i < count; i++) {
      coordinates[i] =
          reader.type() != MessageType.DECIMAL && Messages.read(reader) instanceof Number number
              ? number.doubleValue()
              : Double.NaN;
      if (Double.isNaN(coordinates[i])) {
        throw ErrorCode.FIELD_TYPE.with(i + 1, "number");
      }
    }
    return Rectangle.of(coordinates, dimensions);
  }

  private static int dimensionsOf(Index index) {
    return index.options().get("dimension") instanceof Long count ? count.intValue() : 2;
  }

  private static boolean isManhattan(Index index) {
    return index.options().get("distance") instanceof String name
        && name.equalsIgnoreCase("manhattan");
  }
}
