import type { Socket } from "node:net";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { CydError } from "../../core/errors.ts";
import { SECOND } from "../../core/units.ts";
import { identifyPeer, type Peer } from "../../platform/linux/loopback-peer.ts";
import { type Credentials, SESSION_LIFETIME_MS } from "./credentials.ts";

export type Role = "owner" | "public";

declare module "fastify" {
  interface FastifyRequest {
    role: Role;
  }
  interface FastifyContextConfig {
    access?: "public";
  }
}

const SESSION_COOKIE = "cyd_session";
const LOOPBACK_NAMES = ["127.0.0.1", "localhost", "[::1]"];
const FORWARDING_HEADER = /^(forwarded|via|x-forwarded-.*|x-real-ip)$/;

/** Rejects DNS rebinding: a hostile site's name that resolves to this machine. */
const namesThisServer = ({ host, hostname, socket }: FastifyRequest): boolean =>
  LOOPBACK_NAMES.includes(hostname.toLowerCase()) && Number(host.slice(hostname.length + 1) || 80) === socket.localPort;

/** Rejects request forgery: the owner's own browser, sent here by another site or another local port. */
function isCrossSite({ headers, host }: FastifyRequest): boolean {
  const site = headers["sec-fetch-site"];
  return (
    (site !== undefined && site !== "same-origin" && site !== "none") ||
    (headers.origin !== undefined && headers.origin !== `http://${host}`)
  );
}

/** Rejects a proxy that runs as the owner and would lend those rights to everyone behind it. */
const isForwarded = ({ headers }: FastifyRequest): boolean =>
  Object.keys(headers).some((name) => FORWARDING_HEADER.test(name));

/** Gives every request its role. A route is for the owner alone unless its config says `access: "public"`. */
export function installGuard(app: FastifyInstance, credentials: Credentials): void {
  const peers = new WeakMap<Socket, Peer>();

  function peerOf({ socket }: FastifyRequest): Peer {
    const peer = peers.get(socket) ?? identifyPeer(socket);
    peers.set(socket, peer);
    return peer;
  }

  function isOwner(request: FastifyRequest): boolean {
    if (!namesThisServer(request) || isCrossSite(request) || isForwarded(request)) return false;
    const bearer = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.[1];
    if (bearer) return credentials.isToken(bearer);
    const session = new RegExp(`(?:^|; *)${SESSION_COOKIE}=([^;]+)`).exec(request.headers.cookie ?? "")?.[1];
    return (session !== undefined && credentials.isSession(session)) || peerOf(request) === "same-user";
  }

  app.decorateRequest("role", "public");
  app.addHook("onRequest", async (request) => {
    request.role = isOwner(request) ? "owner" : "public";
    if (request.role === "owner" || request.is404 || request.routeOptions.config.access === "public") return;
    throw new CydError(
      "not_owner",
      "Only this computer's owner may do that. Run `cyd open` and use the link that it prints.",
    );
  });

  app.get<{ Querystring: { ticket?: unknown } }>(
    "/open",
    { config: { access: "public" }, schema: { hide: true }, exposeHeadRoute: false },
    (request, reply) => {
      const direct = namesThisServer(request) && !isForwarded(request);
      const session = direct && credentials.redeem(String(request.query.ticket), peerOf(request) === "other-user");
      if (session)
        reply.header(
          "set-cookie",
          `${SESSION_COOKIE}=${session}; Path=/; HttpOnly; SameSite=Strict; Max-Age=${SESSION_LIFETIME_MS / SECOND}`,
        );
      // A spent link still opens the dashboard, which tells a visitor without rights how to get them.
      return reply.redirect("/");
    },
  );
}
