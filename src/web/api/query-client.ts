import { QueryClient } from "@tanstack/react-query";
import type { StreamEvents } from "../../contract/stream.ts";
import { isUnreachable } from "./api-error.ts";

export type Topic = StreamEvents["changed"]["topics"][number];
export type NoticeKind = StreamEvents["notice"]["kind"];

declare module "@tanstack/react-query" {
  interface Register {
    queryMeta: { topics: Topic[] };
    mutationMeta: { announces: NoticeKind[] };
  }
}

const MINUTE_MS = 60_000;

export function createQueryClient(): QueryClient {
  // The server is on this computer, so it answers even when the browser thinks that it is offline.
  const networkMode = "always";
  return new QueryClient({
    defaultOptions: {
      queries: {
        networkMode,
        gcTime: 15 * MINUTE_MS,
        retry: (failures, error) => failures < 1 && isUnreachable(error),
      },
      // A repeated action could act twice.
      mutations: { networkMode, retry: false, gcTime: 5 * MINUTE_MS },
    },
  });
}
