import { BatteryCharging, BatteryFull, BatteryLow, BatteryMedium, Globe, Wifi, WifiOff } from "lucide-react";
import { useEffect, useState, useSyncExternalStore } from "react";

interface Battery extends EventTarget {
  level: number;
  charging: boolean;
}

/** Only some browsers have these. */
type Device = Navigator & { getBattery?: () => Promise<Battery>; connection?: { type?: string } };

function subscribeToNetwork(notify: () => void) {
  const listening = new AbortController();
  for (const event of ["online", "offline"]) addEventListener(event, notify, listening);
  return () => listening.abort();
}

function NetworkIcon() {
  const online = useSyncExternalStore(subscribeToNetwork, () => navigator.onLine);
  if (!online) return <WifiOff role="img" aria-label="Offline" />;
  const onWifi = (navigator as Device).connection?.type === "wifi";
  return onWifi ? <Wifi role="img" aria-label="On Wi-Fi" /> : <Globe role="img" aria-label="Connected to a network" />;
}

function useBattery() {
  const [reading, setReading] = useState<Pick<Battery, "level" | "charging">>();
  useEffect(() => {
    const listening = new AbortController();
    const follow = (battery: Battery) => {
      const read = () => setReading({ level: battery.level, charging: battery.charging });
      for (const event of ["levelchange", "chargingchange"]) battery.addEventListener(event, read, listening);
      read();
    };
    (navigator as Device).getBattery?.().then(follow, () => setReading(undefined));
    return () => listening.abort();
  }, []);
  return reading;
}

function BatteryIcon() {
  const battery = useBattery();
  // A browser reports a device that has no battery as full and charging.
  if (!battery || (battery.charging && battery.level === 1)) return null;
  const byLevel = battery.level > 0.7 ? BatteryFull : battery.level > 0.3 ? BatteryMedium : BatteryLow;
  const Icon = battery.charging ? BatteryCharging : byLevel;
  return <Icon role="img" aria-label={`Battery at ${Math.round(battery.level * 100)}%`} />;
}

export function DeviceIndicators() {
  return (
    <span className="flex justify-end gap-1.5 *:size-3.5">
      <NetworkIcon />
      <BatteryIcon />
    </span>
  );
}
