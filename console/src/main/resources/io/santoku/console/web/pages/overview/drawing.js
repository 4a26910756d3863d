/** @import { ChartDataset, ChartOptions, Scale } from "chart.js" */
/** @import { Point } from "./history.js" */
/** @import { Plot, Series } from "./plots.js" */

// How Chart.js is told to draw a plot.

const LEAST_SECONDS = 60;

/**
 * @param {Plot} plot
 * @param {Series} series
 * @param {number} index
 * @param {Point[]} history
 * @param {Point} latest
 * @returns {ChartDataset<"line">}
 */
export function dataset(plot, series, index, history, latest) {
  const color = resolve(colorName(series, index));
  const isFilled = plot.isStacked || index === 0;
  const isUnused = plot.isStacked && index > 0 && !history.some((point) => series.of(point));
  return {
    label: series.name,
    data: history.map((point) => ({
      x: (point.atMillis - latest.atMillis) / 1000,
      y: series.of(point) ?? Number.NaN,
    })),
    borderColor: color,
    backgroundColor: color.replace(")", ", 0.14)"),
    // An empty layer's line would hide that of the one below.
    borderWidth: isUnused ? 0 : 1.75,
    borderDash: series.isLimit ? [4, 4] : [],
    fill: isFilled && (plot.isStacked ? "stack" : "start"),
    cubicInterpolationMode: "monotone",
    pointRadius: 0,
    pointHoverRadius: 3,
  };
}

/**
 * @param {Plot} plot
 * @param {Point[]} history
 * @param {Point} latest
 * @returns {ChartOptions<"line">}
 */
export function options(plot, history, latest) {
  const seconds = Math.max((latest.atMillis - history[0].atMillis) / 1000, LEAST_SECONDS);
  const { steps, ...range } = rangeOf(plot, history);
  const font = { family: getComputedStyle(document.body).fontFamily, size: 11 };
  const ticks = { color: resolve("--muted"), font, maxRotation: 0 };
  return {
    animation: false,
    maintainAspectRatio: false,
    interaction: { mode: "index", intersect: false },
    scales: {
      x: {
        type: "linear",
        min: -seconds,
        max: 0,
        grid: { display: false },
        border: { display: false },
        ticks: {
          ...ticks,
          includeBounds: false,
          stepSize: seconds > 2 * LEAST_SECONDS ? 60 : 20,
          callback: (value) => ago(Number(value)),
        },
      },
      y: {
        ...range,
        stacked: plot.isStacked ?? false,
        grid: { color: resolve("--line"), drawTicks: false },
        border: { display: false },
        ticks: {
          ...ticks,
          padding: 8,
          maxTicksLimit: 6,
          ...steps,
          callback: (value) => plot.format(Number(value)),
        },
      },
    },
    plugins: {
      legend: { display: false },
      tooltip: {
        callbacks: {
          title: ([item]) => ago(item.parsed.x ?? 0),
          label: (item) => `${item.dataset.label}: ${plot.format(item.parsed.y ?? 0)}`,
        },
      },
    },
  };
}

/**
 * @param {Plot} plot
 * @param {Point[]} history
 */
function rangeOf(plot, history) {
  const values = history.flatMap((point) => plot.series.flatMap((each) => each.of(point) ?? []));
  const top = Math.max(plot.leastTop, ...values);
  if (plot.scale !== "logarithmic") {
    const steps = plot.scale === "bytes" ? { stepSize: 2 ** Math.ceil(Math.log2(top / 4)) } : {};
    return { type: /** @type {const} */ ("linear"), min: 0, suggestedMax: plot.leastTop, steps };
  }
  const least = Math.floor(Math.log10(Math.min(plot.leastTop / 10, ...values)));
  const most = Math.ceil(Math.log10(top));
  const powers = Array.from({ length: most - least + 1 }, (_, i) => ({ value: 10 ** (least + i) }));
  /** @param {Scale} scale */
  function afterBuildTicks(scale) {
    scale.ticks = powers;
  }
  return { type: plot.scale, min: 10 ** least, max: 10 ** most, afterBuildTicks, steps: {} };
}

/** @param {number} offsetSeconds zero or less */
function ago(offsetSeconds) {
  const seconds = Math.round(-offsetSeconds);
  if (seconds === 0) {
    return "now";
  }
  return seconds % 60 === 0 ? `−${seconds / 60} min` : `−${seconds} s`;
}

/**
 * @param {Series} series
 * @param {number} index
 */
export function colorName(series, index) {
  return series.isLimit ? "--muted" : `--series-${index + 1}`;
}

/**
 * A color of the theme as `rgb(r, g, b)`. A canvas understands neither variables nor `light-dark`.
 * @param {string} name
 */
function resolve(name) {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
