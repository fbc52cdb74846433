import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { isNotOwner, isUnavailable } from "../api/api-error.ts";
import { Button } from "./button.tsx";
import { Notice } from "./notice.tsx";
import { AccessNote } from "./owner-only.tsx";
import { WithCommands } from "./with-commands.tsx";

export function Skeleton() {
  return (
    <div role="status" aria-busy className="stack gap-2.5 py-1 *:h-4 *:rounded *:bg-line motion-safe:animate-pulse">
      <div className="w-2/5" />
      <div className="w-4/5" />
      <div className="w-3/5" />
      <span className="sr-only">Loading</span>
    </div>
  );
}

function Failure({ error, onRetry }: { error: Error; onRetry: () => void }) {
  if (isNotOwner(error)) return <AccessNote />;
  const unavailable = isUnavailable(error);
  return (
    <Notice
      tone={unavailable ? "caution" : "danger"}
      title={unavailable ? "Unavailable" : "This could not be loaded"}
      action={
        <Button size="small" onClick={onRetry}>
          Try Again
        </Button>
      }
    >
      <WithCommands>{error.message}</WithCommands>
    </Notice>
  );
}

interface Props<Data> {
  query: UseQueryResult<Data>;
  loading?: ReactNode;
  /** Shown when the answer is an empty list. */
  empty?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** The loading, empty, unavailable and error states of a query. An error hides the older answer, which may be false. */
export function QueryState<Data>({ query, loading = <Skeleton />, empty, children }: Props<Data>) {
  if (query.isError) return <Failure error={query.error} onRetry={() => query.refetch()} />;
  if (query.isPending) return loading;
  if (empty && Array.isArray(query.data) && query.data.length === 0) return empty;
  return children(query.data);
}
