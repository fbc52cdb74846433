import { useRef } from "react";
import { Button, type ButtonProps } from "./button.tsx";

interface Props extends ButtonProps {
  accept?: string;
  multiple?: boolean;
  onFiles: (files: File[]) => void;
}

export function FileButton({ accept, multiple, onFiles, ...button }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        hidden
        type="file"
        accept={accept}
        multiple={multiple}
        onChange={({ target }) => {
          const files = [...(target.files ?? [])];
          // Otherwise choosing the same file again would raise no event.
          target.value = "";
          if (files.length > 0) onFiles(files);
        }}
      />
    </>
  );
}
