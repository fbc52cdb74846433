import { Heart } from "lucide-react";

export function SupportBanner() {
  return (
    <p className="flex gap-2 border-t pt-4 text-xs text-muted">
      <Heart aria-hidden className="size-4" />
      <span>
        <strong className="font-semibold text-ink">Support R&D Development.</strong> Giving by two payment apps, Bitcoin
        or Ethereum is not built yet, so there is nowhere to send anything.
      </span>
    </p>
  );
}
