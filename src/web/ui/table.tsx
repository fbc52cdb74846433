import type { ReactNode } from "react";

interface Props {
  label: string;
  columns: string[];
  /** Each row's heading, with a cell for every further column. */
  rows: { heading: string; cells: ReactNode[] }[];
}

/** For a few columns of short figures. Anything longer reads better on a phone as a `List`. */
export function Table({ label, columns, rows }: Props) {
  return (
    <table
      aria-label={label}
      className="w-full text-right [&_tr>*]:py-2 [&_tr>:first-child]:text-left [&_tr>:not(:first-child)]:pl-3"
    >
      <thead className="text-xs text-muted">
        <tr>
          {columns.map((column) => (
            <th key={column} scope="col" className="font-medium">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ heading, cells }) => (
          <tr key={heading} className="border-t">
            <th scope="row" className="font-normal">
              {heading}
            </th>
            {cells.map((cell, index) => (
              <td key={columns[index + 1]}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
