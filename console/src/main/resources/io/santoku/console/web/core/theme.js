import { signal } from "./signal.js";

const STORED = "santoku-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

/** What draws on a canvas follows this, since style sheets do not reach there. */
export const theme = signal(wanted());

export function applyTheme() {
  document.documentElement.dataset.theme = wanted();
  theme.set(wanted());
}

export function toggleTheme() {
  localStorage.setItem(STORED, theme.get() === "dark" ? "light" : "dark");
  applyTheme();
}

function wanted() {
  return localStorage.getItem(STORED) ?? (system.matches ? "dark" : "light");
}

system.addEventListener("change", applyTheme);
