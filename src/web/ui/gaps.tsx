import { counted } from "../lib/format.ts";
import { Disclosure } from "./disclosure.tsx";
import { Row } from "./list.tsx";
import { Notice } from "./notice.tsx";
import { PagedList } from "./pager.tsx";
import { Untrusted } from "./untrusted.tsx";
import { WithCommands } from "./with-commands.tsx";

/** What a check could not see, each with its reason. With nothing missed it shows nothing. */
export function Gaps({ gaps }: { gaps: { subject: string; reason: string }[] }) {
  if (gaps.length === 0) return null;
  return (
    <Notice tone="caution" title={`${counted(gaps.length, "item")} could not be checked`}>
      <Disclosure label="See why">
        <PagedList label="Not checked" items={gaps.map((gap, index) => ({ ...gap, index }))}>
          {({ subject, reason, index }) => (
            <Row key={index} title={<Untrusted>{subject}</Untrusted>}>
              <p>
                <WithCommands>{reason}</WithCommands>
              </p>
            </Row>
          )}
        </PagedList>
      </Disclosure>
    </Notice>
  );
}
