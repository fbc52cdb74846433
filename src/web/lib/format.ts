const MINUTE_MS = 60_000;
const BYTE_UNITS = ["B", "KB", "MB", "GB", "TB"];

export const formatNumber = (value: number, maximumFractionDigits = 0): string =>
  value.toLocaleString(undefined, { maximumFractionDigits });

/** `counted(2, "file")` is "2 files". */
export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${formatNumber(count)} ${count === 1 ? one : many}`;

/** Rounds down, so that 100% is shown only for the whole. */
export const formatPercent = (percent: number): string => `${Math.floor(percent + 1e-9)}%`;

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${formatNumber(bytes / 1024 ** power, power === 0 ? 0 : 1)} ${BYTE_UNITS[power]}`;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return "under 1 s";
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  const rest = (count: number, unit: string) => (count % 60 === 0 ? "" : ` ${count % 60} ${unit}`);
  return minutes < 60 ? `${minutes} min${rest(seconds, "s")}` : `${Math.floor(minutes / 60)} h${rest(minutes, "min")}`;
}

export function formatAge(timestamp: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(timestamp)) / MINUTE_MS);
  if (minutes < 1) return "Just now";
  if (minutes < 60) return `${counted(minutes, "minute")} ago`;
  if (minutes < 1440) return `${counted(Math.floor(minutes / 60), "hour")} ago`;
  return `${counted(Math.floor(minutes / 1440), "day")} ago`;
}

export const formatDateTime = (time: string | number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const formatClock = (time: string | number): string =>
  new Date(time).toLocaleTimeString(undefined, { timeStyle: "short" });

export const fileName = (path: string): string => path.split(path.startsWith("/") ? "/" : /[\\/]/).at(-1) || path;

/** A map over a value that may not have been measured. */
export const ifMeasured = <T>(value: number | null, format: (value: number) => T): T | null =>
  value === null ? null : format(value);
