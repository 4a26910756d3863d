"""Every benchmark's results have one shape, {case: {row: {figure: number}}}, which --json prints as it is."""
import argparse
import json
import signal
import statistics


def command_line(description):
    # Servers have sessions of their own, so they would outlive a benchmark that did not get to stop them.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    return parser


def rounded(value):
    return round(value) if abs(value) >= 100 else round(value, 2)


def medians(rounds):
    """From a list of {row: {figure: value}}, the same with each figure's median."""
    return {name: {figure: rounded(statistics.median(each[name][figure] for each in rounds)) for figure in figures}
            for name, figures in rounds[0].items()}


def alternate(servers, measure, rounds, warm_up_rounds=1):
    """The medians of `measure(server)`. Rounds alternate between the servers, so that a noisy minute hits them all."""
    return medians([{server.name: measure(server) for server in servers}
                    for _ in range(warm_up_rounds + rounds)][warm_up_rounds:])


def gather(parts, name, *arguments):
    """The results of the part with that name, or of all if there is none."""
    return {case: rows for part in ([parts[name]] if name else parts.values()) for case, rows in part(*arguments).items()}


def show(results, options):
    if options.json:
        print(json.dumps(results))
        return
    for title, rows in results.items():
        print(f"\n{title:<32}" + "".join(f"{figure:>16}" for figure in next(iter(rows.values()))))
        for name, figures in rows.items():
            print(f"  {name:<30}" + "".join(f"{value:>16,}" for value in figures.values()))
