import { createContext, type ReactNode, use, useState } from "react";
import { remember } from "../../lib/storage.ts";

export type Theme = "system" | "light" | "dark";

const ThemeContext = createContext<[Theme, (theme: Theme) => void] | null>(null);

/** `public/theme.js` has put the stored choice on the root element. */
function appliedTheme(): Theme {
  const { theme } = document.documentElement.dataset;
  return theme === "light" || theme === "dark" ? theme : "system";
}

export function ThemeProvider({ children }: { children: ReactNode }) {
  const [theme, setTheme] = useState(appliedTheme);
  const choose = (chosen: Theme) => {
    document.documentElement.dataset.theme = chosen;
    remember("localStorage", "theme", chosen);
    setTheme(chosen);
  };
  return <ThemeContext value={[theme, choose]}>{children}</ThemeContext>;
}

export function useTheme() {
  const choice = use(ThemeContext);
  if (!choice) throw new Error("useTheme needs a ThemeProvider above it.");
  return choice;
}
