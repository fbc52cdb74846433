import type { Severity } from "../../../core/vocabulary.ts";
import type { Listener } from "../../../platform/sockets.ts";

export interface Risk {
  service: string;
  severity: Severity;
  why: string;
}

const PLAIN_TEXT = "sends passwords without encryption";
const NO_PASSWORD = "is often run without a password, and is not meant to face a network";

const RISKS: Record<string, Risk> = {
  "21/tcp": { service: "FTP", severity: "medium", why: PLAIN_TEXT },
  "23/tcp": { service: "Telnet", severity: "high", why: PLAIN_TEXT },
  "69/udp": { service: "TFTP", severity: "medium", why: "hands out files to anyone who asks" },
  "161/udp": { service: "SNMP", severity: "medium", why: "often tells all about a machine to a default password" },
  "445/tcp": { service: "Windows file sharing", severity: "medium", why: "is a usual way in for worms" },
  "512/tcp": { service: "rexec", severity: "high", why: PLAIN_TEXT },
  "513/tcp": { service: "rlogin", severity: "high", why: PLAIN_TEXT },
  "514/tcp": { service: "rsh", severity: "high", why: "runs commands for whoever has the right address" },
  "2375/tcp": { service: "Docker", severity: "critical", why: "gives control of this computer without a password" },
  "3389/tcp": { service: "Remote Desktop", severity: "medium", why: "is a usual target of password guessing" },
  "5555/tcp": { service: "Android debugging", severity: "high", why: "lets whoever connects run commands" },
  "5900/tcp": { service: "VNC", severity: "high", why: "shares the screen, often without encryption" },
  "6000/tcp": { service: "X11", severity: "high", why: "can give away the screen and the keyboard" },
  "6379/tcp": { service: "Redis", severity: "high", why: NO_PASSWORD },
  "9200/tcp": { service: "Elasticsearch", severity: "high", why: NO_PASSWORD },
  "9222/tcp": {
    service: "Browser debugging",
    severity: "critical",
    why: "gives control of the browser and its logins",
  },
  "9229/tcp": { service: "Node.js debugging", severity: "critical", why: "lets whoever connects run commands" },
  "11211/tcp": { service: "Memcached", severity: "high", why: NO_PASSWORD },
  "27017/tcp": { service: "MongoDB", severity: "high", why: NO_PASSWORD },
};

export const portName = ({ local, protocol }: Pick<Listener, "local" | "protocol">): string =>
  `${local.port}/${protocol}`;

/** Judged by the port's usual use: nothing is sent to the service to find out. */
export const riskOf = (listener: Listener): Risk | null =>
  listener.exposure === "local" ? null : (RISKS[portName(listener)] ?? null);
