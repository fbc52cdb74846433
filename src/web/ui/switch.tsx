import { Check } from "lucide-react";
import { Switch as Radix } from "radix-ui";
import { type ComponentProps, type ReactNode, useId } from "react";
import { Spinner } from "./spinner.tsx";

interface SwitchProps {
  /** What the server last said. The switch does not move on its own. */
  checked: boolean;
  pending?: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Switch({ pending, onChange, ...rest }: SwitchProps & Omit<ComponentProps<"button">, "onChange">) {
  return (
    <Radix.Root
      aria-busy={pending}
      onCheckedChange={onChange}
      className="h-6 w-11 shrink-0 rounded-full bg-edge p-0.5 transition-colors disabled:cursor-default disabled:opacity-50 aria-checked:bg-accent"
      {...rest}
    >
      <Radix.Thumb className="grid size-5 place-items-center rounded-full bg-surface text-accent data-[state=checked]:translate-x-5 motion-safe:transition-transform">
        {pending ? <Spinner /> : rest.checked && <Check aria-hidden className="size-3" strokeWidth={3} />}
      </Radix.Thumb>
    </Radix.Root>
  );
}

export function SwitchRow({ label, summary, ...control }: SwitchProps & { label: string; summary: ReactNode }) {
  const id = useId();
  return (
    <div className="flex items-start justify-between gap-4">
      <div className="min-w-0">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        <p id={`${id}-summary`} className="text-muted">
          {summary}
        </p>
      </div>
      <Switch id={id} aria-describedby={`${id}-summary`} {...control} />
    </div>
  );
}

export function SwitchList({ children }: { children: ReactNode }) {
  return <div className="divide-y *:py-3 *:first:pt-0 *:last:pb-0">{children}</div>;
}

/** Switch rows side by side, where the panel is wide enough. */
export function SwitchGrid({ children }: { children: ReactNode }) {
  return <div className="grid auto-cols-fr gap-2 *:rounded-xl *:border *:p-3.5 @3xl:grid-flow-col">{children}</div>;
}
