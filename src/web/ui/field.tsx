import { type ComponentProps, type ReactNode, useId } from "react";
import { Untrusted } from "./untrusted.tsx";

const CONTROL =
  "min-h-10 w-full min-w-0 rounded-lg border border-edge bg-surface px-3 text-base text-ink placeholder:text-muted " +
  "disabled:opacity-50 aria-invalid:border-danger md:text-sm";

export function Form({ onSubmit, children }: { onSubmit: () => void; children: ReactNode }) {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

interface Labelling {
  label: string;
  hint?: ReactNode;
  error?: string | null;
  /** Stands beside the control, such as its submit button. */
  beside?: ReactNode;
}

function Field({ label, hint, error, beside, control }: Labelling & { control: (shared: object) => ReactNode }) {
  const id = useId();
  const noteId = `${id}-note`;
  return (
    <div className="stack gap-1.5">
      <label htmlFor={id} className="font-medium text-ink">
        {label}
      </label>
      <div className="flex gap-2 *:not-first:shrink-0">
        {control({ id, className: CONTROL, "aria-describedby": noteId, "aria-invalid": Boolean(error) })}
        {beside}
      </div>
      <p id={noteId} aria-live="polite" className={error ? "text-xs text-danger" : "text-xs text-muted empty:hidden"}>
        {error ? <Untrusted>{error}</Untrusted> : hint}
      </p>
    </div>
  );
}

interface TextProps extends Labelling, Omit<ComponentProps<"input">, "onChange"> {
  onChange: (value: string) => void;
}

export function TextField({ label, hint, error, beside, onChange, ...input }: TextProps) {
  const control = (shared: object) => (
    <input
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      onChange={({ target }) => onChange(target.value)}
      {...shared}
      {...input}
    />
  );
  return <Field {...{ label, hint, error, beside, control }} />;
}

interface TextAreaProps extends Labelling, Omit<ComponentProps<"textarea">, "onChange"> {
  onChange: (value: string) => void;
}

export function TextAreaField({ label, hint, error, beside, onChange, ...area }: TextAreaProps) {
  const control = (shared: object) => (
    <textarea
      rows={4}
      spellCheck={false}
      onChange={({ target }) => onChange(target.value)}
      {...shared}
      {...area}
      className={`${CONTROL} py-2`}
    />
  );
  return <Field {...{ label, hint, error, beside, control }} />;
}

interface SelectProps<Value extends string> extends Labelling {
  value: Value;
  /** Each value with its label. */
  options: Record<Value, string>;
  onChange: (value: Value) => void;
}

export function SelectField<Value extends string>({ value, options, onChange, ...labelling }: SelectProps<Value>) {
  const control = (shared: object) => (
    <select value={value} onChange={({ target }) => onChange(target.value as Value)} {...shared}>
      {Object.entries<string>(options).map(([option, label]) => (
        <option key={option} value={option}>
          {label}
        </option>
      ))}
    </select>
  );
  return <Field {...labelling} control={control} />;
}
