import { Untrusted } from "./untrusted.tsx";

/** The server's advice, in which a command stands between backticks. */
export function WithCommands({ children }: { children: string }) {
  const command = /`(.{1,40}?)`/.exec(children);
  if (!command) return <Untrusted>{children}</Untrusted>;
  return (
    <>
      <Untrusted>{children.slice(0, command.index)}</Untrusted>
      <code>
        <Untrusted>{command[1] ?? ""}</Untrusted>
      </code>
      <WithCommands>{children.slice(command.index + command[0].length)}</WithCommands>
    </>
  );
}
