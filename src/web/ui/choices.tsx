import { type ReactNode, useId } from "react";

interface Props<Value extends string> {
  label: string;
  value: Value;
  options: Record<Value, { label: string; summary: ReactNode }>;
  onChange: (value: Value) => void;
}

/** One of a few options, each of which needs a sentence. */
export function Choices<Value extends string>({ label, value, options, onChange }: Props<Value>) {
  const name = useId();
  return (
    <fieldset className="grid min-w-0 grid-cols-1 gap-2 @xl:grid-cols-2">
      <legend className="mb-2 font-medium">{label}</legend>
      {(Object.keys(options) as Value[]).map((option) => (
        <label
          key={option}
          className="flex cursor-pointer gap-3 rounded-xl border p-3.5 has-checked:border-accent has-checked:bg-accent/5"
        >
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
            className="mt-0.5 size-4 shrink-0 accent-accent"
          />
          <span>
            <span className="block font-medium">{options[option].label}</span>
            <span className="text-muted">{options[option].summary}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
