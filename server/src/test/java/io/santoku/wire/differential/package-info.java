/// Sends the same requests to Santoku and to a real Redis, and compares what comes back.
///
/// A seed becomes a sequence of some 400 commands from several connections. Each reply is compared,
/// then all the data, and then the data again after Santoku has restarted. Every other sequence
/// takes a snapshot on the way; the rest recover from the log alone. One in three runs with the
/// `PackingLimits` low on both servers, so that small collections are paged.
///
/// **To cover more commands**, write a class here that implements `CommandFamily`. It is found
/// without being named anywhere. It may say:
///
/// - `weight`: how often sequences dwell on it.
/// - `keyKind`: whose keys `Dice.key()` mostly gives it. Each kind has a few keys of its own, and
///   now and then gets another's. `Dice.key(kind)` asks for a particular kind.
/// - `readValue` and `readDetails`: how to read all that a key of its type holds.
/// - `tolerates` and `followUp`: where replies may rightly differ.
/// - `reference`: `RealRedis.VALKEY`, for commands that Redis lacks. Such a family runs only with
///   others like it, so it must create its own data.
///
/// **To run some families**, name their classes without `Family`:
///
///     ./run-tests -Ppeers -Dtest=DifferentialTest -Ddifferential.families=string,counter
///
/// A quarter of the commands still come from the general families. `-Ddifferential.seed=N` sets the
/// first seed, and `-Ddifferential.seconds=N` how long to go on; zero runs that one sequence alone.
/// A seed gives the same sequence only with the same families.
///
/// `MemcachedDifferentialTest` does the like with a real Memcached, and takes the same seed and
/// seconds.
package io.santoku.wire.differential;
