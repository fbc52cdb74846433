import {
  Bug,
  ChartColumn,
  House,
  Images,
  KeyRound,
  LayoutGrid,
  Lightbulb,
  type LucideIcon,
  MapPin,
  Network,
  Power,
  ScanSearch,
  Settings,
  UserCog,
} from "lucide-react";

interface Destination {
  label: string;
  purpose: string;
  icon: LucideIcon;
}

/** Every page, in the order of the sidebar. */
export const DESTINATIONS = {
  "/": { label: "Home", purpose: "Security Overview", icon: House },
  "/features": { label: "Features Index", purpose: "Complete Directory", icon: LayoutGrid },
  "/scan": { label: "Scan", purpose: "Threat Detection", icon: ScanSearch },
  "/port-security": { label: "Port Security", purpose: "Network Protection", icon: Network },
  "/gps-threat-map": { label: "GPS Threat Map", purpose: "Location & Threats", icon: MapPin },
  "/reports": { label: "Reports", purpose: "Security Analysis", icon: ChartColumn },
  "/permissions": { label: "Permissions", purpose: "App Control", icon: KeyRound },
  "/security-tips": { label: "Security Tips", purpose: "Education", icon: Lightbulb },
  "/images": { label: "Images", purpose: "File Analysis", icon: Images },
  "/killswitch": { label: "Killswitch", purpose: "Emergency Control", icon: Power },
  "/admin": { label: "Admin", purpose: "System Management", icon: UserCog },
  "/settings": { label: "Settings", purpose: "Configuration", icon: Settings },
  "/malicious-apps": { label: "Malicious App Remover", purpose: "Harmful Apps", icon: Bug },
} satisfies Record<string, Destination>;

export type Path = keyof typeof DESTINATIONS;

export const MENU_PATHS = (Object.keys(DESTINATIONS) as Path[]).filter((path) => path !== "/malicious-apps");
