/** A call that the server refused, or that never reached it (`status` is then null). */
export class ApiError extends Error {
  readonly status: number | null;

  constructor(status: number | null, message: string) {
    super(message);
    this.status = status;
  }
}

const hasStatus = (status: number | null) => (error: unknown) => error instanceof ApiError && error.status === status;

export const isUnreachable = hasStatus(null);
export const isNotOwner = hasStatus(403);
export const isRefused = hasStatus(409);
export const isUnavailable = hasStatus(503);
