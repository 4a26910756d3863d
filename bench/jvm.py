"""Runs the benchmarks that are written in Java.

$SANTOKU_CLASSPATH names the server's classes, to use in place of a build by Maven. JMH always needs that build.
"""
import functools
import os
import subprocess
import sys

from harness import HERE
from results import rounded

ROOT = HERE.parent
SERVER_OPTIONS = f"@{ROOT}/scripts/jvm.options"


@functools.cache
def java():
    find = 'source scripts/tools.sh && require_jdk && printf %s "$JAVA_HOME/bin/java"'
    return subprocess.run(["bash", "-c", find], cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout


@functools.cache
def built_classpath():
    subprocess.run(["scripts/mvn", "--batch-mode", "--quiet", "-Dmaven.test.skip=true", "--projects", "bench",
                    "--also-make", "package", "dependency:build-classpath", "-DincludeScope=runtime",
                    "-Dmdep.outputFile=target/classpath"], cwd=ROOT, stdout=sys.stderr, check=True)
    return "bench/target/classes:" + (HERE / "target" / "classpath").read_text()


def figures_of(main_class, jvm_options, *arguments, prefix=(), uses_jmh=False):
    """Gathers the lines that its `Figures` prints into results."""
    if not uses_jmh and (classes := os.environ.get("SANTOKU_CLASSPATH")):
        program = ["-cp", classes, f"bench/src/main/java/io/santoku/bench/{main_class}.java"]
    else:
        program = ["-cp", built_classpath(), f"io.santoku.bench.{main_class}"]
    command = [*prefix, java(), *jvm_options, *program, *map(str, arguments)]
    run = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
    if run.returncode:
        sys.exit(f"{main_class} failed: {run.stdout[-500:]}")
    results = {}
    for line in run.stdout.splitlines():
        if line.startswith("figure\t"):
            _, case, row, figure, value = line.split("\t")
            results.setdefault(case, {}).setdefault(row, {})[figure] = rounded(float(value))
    return results
