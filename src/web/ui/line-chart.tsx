import { formatDateTime } from "../lib/format.ts";
import { Disclosure } from "./disclosure.tsx";
import { Table } from "./table.tsx";

interface Point {
  at: string;
  value: number;
}

interface Props {
  label: string;
  /** Oldest first. */
  points: Point[];
  /** The axis runs from zero to here. */
  highest: number;
  format: (value: number) => string;
}

const ROWS_IN_TABLE = 30;

/** A value over time. It is drawn in percentages, so it fits any width, and its figures are one click deeper. */
export function LineChart({ label, points, highest, format }: Props) {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return null;
  const span = Date.parse(last.at) - Date.parse(first.at);
  const x = ({ at }: Point) => (span > 0 ? (100 * (Date.parse(at) - Date.parse(first.at))) / span : 100);
  const y = (value: number) => 100 - (100 * value) / highest;
  const line = points.map((point) => `${x(point)},${y(point.value)}`).join(" ");
  const ticks = [highest, highest / 2, 0];
  const summary = `${label}: from ${format(first.value)} on ${formatDateTime(first.at)} to ${format(last.value)} on ${formatDateTime(last.at)}`;
  const rows = points
    .slice(-ROWS_IN_TABLE)
    .map(({ at, value }) => ({ heading: new Date(at).toLocaleString(), cells: [format(value)] }));
  return (
    <figure className="stack gap-1 text-xs text-muted">
      <svg role="img" aria-label={summary} className="mt-2 mb-1 h-28 w-full overflow-visible pr-1 pl-10">
        {ticks.map((tick) => (
          <g key={tick}>
            <line x1="0" x2="100%" y1={`${y(tick)}%`} y2={`${y(tick)}%`} className="stroke-line" />
            <text x="-8" y={`${y(tick)}%`} textAnchor="end" dominantBaseline="middle" className="fill-muted">
              {format(tick)}
            </text>
          </g>
        ))}
        <svg aria-hidden="true" viewBox="0 0 100 100" preserveAspectRatio="none" className="overflow-visible">
          <polygon points={`${x(first)},100 ${line} 100,100`} className="fill-accent/10" />
          <polyline
            points={line}
            strokeWidth={2}
            strokeLinejoin="round"
            vectorEffect="non-scaling-stroke"
            className="fill-none stroke-accent"
          />
        </svg>
        <circle cx="100%" cy={`${y(last.value)}%`} r={4} className="fill-accent" />
      </svg>
      <figcaption className="flex justify-between gap-4 pl-10">
        <span>{span > 0 && formatDateTime(first.at)}</span>
        <span>{formatDateTime(last.at)}</span>
      </figcaption>
      <Disclosure label="Show as a table">
        <Table
          label={label}
          columns={["Time", label]}
          rows={[...new Map(rows.map((row) => [row.heading, row])).values()].reverse()}
        />
      </Disclosure>
    </figure>
  );
}
