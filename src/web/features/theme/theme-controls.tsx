import { Monitor, Moon, Palette, Sun } from "lucide-react";
import { Button } from "../../ui/button.tsx";
import { SelectField } from "../../ui/field.tsx";
import { Panel } from "../../ui/panel.tsx";
import { type Theme, useTheme } from "./theme.tsx";

const LABELS: Record<Theme, string> = { system: "Same as the system", light: "Light", dark: "Dark" };
const ICONS = { system: Monitor, light: Sun, dark: Moon };
const NEXT: Record<Theme, Theme> = { system: "dark", dark: "light", light: "system" };

export function ThemeButton() {
  const [theme, choose] = useTheme();
  const label = `Theme: ${LABELS[theme]}`;
  return (
    <Button
      variant="quiet"
      size="icon"
      icon={ICONS[theme]}
      aria-label={label}
      title={label}
      onClick={() => choose(NEXT[theme])}
    />
  );
}

export function AppearancePanel() {
  const [theme, choose] = useTheme();
  return (
    <Panel title="Appearance" summary="Kept in this browser only." icon={Palette}>
      <SelectField label="Theme" value={theme} options={LABELS} onChange={choose} />
    </Panel>
  );
}
