export interface BenchmarkContext {
  /** The built command. */
  cyd: string;
  /** An empty folder, removed afterwards. */
  scratch: string;
  rules?: string;
  files?: string;
  report(what: string, figure: string, target?: { text: string; met: boolean }): void;
}

export type Benchmark = (context: BenchmarkContext) => Promise<void>;

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
