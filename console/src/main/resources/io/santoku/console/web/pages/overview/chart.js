/** @import { Chart } from "chart.js" */
/** @import { Point } from "./history.js" */
/** @import { Plot } from "./plots.js" */
// @ts-expect-error: the server takes this file from a jar.
import "../../lib/chart.js";
import { h } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { theme } from "../../core/theme.js";
import { Card } from "../../ui/layout.js";
import { colorName, dataset, options } from "./drawing.js";
import { describe } from "./plots.js";

/** The library's build for browsers is no module, and so leaves itself here. */
const LineChart = /** @type {typeof Chart} */ (Reflect.get(globalThis, "Chart"));

/** @param {{ plot: Plot, history: Point[], latest: Point }} props */
export function ChartCard({ plot, history, latest }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const chart = useRef(/** @type {Chart<"line"> | null} */ (null));
  const shown = plot.series.filter((series) => !series.isLimit || series.of(latest) !== null);

  useLayoutEffect(() => {
    const element = /** @type {HTMLCanvasElement} */ (canvas.current);
    const drawn = chart.current ?? new LineChart(element, { type: "line", data: { datasets: [] } });
    chart.current = drawn;
    drawn.data.datasets = shown.map((series, i) => dataset(plot, series, i, history, latest));
    drawn.options = options(plot, history, latest);
    drawn.update("none");
  }, [history, theme.use()]);
  useLayoutEffect(() => () => chart.current?.destroy(), []);

  const legend = shown.map((series, i) =>
    h(
      "li",
      { key: series.name, style: { "--swatch": `var(${colorName(series, i)})` } },
      `${series.name} `,
      h("b", null, describe(plot, [series], latest)),
    ),
  );
  return h(
    Card,
    { title: plot.title },
    h(
      "div",
      { class: "plot" },
      h("canvas", { ref: canvas, role: "img", "aria-label": plot.title }),
    ),
    h("ul", { class: "legend", "aria-label": plot.title }, legend),
  );
}
