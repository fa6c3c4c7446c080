// Buttons that copy or save, and say how that went.

import { ask } from "./asking.js";
import { button, element } from "./elements.js";

// The tasks' buttons. A task gives what to say when it is done.
export function tools(tasks) {
  const report = element("span", { className: "report", ariaLive: "polite" });
  const run = async (task) => {
    report.textContent = "";
    report.textContent = await task().catch((error) => error.message);
  };
  const buttons = Object.entries(tasks).map(([text, task]) => button(text, () => run(task)));
  return element("div", { className: "tools" }, ...buttons, report);
}

// A file's name, from parts that may hold anything.
function named(parts, suffix) {
  const stem = parts.join(" ").match(/[\p{L}\p{M}\p{N}]+/gu).join("-");
  return `${[...stem].slice(0, 60).join("")}.${suffix}`;
}

async function save(question, request, name) {
  const { file } = await ask(question, request);
  const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(file), (byte) => byte.charCodeAt(0))]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return `Saved ${name}`;
}

export function pictureTasks(request, place, nameParts) {
  const tasks = ["svg", "pdf", "png"].map((format) => [
    `Save as ${format.toUpperCase()}`,
    () => save("picture", { ...request, place, format }, named(nameParts, format)),
  ]);
  return Object.fromEntries(tasks);
}

export function differencesTask(request, nameParts) {
  return () => save("differences", request, named([...nameParts, "differences"], "csv"));
}

export function copyTask(text) {
  return () => navigator.clipboard.writeText(text).then(() => "Copied");
}
