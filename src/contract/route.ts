import type { z } from "zod";

export interface Route {
  summary: string;
  /** Opts out of the guard. The answer must then hold no path, address, app name or location. */
  access?: "public";
  params?: z.ZodObject;
  query?: z.ZodObject;
  body?: z.ZodType;
  response: z.ZodType;
}

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** Keyed as the specification writes a call: `"POST /api/journal/{id}/undo"`. */
export type RouteTable = Record<`${Method} /api/${string}`, Route>;
