import type { Item } from "../../api/client.ts";

export type Reflection = Item<"GET /api/threat-reflection/reports">;

export const ATTACK_LABELS: Record<Reflection["attackType"], string> = {
  malware_injection: "Malware Injection",
  network_intrusion: "Network Intrusion",
  data_exfiltration: "Data Exfiltration",
  ddos_attack: "DDoS Attack",
  rootkit_installation: "Rootkit Installation",
  credential_theft: "Credential Theft",
  bluetooth_hijacking: "Bluetooth Hijacking",
  wifi_pineapple: "WiFi Pineapple",
};
