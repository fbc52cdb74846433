import { TextField } from "../../ui/field.tsx";

export const isPort = (text: string): boolean =>
  /^\d+$/.test(text.trim()) && Number(text) > 0 && Number(text) <= 65_535;

export function PortField({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  const error = value !== "" && !isPort(value) ? "A port is a whole number from 1 to 65535." : null;
  return <TextField required label="Port Number" inputMode="numeric" {...{ value, onChange, error }} />;
}
