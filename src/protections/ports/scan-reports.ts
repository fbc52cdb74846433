import type { Action } from "../../core/actions.ts";
import type { Report } from "../../core/findings.ts";
import type { Severity } from "../../core/vocabulary.ts";
import { counted } from "../../core/words.ts";
import type { Scan } from "../../helper/reports.ts";

export const PORT_SCANS = "port-scans";

const PORTS_NAMED = 12;

export const attackTypeOf = ({ pace }: Scan) => (pace === "fast" ? "port_scan" : "slow_port_scan");

/** Fast scans sweep the whole Internet all day. One that is slowed down to go unseen is meant for this machine. */
export const severityOfScan = ({ pace }: Scan): Severity => (pace === "fast" ? "medium" : "high");

export function portsInWords(ports: number[]): string {
  const named = ports.slice(0, PORTS_NAMED).join(", ");
  return ports.length > PORTS_NAMED ? `${named} and ${ports.length - PORTS_NAMED} more` : named;
}

export function scanReport(scan: Scan, sender: string, fix: Action | null, note = ""): Report {
  const manner = scan.pace === "fast" ? "in quick succession" : "slowly, as if to go unnoticed";
  return {
    ...{ protection: PORT_SCANS, fault: "port_scan", subject: { kind: "address", name: sender }, fingerprint: sender },
    ...{ severity: severityOfScan(scan), class: "network_infiltration", fix },
    title: `Port scan from ${sender}`,
    meaning:
      `It tried ${counted(scan.ports.length, "closed port")} ${manner}, which is how attackers look for a way in. ${note}`.trim(),
    evidence: [
      { label: "Source", value: `${scan.address}, as its packets claim. That can be forged.` },
      { label: "Ports", value: portsInWords(scan.ports) },
    ],
    detail: { attackType: "port_scan", attackCount: scan.ports.length, pace: scan.pace },
  };
}

export const floodReport = (sources: number): Report => ({
  ...{
    protection: PORT_SCANS,
    fault: "scan_flood",
    subject: { kind: "port", name: "All ports" },
    fingerprint: "flood",
  },
  ...{ severity: "medium", class: "network_infiltration", fix: null },
  title: "Port scans from very many addresses",
  meaning:
    "So many addresses scan this computer that most are probably forged. For up to an hour, further ones get no alert or ban of their own. Stealth Mode turns all of them away.",
  evidence: [{ label: "Sources", value: `More than ${sources} within an hour` }],
  detail: null,
});
