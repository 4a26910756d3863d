/// Turns a seed into a schema, its data, and queries and writes over it.
///
/// Whatever it makes has one right answer, however it is planned. Operands have the right types,
/// nothing overflows or divides by zero, doubles are quarters and so add up exactly, a `LIMIT`
/// follows a total order, and no write depends on the order in which it meets rows.
package io.santoku.wire.randomsql;
