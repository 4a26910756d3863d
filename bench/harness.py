"""Starts a server, loads it, and watches its process. Shared by the benchmarks in this folder.

Peers are looked up in $PEERS/{redis,valkey}/bin (see scripts/install-peers), then on PATH.
$SANTOKU names a launcher to use in place of ./santoku, and then nothing is built.
"""
import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
PEERS = Path(os.environ.get("PEERS", CACHE / "santoku-peers"))
SANTOKU = os.environ.get("SANTOKU", HERE.parent / "santoku")
CONNECTIONS, VALUE_BYTES = 50, 100
MAX_SNAPSHOT_SECONDS = 120
PATIENCE_SECONDS = 120
# The first space gets the id 512, which load.c uses.
KV_SPACE = ("box.schema.space.create('kv', {if_not_exists = true})"
            ":create_index('pkey', {type = 'TREE', parts = {{field = 1, type = 'str'}}, if_not_exists = true})")

SERVERS = {"redis": "resp", "valkey": "resp", "memcached": "memcached", "tarantool": "iproto", "santoku": "resp",
           "santoku-memcached": "memcached", "santoku-iproto": "iproto"}
RESP_SERVERS = [name for name, protocol in SERVERS.items() if protocol == "resp"]
GET = (["GET", "{key}"], "get")
SET = (["SET", "{key}", "{value}"], "set")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(what, find, pause_seconds=0.1):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if found := find():
                return found
        time.sleep(pause_seconds)
    sys.exit(f"gave up waiting until {what}")


def peer(name, program="server"):
    bundled = PEERS / name / "bin" / f"{name}-{program}"
    return str(bundled) if bundled.exists() else bundled.name


def command_for(name, port, folder, threads):
    """Every server runs as a pure cache: no log, no snapshots."""
    if name in ("redis", "valkey"):
        return [peer(name), "--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", "",
                "--io-threads", threads]
    if name == "memcached":
        return ["memcached", "-u", "nobody", "-l", "127.0.0.1", "-p", port, "-m", 16384, "-R", 200,
                "-t", threads]
    if name == "tarantool":
        script = Path(folder, "init.lua")
        script.write_text(f"box.cfg{{listen = '127.0.0.1:{port}', work_dir = '{folder}', wal_mode = 'none',"
                          f" memtx_memory = 2^33, readahead = 2^20, net_msg_max = 8192}} {KV_SPACE}"
                          " box.schema.user.grant('guest', 'super')")
        return ["tarantool", script]
    ports = {"santoku": ["--port", port], "santoku-memcached": ["--port", 0, "--memcached-port", port],
             "santoku-iproto": ["--port", 0, "--tarantool-port", port, "--app", Path(folder, "init.lua")]}[name]
    if name == "santoku-iproto":
        ports[-1].write_text(f"{KV_SPACE} box.schema.user.grant('guest', 'super', nil, nil, {{if_not_exists = true}})")
    return [SANTOKU, *ports, "--dir", folder, "--save", "", "--appendonly", "no"]


class Server:
    """A running server. `settings` follow those of a pure cache on its command line."""

    def __init__(self, name, shared_cores, settings=(), environment=()):
        self.name, self.port, self.shared_cores = name, free_port(), shared_cores
        self.folder = tempfile.mkdtemp()
        self.log = Path(self.folder, "out.log")
        command = command_for(name, self.port, self.folder, 2 if shared_cores else 1)
        self.command = self.pinned(0, [*command, *settings])
        self.environment = {**os.environ, **dict(environment)}
        self.launch()

    def pinned(self, core, command):
        return [str(word) for word in ([] if self.shared_cores else ["taskset", "-c", core]) + command]

    def launch(self):
        self.launched = time.monotonic()
        with self.log.open("w") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, env=self.environment,
                                            start_new_session=True)

    def await_service(self):
        """Returns the seconds from launch until it accepts a client and, if it speaks RESP, answers PING."""
        while self.process.poll() is None and time.monotonic() < self.launched + 180:
            with contextlib.suppress(OSError):
                if SERVERS[self.name] != "resp":
                    socket.create_connection(("127.0.0.1", self.port), 1).close()
                elif self.ask("PING") != "+PONG":
                    raise OSError("still loading")
                return time.monotonic() - self.launched
            time.sleep(0.01)
        said = self.log.read_text()[-500:]
        self.__exit__()
        sys.exit(f"{self.name} did not start: {said}")

    def kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        try:
            self.startup_seconds = self.await_service()
            time.sleep(0.5)
        except KeyboardInterrupt:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder)

    def ask(self, command):
        """The text of a bulk reply to an inline command, or else the reply's first line."""
        with socket.create_connection(("127.0.0.1", self.port), 60) as client, client.makefile("rb") as replies:
            client.sendall(command.encode() + b"\r\n")
            line = replies.readline().decode().strip()
            return replies.read(int(line[1:])).decode() if line.startswith("$") else line

    def info(self, *sections):
        lines = self.ask("INFO " + " ".join(sections)).splitlines()
        return dict(line.split(":", 1) for line in lines if ":" in line)

    def await_snapshots(self):
        """Yields INFO for as long as a snapshot is running."""
        deadline = time.monotonic() + MAX_SNAPSHOT_SECONDS
        while time.monotonic() < deadline:
            info = self.info("persistence", "stats")
            if info["rdb_bgsave_in_progress"] == info["aof_rewrite_in_progress"] == "0":
                return
            yield info
            time.sleep(0.02)
        sys.exit(f"{self.name} did not finish its snapshot")

    def stats(self):
        """The process id and the fields of /proc/PID/stat after the name, for the server and its children."""
        for path in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                fields = path.read_text().rpartition(")")[2].split()
                if int(fields[2]) == self.process.pid:
                    yield path.parent.name, fields

    def cpu_seconds(self):
        return sum(int(ticks) for _, fields in self.stats() for ticks in fields[11:15]) / os.sysconf("SC_CLK_TCK")

    def resident_bytes(self):
        """A forked child adds only the pages that it no longer shares."""
        total = 0
        for pid, fields in self.stats():
            if int(pid) == self.process.pid:
                total += int(fields[21]) * os.sysconf("SC_PAGE_SIZE")
                continue
            with contextlib.suppress(OSError):
                lines = Path("/proc", pid, "smaps_rollup").read_text().splitlines()
                total += 1024 * sum(int(line.split()[1]) for line in lines if line.startswith("Private_Dirty"))
        return total

    def start_load(self, pipeline, keys, seconds, resp, other):
        protocol = SERVERS[self.name]
        words = resp if protocol == "resp" else [other]
        return self.start_generator(protocol, CONNECTIONS, pipeline, keys, VALUE_BYTES, seconds, *words)

    def start_generator(self, protocol, *arguments):
        """The arguments are those of load.c, from CONNECTIONS on."""
        command = [load_generator(), protocol, self.port, *arguments]
        return subprocess.Popen(self.pinned(1, command), stdout=subprocess.PIPE)

    def finish_load(self, load):
        output = load.communicate()[0]
        result = json.loads(output) if load.returncode == 0 else sys.exit(f"the load on {self.name} failed")
        if result["errors"] or result["misses"]:
            sys.exit(f"{self.name} gave wrong replies: {result}")
        return result

    def load(self, *workload):
        return self.measure(lambda: self.start_load(*workload))

    def measure(self, start):
        before = self.cpu_seconds()
        result = self.finish_load(start())
        return {"per_cpu_second": result["replies"] / max(self.cpu_seconds() - before, 0.01),
                "per_second": result["replies"] / result["seconds"], "p999_us": result["p999_us"]}

    def fill(self, items, shape=SET):
        self.load(100, items, 0, *shape)


@contextlib.contextmanager
def running(names, shared_cores):
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(Server(name, shared_cores)) for name in names]


def load_generator():
    return compiled("load")


def compiled(name, *flags):
    source, binary = HERE / f"{name}.c", HERE / "target" / name
    if not binary.exists() or any(binary.stat().st_mtime < each.stat().st_mtime for each in (source, HERE / "client.h")):
        binary.parent.mkdir(exist_ok=True)
        subprocess.run(["gcc", "-O2", *flags, "-o", binary, source], check=True)
    return binary


def build():
    if "SANTOKU" not in os.environ:
        subprocess.run([SANTOKU, "--version"], stdout=subprocess.DEVNULL, check=True)
