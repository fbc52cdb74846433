/** One real setting of the system or of a program, as it is now. */
export interface Control {
  id: string;
  /** What blocking it does, and to whom. */
  reach: string;
  /** Null for a setting that is left at its default. */
  value: string | null;
  blockedValue: string;
  allowedValue: string | null;
  /** Why it cannot be changed just now. */
  obstacle?: string;
  write(value: string | null): unknown;
}

export const isBlocked = ({ value, blockedValue }: Control): boolean => value === blockedValue;
