package io.santoku.sql.function;

import io.santoku.engine.tuple.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds a built-in function by its name.
public final class BuiltIns {
  private static final Map<String, BuiltIn> BY_NAME =
      Stream.of(
              Aggregates.ALL,
              BlobFunctions.ALL,
              ChoiceFunctions.ALL,
              InformationFunctions.ALL,
              NumberFunctions.ALL,
              SearchFunctions.ALL,
              TextFunctions.ALL,
              List.of(
                  LetterCase.LOWER, LetterCase.UPPER, Like.LIKE, Printf.PRINTF, Soundex.SOUNDEX))
          .flatMap(List::stream)
          .collect(Collectors.toUnmodifiableMap(BuiltIn::name, function -> function));

  /// Names that Tarantool keeps for functions that it does not have.
  private static final Set<String> RESERVED =
      Set.of(
          ("CEIL CEILING CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP DATE DATETIME EVERY EXISTS EXP"
                  + " EXTRACT FLOOR GREATER JULIANDAY LESSER LN MOD OCTET_LENGTH POWER SOME SQRT"
                  + " STRFTIME TIME")
              .split(" "));

  private BuiltIns() {}

  public static BuiltIn find(String name, int argumentCount) {
    BuiltIn function = BY_NAME.get(name);
    if (function == null) {
      throw RESERVED.contains(name)
          ? ErrorCode.SQL_PARSER_GENERIC.with("function " + name + "() is not available in SQL")
          : ErrorCode.NO_SUCH_FUNCTION.with(name);
    } else if (argumentCount < function.minArguments() || argumentCount > function.maxArguments()) {
      throw ErrorCode.FUNC_WRONG_ARG_COUNT.with(name, expectedCounts(function), argumentCount);
    }
    return function;
  }

  private static String expectedCounts(BuiltIn function) {
    if (function.maxArguments() == Integer.MAX_VALUE) {
      return "at least two";
    } else if (function.name().equals("SUBSTR")) {
      return "1 or 2"; // Tarantool does not count the string.
    }
    return function.minArguments()
        + (function.minArguments() == function.maxArguments()
            ? ""
            : " or " + function.maxArguments());
  }
}
