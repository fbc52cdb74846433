import { Disclosure } from "./disclosure.tsx";
import { Fact, Facts } from "./facts.tsx";
import { Untrusted } from "./untrusted.tsx";

export function Evidence({ facts }: { facts: { label: string; value: string }[] }) {
  return (
    <Disclosure label="Evidence">
      <Facts>
        {facts.map(({ label, value }) => (
          <Fact key={label + value} label={label}>
            <Untrusted>{value}</Untrusted>
          </Fact>
        ))}
      </Facts>
    </Disclosure>
  );
}
