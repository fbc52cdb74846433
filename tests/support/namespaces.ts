import { once } from "node:events";
import { makeHost } from "./host.ts";

/** Documentation addresses only. The neighbour shares the defender's subnet; the bystander, the attacker's. */
export const ADDRESSES = {
  defender: { 4: "192.0.2.10", 6: "2001:db8:1::10" },
  gateway: { 4: "192.0.2.1", 6: "2001:db8:1::1" },
  neighbour: { 4: "192.0.2.50", 6: "2001:db8:1::50" },
  attacker: { 4: "198.51.100.7", 6: "2001:db8:2::7" },
  bystander: { 4: "198.51.100.200", 6: "2001:db8:3::200" },
  container: { 4: "203.0.113.2", 6: "2001:db8:4::2" },
};

const configure = (host, forwards) =>
  host.evaluate((forwards) => {
    const { writeFileSync } = process.getBuiltinModule("node:fs");
    // Waiting for duplicate address detection would cost each test a second or two.
    for (const which of ["all", "default"]) writeFileSync(`/proc/sys/net/ipv6/conf/${which}/accept_dad`, "0");
    for (const path of ["ipv4/ip_forward", "ipv6/conf/all/forwarding"])
      writeFileSync(`/proc/sys/net/${path}`, forwards);
  }, forwards);

const up = (name, ...addresses) => [
  ...addresses.map((address) => `address add ${address} dev ${name}`),
  `link set ${name} up`,
];
const subnets = (host) => [`${host[4]}/24`, `${host[6]}/64`];
const defaultVia = (v4, v6) => [`route add default via ${v4} `, `route add ::/0 via ${v6}`];

/**
 * defender (eth0) - gateway - attacker (eth0). The gateway's host also answers as the neighbour, and the attacker's
 * as the bystander: `attacker.reaches(address, port, { from: ADDRESSES.bystander[4] })`.
 */
export async function makeNamespaces() {
  const gateway = await makeHost();
  const [defender, attacker] = await Promise.all([makeHost(gateway), makeHost(gateway)]);
  const hosts = [defender, attacker, gateway];
  await Promise.all(hosts.map((host) => configure(host, host === gateway ? "1" : "0")));
  const { neighbour, bystander } = ADDRESSES;
  await gateway.ip(
    `link add inside type veth peer name eth0 netns ${defender.pid}`,
    `link add outside type veth peer name eth0 netns ${attacker.pid}`,
    ...up("lo"),
    // An IPv6 address that is not preferred is never chosen as the source unless it is asked for.
    ...up("inside", ...subnets(ADDRESSES.gateway), `${neighbour[4]}/24`, `${neighbour[6]}/64 preferred_lft 0`),
    ...up("outside", "198.51.100.1/24", "2001:db8:2::1/64", "2001:db8:3::1/64"),
  );
  await Promise.all([
    defender.ip(
      ...[...up("lo"), ...up("eth0", ...subnets(ADDRESSES.defender))],
      ...defaultVia(ADDRESSES.gateway[4], ADDRESSES.gateway[6]),
    ),
    attacker.ip(
      ...up("lo"),
      ...up("eth0", ...subnets(ADDRESSES.attacker), `${bystander[4]}/24`, `${bystander[6]}/64 preferred_lft 0`),
      ...defaultVia("198.51.100.1", "2001:db8:2::1"),
    ),
  ]);
  // A new link takes a moment to carry IPv6.
  for (const family of [4, 6]) {
    let tries = 0;
    while (!(await attacker.pings(ADDRESSES.defender[family], { timeout: 300 })))
      if (++tries === 50) throw new Error(`The namespaces carry no IPv${family}.`);
  }

  /** A host behind the defender, with `port` forwarded to it as a container engine does. */
  async function addContainer(port) {
    const container = await makeHost(gateway);
    hosts.push(container);
    await Promise.all([configure(container, "0"), configure(defender, "1")]);
    await defender.ip(
      `link add containers type veth peer name eth0 netns ${container.pid}`,
      ...up("containers", "203.0.113.1/24", "2001:db8:4::1/64"),
    );
    await container.ip(
      ...[...up("lo"), ...up("eth0", ...subnets(ADDRESSES.container))],
      ...defaultVia("203.0.113.1", "2001:db8:4::1"),
    );
    await gateway.ip(
      `route add 203.0.113.0/24 via ${ADDRESSES.defender[4]}`,
      `route add 2001:db8:4::/64 via ${ADDRESSES.defender[6]}`,
    );
    const forward = `add rule inet engine forwarding fib daddr type local tcp dport ${port} dnat`;
    await defender.run(
      "nft",
      `add table inet engine; add chain inet engine forwarding { type nat hook prerouting priority -100; };
       ${forward} ip to ${ADDRESSES.container[4]}:80; ${forward} ip6 to [${ADDRESSES.container[6]}]:80`,
    );
    await container.serve(80);
    return container;
  }

  /** Runs `cyd ARGS --json` on the defender until it prints its first line. */
  async function launch(command, env) {
    const child = defender.spawn([...command, "--json"], { env });
    const exited = once(child, "exit");
    const [line] = await Promise.race([once(child.stdout, "data"), exited]);
    const hello = JSON.parse(String(line));
    if (!hello || hello.message || typeof hello !== "object") throw new Error(`${command.join(" ")} failed: ${line}`);
    async function stop(signal = "SIGTERM") {
      child.kill(signal);
      await exited;
    }
    return { ...hello, pid: child.pid, stop };
  }

  /** `cyd` is the command as an array, and `env` its whole environment. */
  const startHelper = (cyd, env) => launch([...cyd, "helper", "run"], env);

  async function startServer(cyd, env) {
    const server = await launch([...cyd, "start", "--port", "0", "--no-open"], env);
    /** `call("POST /api/killswitch/deploy")` answers `{ status, body }`. */
    const call = (route, body) =>
      defender.evaluate(
        async ({ url, route, body }) => {
          const [method, path] = route.split(" ");
          const payload = body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
          const response = await fetch(url + path, { method, ...payload });
          return { status: response.status, body: await response.json() };
        },
        { url: server.url, route, body },
      );
    return { ...server, call, get: async (path) => (await call(`GET ${path}`)).body };
  }

  const close = () => Promise.all(hosts.map((host) => host.close()));
  return { defender, attacker, gateway, addContainer, startHelper, startServer, close };
}
