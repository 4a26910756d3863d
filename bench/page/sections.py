"""The sections of docs/performance.md: the commands that measure each, and the tables that it makes of their results."""
from functools import partial

from page.comparison import Comparison, table, times

SECTIONS = {}
TRACES = "orm-busy", "orm-night"
REDIS, BOTH = ("redis",), ("redis", "valkey")
# port: (Santoku's name, the peers that it is compared with)
PORTS = {"Redis": ("santoku", BOTH), "Memcached": ("santoku-memcached", ("memcached",)),
         "Tarantool": ("santoku-iproto", ("tarantool",))}


def section(*commands):
    def register(tables):
        SECTIONS[tables.__name__.replace("_", "-")] = commands, tables
    return register


@section("side-by-side speed")
def speed(results):
    rows = [results.row((port, f"`{case}`"), case, "per_cpu_second", ours, peers)
            for port, (ours, peers) in PORTS.items() for case in results if ours in results[case]]
    yield Comparison(("Port", "Workload"), rows, chart=("speed", "Requests per CPU second, against the best peer"))


@section("pipelines")
def pipelines(results):
    for figure, heading in ("per_second", "Requests per second"), ("per_cpu_second", "Requests per CPU second"):
        yield Comparison((heading,), [results.row((f"`{case}`",), case, figure) for case in results], BOTH,
                         (f"pipelines-{figure.replace('_', '-')}", f"redis-benchmark: {heading}, against the best peer"))


@section("mixes")
def mixes(results):
    yield Comparison(("Workload",), [results.row((f"`{case}`",), case, "per_cpu_second") for case in results], BOTH,
                     ("mixes", "Commands on one hot key per CPU second, against the best peer"))


@section("lettuce")
def lettuce(results):
    def labels(transport, connections, threads):
        return {"tcp": "TCP", "unix": "Unix socket"}[transport], connections, threads

    yield Comparison(("Transport", "Connections", "Threads"),
                     [results.row(labels(*case.split()), case, "per_second") for case in results], BOTH,
                     ("lettuce", "GETs per second through Lettuce, by threads, against the best peer"))


@section("latency")
def latency(results):
    figures = {"p50_us": "p50", "p99_us": "p99", "p999_us": "p99.9", "max_us": "worst"}
    rows = [results.row((f"`{case}`, {results.figure(case, 'santoku', 'window_s'):g} s", label), case, figure, lower_wins=True)
            for case in results for figure, label in figures.items()]
    yield Comparison(("Case and window", "Latency, µs"), rows, REDIS, ("latency", "Latency at a fixed rate, against Redis"))


@section("side-by-side memory")
def memory(results):
    row = partial(results.row, figure="bytes_per_item", lower_wins=True)
    rows = [row((f"`{case}`",), case) for case in results]
    rows[1:1] = [row((f"`strings`, {way}",), "strings", ours=PORTS[port][0], peers=PORTS[port][1])
                 for port, way in (("Memcached", "through Memcached's port"), ("Tarantool", "as tuples"))]
    yield Comparison(("Shape",), rows, chart=("memory", "Bytes for each item, against the leanest peer"))


@section("side-by-side memory --shapes strings --items 100000")
def footprint(results):
    rows = [results.row((f"{port}'s port", label), "strings", figure, ours, lower_wins=True)
            for figure, label in (("idle_mb", "idle"), ("resident_mb", "100,000 keys")) for port, (ours, _) in PORTS.items()]
    yield Comparison(("Santoku through", "Resident MB"), rows, (*BOTH, "memcached", "tarantool"),
                     ("footprint", "Resident memory of a small server, against the leanest peer"))


@section("side-by-side scale --servers redis santoku --seconds 1")
def scale(results):
    *sizes, _ = results["santoku"]
    figures = {"set_ns": "CPU ns for a `SET`", "get_ns": "CPU ns for a `GET`", "bytes_per_key": "Bytes for a key"}
    yield table(("Server", "Figure"), (*sizes, "Larger over smaller"), [
        [name.title(), label, *(results.figure(name, size, figure) for size in sizes), times(results.figure(name, "ratio", figure))]
        for name in ("santoku", "redis") for figure, label in figures.items()])


@section("sql queries", "sql hashes")
def sql(results):
    queries = {"point-1": "One row by its primary key", "point-100": "The same, 100 to a pipeline",
               "range-by-primary": "100 rows, a range of the primary index",
               "range-by-secondary": "100 scattered rows, a range of a secondary index",
               "join-group-by": "All rows joined to 10,000 others, with `GROUP BY`"}
    yield Comparison(("Query",), [results.row((label,), case, "per_cpu_second", "santoku-iproto") for case, label in queries.items()],
                     ("tarantool",), ("sql", "Queries per CPU second, against Tarantool"))
    sizes = "100,000 hashes", "1,000,000 hashes"
    yield table(("CPU ns for a lookup by a secondary index, in a table over keys",), sizes, [
        [label, *(results.figure(case, size, "cpu_ns_each") for size in sizes)]
        for case, label in (("lookup-1", "Unpipelined"), ("lookup-32", "32 to a pipeline"))])


@section("replication")
def replication(results):
    yield table(("Until the next acknowledged write",), ("Median, ms", "Worst, ms"), [
        [f"From `{row}`", *(results.figure("failover", row, figure) for figure in ("median_ms", "worst_ms"))]
        for row in ("kill -9", "FAILOVER")])
    yield Comparison(("With two replicas",), [results.row(("Synchronous `set-100` per second",), "set-100, synchronous", "per_second")])


@section("hit-ratio " + " ".join(f"$TRACES/{trace}.trace.xz" for trace in TRACES))
def caching(results):
    peers = "redis-lru", "redis-lfu", "memcached"
    yield Comparison(("Trace",), [results.row((f"`{trace}`",), f"{trace}.trace.xz", "miss_percent", peers=peers, lower_wins=True)
                                  for trace in TRACES], peers)
    yield table(("Simulated",), [f"`{trace}`" for trace in TRACES], [
        ["Exact LRU of Redis's size", *(results.figure(f"{trace}.trace.xz", "exact-lru", "miss_percent") for trace in TRACES)]])


@section("shifting-sizes --servers santoku")
def shifting_sizes(results):
    yield table(("Phase",), ("Held by its keys, % of the limit", "Peak growth of resident memory, % of the limit", "Writes refused"), [
        [case, *(results.figure(case, "santoku", figure) for figure in ("share_percent", "rss_growth", "refused"))] for case in results])


@section("in-process")
def threads(results):
    def cells(log, work):
        figure = partial(results.figure, f"log {log}", work)
        return figure("one_per_second"), figure("two_per_second"), times(figure("ratio")), figure("cache_line_ns")

    yield table(("Log", "Per second"), ("One thread", "Two threads", "Gain", "A cache line between the cores, ns"),
                [[log, work, *cells(log, work)] for log in ("off", "on") for work in ("reads", "writes")])
    yield table(("Under saturating writes",), ("Median, ms", "Slowest, ms"), [
        [label, *(results.figure("under load", row, figure) for figure in ("median_ms", "slowest_ms"))]
        for row, label in (("EXEC of 1000 keys", "An `EXEC` of 1,000 keys"), ("FLUSHALL", "`FLUSHALL`"))])


@section("side-by-side start", "embedded-start")
def start(results):
    yield Comparison(("Executable",), [results.row(("From launch to the first reply, ms",), "start", "first_reply_ms", lower_wins=True)])
    modes = {"redis": "With the Redis port", "all": "With all three protocols",
             "junit": "As `@SantokuTest` starts it, with its first reset"}
    yield table(("Embedded",), ("A JVM's first, ms", "Median of the next 30", "Slowest of them"), [
        [label, *(results.figure("embedded start", mode, figure) for figure in ("first_ms", "median_ms", "slowest_ms"))]
        for mode, label in modes.items()])


@section("durability log", "durability snapshot", "durability restart --shared-cores --rounds 5")
def durability(results):
    def cost(label, case, figure):
        return results.row((label,), case, figure, lower_wins=True)

    yield Comparison(("Figure",), [
        results.row(("`set-100` per CPU second, `appendfsync everysec`",), "set-100, everysec", "per_cpu_second"),
        results.row(("`set-1` per second, `appendfsync always`",), "set-1, always", "per_second"),
        results.row(("Writes per second during a snapshot, log off",), "snapshot, log off", "sets_per_second"),
        cost("Slowest reply meanwhile, log off, ms", "snapshot, log off", "slowest_ms"),
        cost("Slowest reply meanwhile, log on, ms", "snapshot, log on", "slowest_ms"),
        cost("Memory that the snapshot adds, MB", "snapshot, log off", "added_mb"),
        cost("From launch until 3 million keys are served, ms", "restart", "restart_ms")], REDIS)


@section("large-collection")
def large_collections(results):
    figures = {"quiet_ms": "at rest", "snapshot_ms": "snapshot", "delete_ms": "`DEL`"}
    yield Comparison(("Type", "Slowest reply, ms"), [
        results.row((case.replace("-", " ").capitalize(), label), case, figure, lower_wins=True)
        for case in results for figure, label in figures.items()], REDIS,
        ("large-collections", "Slowest reply beside a large collection, against Redis"))
